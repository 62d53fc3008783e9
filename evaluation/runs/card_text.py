"""All that a card's page says, before it is laid out."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from bluffkit.players.cards.card import Card, Rule
from bluffkit.players.cards.file import SHIPPED
from bluffkit.players.cards.following import DIE

MEASURED_FILE = SHIPPED / "measured.json"
HOW_TO_USE = (
    "At each turn roll one die, in secret. Go down the section, and follow the first rule that "
    "fits, whose move is legal, and whose column has your roll."
)
ALWAYS, NEVER = "any", "\N{EN DASH}"
_NEEDS = {  # the terms that a term's own definition uses
    "Strong face": ["Par"],
    "Risk": ["Need", "Safe discs"],
    "Safe discs": ["Raiser", "Suspect"],
    "Margin": ["Need"],
    "Best raise": ["Margin"],
    "Total": ["Best raise"],
    "Leap": ["Best raise"],
    "Slack": ["Need"],
    "Safety": ["Slack"],
    "Safest raise": ["Safety"],
    "Nerve": ["Safest raise", "Par"],
    "Price": ["Raiser", "Suspect"],
    "Danger": ["Price"],
}


class Line(NamedTuple):
    number: int
    condition: str
    action: str
    rolls: list[str]  # [column]


def headings(card: Card) -> list[str]:
    lasts = [*(least - 1 for least in card.columns[1:]), card.words.largest]
    firsts = [2, *card.columns[1:]]
    return [
        f"{first}" if first == last else f"{first}\N{EN DASH}{last}"
        for first, last in zip(firsts, lasts, strict=True)
    ]


def sections(card: Card) -> Iterator[tuple[str, list[Line]]]:
    number = 0
    for name, moment in card.words.moments.items():
        *rules, last = lines = [
            _line(card, rule, number + place) for place, rule in enumerate(card.section(name), 1)
        ]
        action = last.action + f"; failing that, {moment.last_resort}" * bool(moment.last_resort)
        last = last._replace(condition="Otherwise" if rules else "", action=action)
        number += len(lines)
        yield moment.title, [*rules, last]


def _line(card: Card, rule: Rule, number: int) -> Line:
    condition = card.words.sentence(rule.conditions)
    names = {0: NEVER, 1: "1", DIE: ALWAYS}
    return Line(
        number,
        f"If {condition}" if condition else "",
        card.words.moments[rule.moment].options[rule.option].said,
        [names.get(roll, f"1\N{EN DASH}{roll}") for roll in rule.rolls],
    )


def glossary(card: Card) -> dict[str, str]:
    """Only the terms that this card uses."""
    words, rules = card.words, card.printed()
    used = [words.moments[rule.moment].options[rule.option].term for rule in rules]
    used += [words.facts[each.fact].term for rule in rules for each in rule.conditions]
    for term in used:
        used += _NEEDS.get(term, [])
    return {term: meaning for term, meaning in words.glossary.items() if term in used}


def measured(card: Card) -> dict[str, Any] | None:
    """What scripts/make_cards.py found, if that was for these very rules."""
    found: dict[str, Any] = json.loads(MEASURED_FILE.read_text(encoding="utf-8")).get(card.game, {})
    return found if "solved" in found and found["fingerprint"] == card.fingerprint() else None


def proof(found: dict[str, Any]) -> list[list[str]]:
    """A table, whose first row is its head."""
    sizes = list(found["solved"])
    hardest = {size: min(found["bots"][size].values()) for size in sizes}
    rows = {
        "This card, among the solver's players": found["solved"],
        "This card, at the table of one bot that suits it least": hardest,
        "An attacker that has studied it, among cards (at least)": found.get("attacker"),
    }
    return [
        ["Players", *sizes],
        *(
            [name, *("{:.2f} ± {:.2f}".format(*figures[size]) for size in sizes)]
            for name, figures in rows.items()
            if figures
        ),
    ]


def proof_note(found: dict[str, Any]) -> str:
    attacker = (
        f"The attacker had {found['effort']:.0%} of its usual training: a lower bound."
        if "attacker" in found
        else "No attacker has been measured."
    )
    return (
        f"Matches won, as times a fair share, with 95% intervals. {attacker} "
        "The card is no equilibrium."
    )
