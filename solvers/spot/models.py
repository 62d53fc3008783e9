"""The given player that a rival may be, as the spot solver asks it."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.policy import Memory, Mix, new_mix
from bluffkit.rules.public import PublicGame, PublicState
from bluffkit.runtime.portable import Buffer, implements


class Model(Protocol):
    def remember(self, memory: Memory, before: PublicState, after: PublicState) -> Memory:
        return memory

    def add_chances(
        self,
        game: PublicGame,
        state: PublicState,
        memory: Memory,
        weights: Buffer,
        actions: Buffer,
        rows: Buffer,
    ) -> None:
        """To [action, secret], at least for these actions and the secrets that have weight."""
        return


@implements(Model)
class NoModel(NamedTuple):
    seats: int = 0


@implements(Model)
class PolicyModel(NamedTuple):
    policy: Any
    privates: NDArray[np.int64]  # [seat, draw] each as likely as another
    mix: Mix

    def remember(self, memory: Memory, before: PublicState, after: PublicState) -> Memory:
        return self.policy.remember(memory, before, after)

    def add_chances(
        self,
        game: PublicGame,
        state: PublicState,
        memory: Memory,
        weights: Buffer,
        actions: Buffer,
        rows: Buffer,
    ) -> None:
        seat, mix = game.mover(state), self.mix
        for secret in range(game.secrets):
            holding = game.holding(state, seat, secret)
            for private in self.privates[seat, : self.privates.shape[1] * (weights[secret] > 0)]:
                for index in range(self.policy.list_moves(state, memory, private, holding, mix)[0]):
                    rows[mix.moves[index], secret] += mix.chances[index] / self.privates.shape[1]


def policy_model(policy: Any, privates: NDArray[np.int64]) -> Any:
    return PolicyModel(policy.for_thread(), privates, new_mix(compiled=True))
