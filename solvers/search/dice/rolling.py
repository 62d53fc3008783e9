"""What each move is worth at a multiplayer table, if everyone follows the table after it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.policy import Memory
from bluffkit.rules import dice
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.runtime.borrow import borrow
from bluffkit.runtime.intervals import Z95
from bluffkit.runtime.jit import kernel
from bluffkit.runtime.random import mix
from bluffkit.solvers.best_response.dice.rivals import member_with, new_rivals, set_ranges
from bluffkit.solvers.best_response.dice.rollouts import (
    FOLLOW,
    Rollouts,
    draw_member,
    new_rollouts,
    prepare,
    roll_out,
)
from bluffkit.solvers.search.answer import Vector

_ANY_HAND = -1


class Roller:
    """It holds one thread's buffers."""

    def __init__(self, rules: DiceRules, policy: DicePolicy) -> None:
        self._rollouts = new_rollouts(new_rivals(rules, policy))

    def values(
        self,
        position: Position,
        memory: Memory,
        ranges: Sequence[Vector],
        worth: Vector,
        hand: int | None,
        moves: Sequence[int],
        deals: int,
    ) -> tuple[Vector, float]:
        """To whoever gets `worth` from each ending, and their widest margin of error.

        With no hand, the mover's is drawn too. Every move meets the same deals.
        """
        rivals, sums = self._rollouts.rivals, np.zeros((2, len(moves)))
        set_ranges(rivals, position, ranges)
        rivals.worth[:] = worth
        member = _ANY_HAND if hand is None else member_with(rivals, hand)
        _roll(self._rollouts, position, memory, member, np.array(moves, np.int64), deals, sums)
        means, squares = sums / deals
        return means, Z95 * math.sqrt(max((squares - means**2).max(), 0.0) / deals)

    def worth_of_round(
        self, opening: Position, ranges: Sequence[Vector], worth: Vector, deals: int
    ) -> tuple[float, float]:
        policy: Any = self._rollouts.rivals.stack.policy
        memory = policy.first_memory(opening)
        means, error = self.values(opening, memory, ranges, worth, None, [FOLLOW], deals)
        return float(means[0]), error


@kernel
def _roll(
    rollouts: Rollouts,
    position: Position,
    memory: Memory,
    member: int,
    moves: NDArray[np.int64],
    deals: int,
    sums: Vector,
) -> None:
    at = borrow(rollouts)
    prepare(at, position)
    for place, move in enumerate(moves):
        for deal in range(deals):
            stream = mix(position.dice, deal)
            own = draw_member(rollouts, position.seat, stream) if member == _ANY_HAND else member
            value = roll_out(at, position, memory, own, move, stream)
            sums[0, place] += value
            sums[1, place] += value * value


def legal_moves(position: Position) -> list[int]:
    moves = [0] * dice.MAX_MOVES
    return moves[: dice.list_legal(position.ladder, position.bid, moves)]
