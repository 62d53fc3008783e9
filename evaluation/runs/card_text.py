"""All that a card's page says, before it is laid out."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from bluffkit.players.cards.card import Card, Rule
from bluffkit.players.cards.examples import EXAMPLES, followed
from bluffkit.players.cards.file import SHIPPED
from bluffkit.players.cards.following import DIE

MEASURED_FILE = SHIPPED / "measured.json"
ALWAYS, NEVER = "any", "\N{EN DASH}"
_NEEDS = {  # the terms that a term's own definition uses
    "Strong face": ["Par"],
    "Weak face": ["Par"],
    "Risk": ["Safe discs"],
    "Safe discs": ["Raiser", "Suspect"],
    "Margin": ["Need"],
    "Best raise": ["Margin"],
    "Total": ["Best raise"],
    "Leap": ["Best raise"],
    "Surest raise": ["Slack"],
    "Safety": ["Slack"],
    "Safest raise": ["Safety"],
    "Nerve": ["Safest raise", "Par"],
    "Price": ["Raiser", "Suspect"],
    "Danger": ["Price"],
}


class Line(NamedTuple):
    number: str  # none for a section's last
    condition: str
    action: str
    rolls: list[str]  # [column] if there are several


def how_to_use(card: Card) -> str:
    text = "At your turn, follow the first rule of its section that fits, and whose move is legal."
    if headings(card):
        return (
            f"{text} Roll one die in secret first: a rule applies only if its column has your roll."
        )
    uses_die = any(rule.rolls != (DIE,) for rule in card.rules)
    return text + " Where a rule asks for a roll, roll one die in secret." * uses_die


def headings(card: Card) -> list[str]:
    lasts = [*(least - 1 for least in card.columns[1:]), card.words.largest]
    firsts = [2, *card.columns[1:]]
    return [
        f"{first}" if first == last else f"{first}\N{EN DASH}{last}"
        for first, last in zip(firsts, lasts, strict=True)
        if len(firsts) > 1
    ]


def sections(card: Card) -> Iterator[tuple[str, list[Line]]]:
    for name, moment in card.words.moments.items():
        *rules, last = (_line(card, rule) for rule in card.section(name))
        action = last.action + f"; failing that, {moment.last_resort}" * bool(moment.last_resort)
        last = last._replace(condition="Otherwise" if rules else "Always", action=action)
        yield moment.title, [*rules, last]


def _line(card: Card, rule: Rule) -> Line:
    numbers = (str(place) for place, own in enumerate(card.optional_rules(), 1) if own is rule)
    names = {0: NEVER, 1: "1", DIE: ALWAYS}
    rolls = [names.get(roll, f"1\N{EN DASH}{roll}") for roll in rule.rolls]
    condition = card.words.sentence(rule.conditions)
    if len(rolls) == 1 and (roll := rolls.pop()) != ALWAYS:
        condition += ", and " * bool(condition) + f"you roll {'0' if roll == NEVER else roll}"
    said = card.words.moments[rule.moment].options[rule.option].said
    return Line(next(numbers, ""), f"If {condition or 'you can'}", said, rolls)


def example(card: Card) -> str:
    scene, _, sums, _ = EXAMPLES[card.game]
    line, terms = _line(card, rule := followed(card)), glossary(card)
    verdict = f"Rule {line.number} is the first that fits" if line.number else "No rule fits"
    verdict += " if you roll a 1" * (set(rule.rolls) != {DIE})
    worked = (text for term, text in sums.items() if term in terms)
    return " ".join([scene, *worked, f"{verdict}, so {line.action}."])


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
    return found if "kinds" in found and found["fingerprint"] == card.fingerprint() else None


def proof(found: dict[str, Any]) -> list[list[str]]:
    """A table, whose first row is its head."""
    rows = {
        "Among modelled people": found["person"],
        "Among the simple rivals that suit it least": hardest(found),
        "Among the solver's players": found["solved"],
    }
    return [
        ["What it wins, by the number of players", *found["solved"]],
        *(
            [name, *("{:.2f} ± {:.2f}".format(*each) for each in figures.values())]
            for name, figures in rows.items()
        ),
    ]


def hardest(found: dict[str, Any]) -> dict[str, list[float]]:
    """By the number of players."""
    return {size: min(kinds.values()) for size, kinds in found["kinds"].items()}


def proof_note(found: dict[str, Any]) -> str:
    attacks = (
        f" At a table of {size} such cards, a rival who has studied it wins at least {share:.1f}."
        for size, (share, _) in found.get("attacker", {}).items()
    )
    return "1.00 is a fair share of matches, and ± is the 95% interval." + "".join(attacks)
