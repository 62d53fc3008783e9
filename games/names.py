"""One spelling for each OpenSpiel game."""

from typing import Any

import numpy as np
import pyspiel

from bluffkit.games.tree import TreeGame
from bluffkit.rules.base import Rules
from bluffkit.rules.parameters import parse_rules


def game_string(game: pyspiel.Game) -> str:
    """One spelling for a game, however it was loaded, that as a rule can be loaded again."""
    if isinstance(game, TreeGame):
        return game.name
    return _spell(game.get_parameters() | {"name": game.get_type().short_name})


def short_name(game: pyspiel.Game) -> str:
    """For messages."""
    if isinstance(game, TreeGame):
        return game.name
    inner = game.get_parameters().get("game")
    return str(inner["name"] if isinstance(inner, dict) else game.get_type().short_name)


def rules_of_game(game: pyspiel.Game) -> Rules | None:
    """None for a game that is not ours. Only one in a wrapper has to be parsed."""
    rules = getattr(game, "rules", None)
    return rules if isinstance(rules, Rules) else parse_rules(game_string(game))


def _spell(parameters: dict[str, Any]) -> str:
    name = parameters.pop("name")
    if name == "cached_tree":  # the same game, only faster
        return _spell(parameters["game"])
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    defaults = kinds[name].parameter_specification if name in kinds else parameters
    spelled = []
    # Games report parameters that they would not accept, and have defaults that cannot be spelled.
    for key in sorted(parameters.keys() & defaults.keys()):
        value, default = parameters[key], defaults[key]
        if value != default or not (isinstance(value, dict) or "," in str(value)):
            spelled.append(f"{key}={_text(value)}")
    return f"{name}({','.join(spelled)})"


def _text(value: object) -> str:
    if isinstance(value, float):  # OpenSpiel would take 1e-05 for a string
        return np.format_float_positional(value, trim="0")
    return _spell(value) if isinstance(value, dict) else str(value)
