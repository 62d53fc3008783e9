"""A card's file, in TOML. docs/cards.md describes it."""

import functools
import json
import re
from collections.abc import Iterable
from importlib import resources
from pathlib import Path
from typing import Any

from bluffkit.players.cards.card import CARD, VOCABULARIES, Card, Rule, merged
from bluffkit.players.cards.following import DIE, MAX_RULES
from bluffkit.players.cards.vocabulary import ANY, Condition, Vocabulary
from bluffkit.rules.base import Rules
from bluffkit.runtime.errors import InputError, check_whole, listed, shown, suggestion
from bluffkit.runtime.files import read_users_text, write_text
from bluffkit.runtime.settings_file import ENDINGS, plain_keys, read_toml

CARD_VERSION = 1
SHIPPED = Path(str(resources.files("bluffkit.players.cards")))
_EXAMPLE = '{ if = "discs <= 2", do = "pass", roll = 3 },'
_CONDITION = re.compile(r"(not )?([a-z_]+) ?(?:(<=|>=|==|=|<|>) ?([-+]? ?[0-9]{1,2}))?")
_AS_TYPED = str.maketrans({"\u2264": "<=", "\u2265": ">=", "\u2212": "-", "\u2013": "-"})
_CARDS_KEY = re.compile(r"\b(game|columns|do)\W*=", re.IGNORECASE)


def shipped_path(game: str) -> Path:
    return SHIPPED / f"{game}.toml"


@functools.cache
def shipped_card(game: str) -> Card:
    return read_card(shipped_path(game))


def is_card(path: Path) -> bool:
    """Rather than a file of traits. It goes by the text, since a card may not be valid TOML."""
    lines = read_users_text(path).splitlines()
    return any(_CARDS_KEY.search(line.partition("#")[0]) for line in lines)


def read_card(path: Path) -> Card:
    settings = plain_keys(read_toml(path, _EXAMPLE), path)
    try:
        return _card_from(settings)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _card_from(settings: dict[str, Any]) -> Card:
    if (version := settings.pop("version", CARD_VERSION)) != CARD_VERSION:
        raise InputError(
            f"it has version = {shown(version)}, and this bluffkit reads {CARD_VERSION}"
        )
    words = VOCABULARIES[_one_of("game", settings.pop("game", None), VOCABULARIES)]
    columns = settings.pop("columns", list(words.columns))
    if not isinstance(columns, list) or not columns:
        raise InputError(f"columns must be a list, such as {list(words.columns)}")
    for column in columns:
        check_whole("a column", column, 2, words.largest)
    if columns != sorted(set(columns)):
        raise InputError(f"the columns must rise, and {shown(columns)} does not")
    rules: list[Rule] = []
    for key, section in settings.items():
        moment = _one_of("a section", key, words.moments)
        if not isinstance(section, list):
            raise InputError(f"{key} must be a list of rules, such as [{_EXAMPLE}]")
        for number, written in enumerate(section, 1):
            try:
                rules.append(_rule_from(words, moment, written, len(columns)))
            except InputError as error:
                raise InputError(f"{key}, rule {number}: {error}") from None
    if len(rules) > (most := MAX_RULES - len(words.moments)):
        raise InputError(f"it has {len(rules):,} rules, and a card can hold {most}")
    return Card(words.game, tuple(columns), tuple(rules))


def _rule_from(words: Vocabulary, moment: str, written: Any, columns: int) -> Rule:
    if not isinstance(written, dict):
        raise InputError(f"a rule reads like {_EXAMPLE} and not {shown(written)}")
    fields = plain_keys(written, "it")
    for key in fields:
        _one_of("a rule's key", key, ("if", "do", "roll"))
    option = _one_of("do", fields.get("do"), words.moments[moment].options)
    rolls, text = fields.get("roll", DIE), fields.get("if", "")
    rolls = rolls if isinstance(rolls, list) else [rolls] * columns
    if len(rolls) != columns:
        raise InputError(f"roll must be one number, or one for each of the {columns} columns")
    for roll in rolls:
        check_whole("a roll", roll, 0, DIE)
    if not isinstance(text, str):
        raise InputError(f'if must be a text, such as "discs <= 2", not {shown(text)}')
    parts = re.split(r", and |,| and ", " ".join(text.translate(_AS_TYPED).lower().split()))
    conditions = merged(tuple(_condition(words, moment, part.strip()) for part in parts if part))
    if never := [fact for fact, low, high in conditions if low > high]:
        raise InputError(f"what it asks of {never[0]} can never be true")
    return Rule(moment, conditions, option, tuple(rolls))


def _condition(words: Vocabulary, moment: str, text: str) -> Condition:
    if (found := _CONDITION.fullmatch(text)) is None:
        raise InputError(
            f"{shown(text)} is not a condition: join ones like discs <= 2 with the word and"
        )
    is_denied, fact, sign, number = found.groups()
    fact = _one_of("a fact here", fact, words.moments[moment].facts)
    if words.facts[fact].denied:
        if sign:
            raise InputError(f"{fact} is a yes or no, so write {fact} or not {fact}")
        return Condition(fact, *(0, 0) if is_denied else (1, 1))
    if is_denied or not sign:
        raise InputError(f"{fact} is a number, so compare it, as in {fact} <= 2")
    value = int(number.replace(" ", ""))
    low = -ANY if "<" in sign else value + (sign == ">")
    return Condition(fact, low, ANY if ">" in sign else value - (sign == "<"))


def _one_of(what: str, written: object, names: Iterable[str]) -> str:
    """Case, spaces and underscores do not matter."""
    known = {_squeezed(name): name for name in names}
    if written is None:
        raise InputError(f'it lacks {what} = "...", which is {listed(known.values())}')
    if _squeezed(str(written)) not in known:
        hint = suggestion(str(written)[:80], known.values())
        raise InputError(
            f"{what} cannot be {shown(written)}" + (hint or f"; it is {listed(known.values())}")
        )
    return known[_squeezed(str(written))]


def _squeezed(text: str) -> str:
    return re.sub(r"[\s_]", "", text.translate(_AS_TYPED).lower())


def write_card(path: Path, card: Card) -> None:
    words = card.words
    lines = [
        "# Roll one die a turn. Follow the first rule that fits, whose move is legal, and whose",
        "# roll in your column is at least what you rolled. docs/cards.md lists the words.",
        f"version = {CARD_VERSION}",
        f'game = "{card.game}"',
        f"columns = {list(card.columns)}  # {words.size}, at least",
    ]
    for moment in words.moments:
        rules = [rule for rule in card.rules if rule.moment == moment]
        lines += ["", f"{moment} = [", *(f"  {_spelled(words, rule)}," for rule in rules)]
        last = card.section(moment)[-1]
        lines.append("]" if rules[-1:] == [last] else f"]  # otherwise: {last.option}")
    write_text(path, "\n".join(lines) + "\n")


def _spelled(words: Vocabulary, rule: Rule) -> str:
    parts = []
    for fact, low, high in rule.conditions:
        if words.facts[fact].denied:
            parts.append(fact if low > 0 else f"not {fact}")
        elif low == high:
            parts.append(f"{fact} = {low}")
        else:
            parts += [f"{fact} >= {low}"] * (low > -ANY) + [f"{fact} <= {high}"] * (high < ANY)
    fields = {"if": " and ".join(parts), "do": rule.option, "roll": list(rule.rolls)}
    pairs = (f"{key} = {json.dumps(value)}" for key, value in fields.items() if value)
    return f"{{ {', '.join(pairs)} }}"


def card_policy(name: str, rules: Rules) -> Any:
    """None if this names no card. Perudo's card can play any Liar's Dice."""
    if name != CARD and not (name.lower().endswith(ENDINGS) and is_card(Path(name))):
        return None
    card = shipped_card(rules.spec.card.game) if name == CARD else read_card(Path(name))
    if card.words is not rules.spec.card:
        raise InputError(f"{name} is a card for {card.words.title}, so it cannot play this game")
    return card.policy(rules)
