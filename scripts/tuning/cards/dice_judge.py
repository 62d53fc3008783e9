"""What the tuner knows of Liar's Dice."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.cards.dice import describe
from bluffkit.players.dice import batches
from bluffkit.players.dice.batches import Batch, Round
from bluffkit.rules import tally
from bluffkit.rules.dice import Position
from bluffkit.runtime.jit import step
from bluffkit.runtime.portable import implements
from tuning.cards.rollouts import Judge


@implements(Judge)
class DiceJudge(NamedTuple):
    power: int = 3  # a seat's chance is about in step with its dice to this power

    def describe_choice(self, seating: Batch, state: Round) -> tuple[int, int]:
        position = state.position
        moment = describe(position, state.said, seating.hands[position.seat], seating.mix)
        return moment, position.ladder.dice

    def is_left(self, state: Round, seat: int) -> bool:
        return tally.count(_standing(state).dice, seat) > 0

    def describe_standing(self, state: Round, own: int, row: NDArray[np.float32]) -> None:
        opening = _standing(state)
        held = tally.count(opening.dice, own)
        rivals, strength = tally.occupied(opening.dice) - 1, 0
        for seat in range(tally.SLOTS):
            strength += (seat != own) * tally.count(opening.dice, seat) ** self.power
        first = 16 * (rivals == 1)  # heads-up has weights of its own
        row[first + held - 1], row[first + 5] = 1.0, math.log(strength)
        row[first + 6], row[first + 7] = math.log(strength) * math.log(held), math.log(rivals)
        row[first + 8] = opening.seat == own
        row[first + 9] = tally.next_seat(opening.dice, opening.seat) == own
        row[first + 10] = (opening.seat == own) * (held == 1)


@step
def _standing(state: Round) -> Position:
    return batches.standing_after(state) if state.bids else state.position
