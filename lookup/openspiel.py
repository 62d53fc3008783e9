"""The bridge from a table to OpenSpiel. Only `Table.to_openspiel` brings it in."""

from collections.abc import Callable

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
    """One spelling for a game, however it was loaded: unwrapped, and with all its parameters."""
    parameters = game.get_parameters() | {"name": game.get_type().short_name}
    if parameters["name"] == "cached_tree":  # the same game, only faster
        parameters = parameters["game"]
    for game_type in pyspiel.registered_games():
        if game_type.short_name == parameters["name"]:
            parameters = game_type.parameter_specification | parameters
    return str(pyspiel.game_parameters_to_string(parameters))
