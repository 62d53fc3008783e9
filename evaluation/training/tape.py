"""What practice matches leave for the network to learn from."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.student.features import MOVE_INPUTS, SLOTS, TURN_INPUTS
from bluffkit.players.student.network import MEMORY

PARTS = 2  # each is filled by one thread, so the result does not depend on how many there are
TURNS, MOVES = 4096, 6144  # for one update
SPAN = 24  # moves of one player that a gradient goes back through
BLANK = -1  # no move, player or slot


class Tape(NamedTuple):
    # The student's own turns.
    turn_inputs: NDArray[np.float32]  # [turn, input]
    stretches: NDArray[np.int32]  # [turn, slot] BLANK where no move is legal
    recalled: NDArray[np.int32]  # [turn, 2] the last move seen of the bidder and the next player
    credit: NDArray[np.float32]  # [turn, slot] a table's chances, or a move's gain in play
    is_copied: NDArray[np.bool_]  # [turn] which of the two
    # The moves that showdowns revealed.
    move_inputs: NDArray[np.float32]  # [move, input]
    mover: NDArray[np.int32]  # [move] a number for each seat of each match
    kind: NDArray[np.int32]  # [move] of that player
    memory: NDArray[np.float32]  # [move, unit] of that player, before it

    def part(self, index: int) -> "Tape":
        return Tape._make(np.split(array, PARTS)[index] for array in self)

    def by_mover(self) -> "Tape":
        """The parts joined, with each player's moves in a run."""
        part = np.arange(MOVES, dtype=np.int32) // (MOVES // PARTS)
        mover = np.where(self.mover == BLANK, BLANK, self.mover * PARTS + part)
        order = np.argsort(mover, kind="stable")
        start = np.arange(TURNS)[:, None] // (TURNS // PARTS) * (MOVES // PARTS)
        place = np.argsort(order).astype(np.int32)[self.recalled + start]
        return self._replace(
            recalled=np.where(self.recalled == BLANK, BLANK, place),
            move_inputs=self.move_inputs[order],
            mover=mover[order],
            kind=self.kind[order],
            memory=self.memory[order],
        )


def blank_tape() -> Tape:
    return Tape(
        np.zeros((TURNS, TURN_INPUTS), np.float32),
        np.full((TURNS, SLOTS), BLANK, np.int32),
        np.full((TURNS, 2), BLANK, np.int32),
        np.zeros((TURNS, SLOTS), np.float32),
        np.zeros(TURNS, np.bool_),
        np.zeros((MOVES, MOVE_INPUTS), np.float32),
        np.full(MOVES, BLANK, np.int32),
        np.full(MOVES, BLANK, np.int32),
        np.zeros((MOVES, MEMORY), np.float32),
    )
