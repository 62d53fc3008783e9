"""A function on batches of information-state tensors, such as a user's network, as a policy."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.games.loading import GameLike, load_game
from bluffkit.policies.openspiel import FunctionPolicy
from bluffkit.runtime.errors import InputError, shown

_TOLERANCE = 1e-3


class BatchPolicy(FunctionPolicy):
    def __init__(self, game: pyspiel.Game, function: Callable[[Any, Any], Any]) -> None:
        super().__init__(game, self._chances_at)
        self._function = function

    def ask(self, tensors: NDArray[np.float32], legal: NDArray[np.bool_]) -> NDArray[np.float64]:
        """[row, action]"""
        chances = np.asarray(self._function(tensors, legal), np.float64)
        if chances.shape != legal.shape:
            raise InputError(
                f"the function must give chances of the shape {legal.shape}, not {chances.shape}"
            )
        sums = np.einsum("ra,ra->r", chances, legal)
        if not (chances.min() >= 0 and np.abs(sums - 1).max() < _TOLERANCE):
            raise InputError(
                "the function's chances must add up to 1 over each row's legal actions"
            )
        return np.asarray(chances * legal / sums[:, None])

    def _chances_at(self, state: pyspiel.State, player: int) -> dict[int, float]:
        tensors = np.array([state.information_state_tensor(player)], np.float32)
        (chances,) = self.ask(tensors, np.array([state.legal_actions_mask(player)], np.bool_))
        return {int(action): chances[action] for action in np.flatnonzero(chances)}


def batch_policy(game: GameLike, function: Callable[[Any, Any], Any]) -> BatchPolicy:
    """A PLAYER, from a function of tensors [N, D] and legal masks [N, A] to chances [N, A]."""
    loaded = load_game(game)
    if not callable(function):
        raise InputError(f"batch_policy takes a function, not {shown(function)}")
    if not loaded.get_type().provides_information_state_tensor:
        raise InputError(f"{loaded.get_type().short_name} has no information-state tensors")
    return BatchPolicy(loaded, function)
