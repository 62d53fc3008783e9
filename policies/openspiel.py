"""A function as an OpenSpiel policy. Reading a table does not bring this in."""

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
