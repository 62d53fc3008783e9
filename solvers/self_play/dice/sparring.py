"""Rounds in which one seat learns against hand-written bots, whose dice are rolled.

Self-play alone takes an honest bot's odd bids for bluffs, and loses at a table that mixes them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.dice.policy import DicePolicy, recall
from bluffkit.policies.policy import NOTHING_PRIVATE, Mix, new_mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.runtime.borrow import Borrowed, value_at
from bluffkit.runtime.jit import routine
from bluffkit.runtime.random import draw, pick

IS_ON, OPENER, BIDS, STREAM = range(4)
_ALIKE = 0.3  # the share of these rounds in which all the bots are of one kind


class Sparring(NamedTuple):
    partner: DicePolicy
    round: NDArray[np.int64]  # whether this is such a round, its opener, its bids so far, its luck
    hands: NDArray[np.int64]  # [seat]
    bids: NDArray[np.int64]
    mix: Mix


def new_sparring(partner: DicePolicy) -> Sparring:
    round_, hands, bids = (np.zeros(size, np.int64) for size in (4, tally.SLOTS, dice.MAX_MOVES))
    return Sparring(partner.for_thread(), round_, hands, bids, new_mix(compiled=True))


@routine
def partners_move(at: Borrowed[Sparring], position: Position, bids: int, drawn: float) -> int:
    """After this many of the round's bids."""
    own, seat = value_at(at), position.seat
    stream, opening = own.round[STREAM], dice.rewound(position, own.round[OPENER])
    which = 0 if draw(stream, 0) < _ALIKE else seat
    partner = own.partner.settled(draw(stream, -1 - which), draw(stream, -1 - tally.SLOTS - seat))
    memory = recall(partner, opening, own.bids[:bids])
    count, _ = partner.list_moves(position, memory, NOTHING_PRIVATE, own.hands[seat], own.mix)
    return int(own.mix.moves[pick(own.mix.chances, count, drawn)])
