"""The bridge from a table to OpenSpiel. Only `Table.to_openspiel` brings it in."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.policy import Policy


class FunctionPolicy(Policy):  # type: ignore[misc]
    def __init__(
        self, game: pyspiel.Game, chances: Callable[[pyspiel.State, int], dict[int, float]]
    ) -> None:
        super().__init__(game, list(range(game.num_players())))
        self._chances = chances

    def action_probabilities(
        self, state: pyspiel.State, player_id: int | None = None
    ) -> dict[int, float]:
        player = state.current_player() if player_id is None else player_id
        # OpenSpiel refuses a chance that rounding has taken just above 1.
        chances = {a: min(float(p), 1.0) for a, p in self._chances(state, player).items()}
        return dict.fromkeys(state.legal_actions(player), 0.0) | chances


def game_string(game: pyspiel.Game) -> str:
    """One spelling for a game, however it was loaded, that OpenSpiel can load again."""
    return _spell(game.get_parameters() | {"name": game.get_type().short_name})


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
