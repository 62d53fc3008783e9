"""The registry of our games, and the game strings that spell their parameters."""

import re
from typing import Any

from bluffkit.rules.base import Rules
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.runtime.errors import InputError

__all__ = [
    "GAMES",
    "DiceRules",
    "Rules",
    "SkullRules",
    "add_game",
    "parse_rules",
    "rules_for_table",
    "rules_of",
]

GAMES: dict[str, type[Rules]] = {}  # by nickname
_BY_ANY_NAME: dict[str, type[Rules]] = {}


def add_game(kind: type[Rules]) -> None:
    GAMES.update(dict.fromkeys((kind.nickname, *kind.presets), kind))
    _BY_ANY_NAME.update(GAMES | {kind.name: kind})


add_game(DiceRules)
add_game(SkullRules)


def parse_rules(game: str, /, **overrides: Any) -> Rules | None:
    """The rules that a nickname or game string stands for; None if the game is not ours."""
    name, bracket, rest = (part.strip() for part in game.partition("("))
    if name not in _BY_ANY_NAME:
        return None
    if bracket and not rest.endswith(")"):
        raise InputError(f"the game {game!r} lacks its closing bracket")
    parameters = dict(_BY_ANY_NAME[name].presets.get(name, {}))
    for item in filter(str.strip, rest[:-1].split(",")):
        key, equals, text = (part.strip() for part in item.partition("="))
        if not equals:
            raise InputError(f"write a game's parameters as name=value, not {item.strip()!r}")
        parameters[key] = _typed(text)
    return _BY_ANY_NAME[name].from_parameters(parameters | overrides)


def rules_for_table(game: str, players: int) -> Rules | None:
    """For so many players, unless the game string says how many there are."""
    is_sized = "players" in game or "dice_by_seat" in game
    return parse_rules(game.strip(), **{} if is_sized else {"players": players})


def rules_of(game: object) -> Rules | None:
    """For rules, a loaded game or a game string. Only the last has to be parsed."""
    rules = getattr(game, "rules", game)
    return rules if isinstance(rules, Rules) else parse_rules(str(game))


def _typed(text: str) -> bool | int | str:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,18}", text) else text
