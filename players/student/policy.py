"""The student as a `Policy`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.student import forward
from bluffkit.players.student.forward import Memories, NetworkState
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.policy import Mix
from bluffkit.rules import dice
from bluffkit.rules.dice import Position
from bluffkit.runtime.aligned import LaneRows
from bluffkit.runtime.jit import as_index
from bluffkit.runtime.portable import Buffer, implements

_NOBODY = -1


class Bidding(NamedTuple):
    opener: int
    bids: int  # how many


@implements(DicePolicy)
class StudentPolicy(NamedTuple):
    """It keeps the bids in a buffer, so a memory holds only until another line has been played."""

    network: LaneRows
    state: NetworkState
    impressions: Memories  # they come from showdowns, so every seat has the same
    bids: NDArray[np.int64]

    def first_memory(self, opening: Position) -> Bidding:
        return Bidding(opening.seat, as_index(0))

    def remember(self, memory: Bidding, before: Position, after: Position) -> Bidding:
        self.bids[memory.bids] = after.bid
        return Bidding(memory.opener, memory.bids + 1)

    def list_moves(
        self, state: Position, memory: Bidding, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        opening, bids = dice.rewound(state, memory.opener), self.bids[: memory.bids]
        count = forward.list_moves(
            self.state,
            self.network,
            self.impressions,
            opening,
            bids,
            holding,
            mix.moves,
            mix.chances,
        )
        return count, False

    def begin_match(self) -> None:
        self.impressions[:] = 0

    def see_showdown(self, opening: Position, bids: Buffer, hands: Buffer) -> None:
        nobody = as_index(_NOBODY)
        forward.note_showdown(
            self.state, self.network, self.impressions, opening, bids, hands, nobody
        )

    def for_thread(self) -> "StudentPolicy":
        return student_policy(self.network)

    def is_exact(self) -> bool:
        return False

    def adapts(self) -> bool:
        return True


def student_policy(network: LaneRows) -> StudentPolicy:
    bids = np.zeros(dice.MAX_MOVES, np.int64)
    return StudentPolicy(network, forward.new_network_state(), forward.blank_memories(), bids)
