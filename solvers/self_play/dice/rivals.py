"""The seats that the crowd has taken in a round. They have ranges, as the learner's do."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.dice.network_nodes import columns_of
from bluffkit.policies.dice.policy import recall
from bluffkit.policies.policy import Memory, Mix, new_mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Ladder, Position
from bluffkit.rules.dice.hands import MAX_HANDS, all_hands
from bluffkit.runtime.aligned import LaneRows
from bluffkit.runtime.borrow import Borrowed, value_at
from bluffkit.runtime.jit import routine, step
from bluffkit.runtime.random import draw, pick
from bluffkit.solvers.crowd import Crowd, draw_private
from bluffkit.solvers.self_play.dice.ranges import copy_scaled, hand_at, mass_of

TAKEN, OPENER, BIDS, STREAM = range(4)
_HANDS = 8  # that stand for a range in a rollout


class CrowdSeats(NamedTuple):
    crowd: Crowd
    round: NDArray[np.int64]  # a bit for each seat, the opener, the bids so far, and its luck
    bids: NDArray[np.int64]
    hands: NDArray[np.int64]  # [dice, hand] as a tally
    calling: NDArray[np.float64]  # [call, dice that count]
    mix: Mix


def new_crowd_seats(crowd: Crowd, ladder: Ladder) -> CrowdSeats:
    hands = np.zeros((dice.MAX_DICE + 1, MAX_HANDS), np.int64)
    for count, row in enumerate(hands):
        tallies = all_hands(ladder, count).tallies
        row[: len(tallies)] = tallies
    round_, bids = np.zeros(STREAM + 1, np.int64), np.zeros(dice.MAX_MOVES, np.int64)
    calling = np.zeros((dice.CALLS, dice.MAX_DICE + 1))
    return CrowdSeats(crowd.for_thread(), round_, bids, hands, calling, new_mix(compiled=True))


@step
def is_taken(seats: CrowdSeats, seat: int) -> bool:
    return bool(seats.round[TAKEN] >> seat & 1)


@step
def _memory_at(seats: CrowdSeats, position: Position, bids: int) -> Memory:
    opening = dice.rewound(position, seats.round[OPENER])
    return recall(seats.crowd.policy, opening, seats.bids[:bids])


@routine
def _list_moves(at: Borrowed[CrowdSeats], position: Position, memory: Memory, hand: int) -> int:
    seats, seat = value_at(at), position.seat
    stream, held = seats.round[STREAM], seats.hands[tally.count(position.dice, seat), hand]
    policy = seats.crowd.policy.settled(0.0, draw(stream, -1 - seat))
    private = draw_private(seats.crowd, position, memory, seat, stream)
    return int(policy.list_moves(position, memory, private, held, seats.mix)[0])


@routine
def make_move(at: Borrowed[CrowdSeats], position: Position, rows: LaneRows, stream: int) -> int:
    """Draw the mover's, and update its range by Bayes' rule."""
    seats, seat = value_at(at), position.seat
    memory, (moves, chances, _) = _memory_at(seats, position, seats.round[BIDS]), seats.mix
    count = _list_moves(at, position, memory, hand_at(position, rows, seat, draw(stream, 0)))
    move = moves[pick(chances, count, draw(stream, 1))]
    for hand in range(columns_of(position, seat).stop):
        chance = 0.0
        for index in range(_list_moves(at, position, memory, hand) if rows[seat, hand] else 0):
            chance += chances[index] * (moves[index] == move)
        rows[seat, hand] *= chance * (chance > 1e-9)
    copy_scaled(
        position, rows, seat, rows, seat, 1 / max(mass_of(position, seat, rows, seat), 1e-30)
    )
    return int(move)


@routine
def sample_reply(
    at: Borrowed[CrowdSeats], position: Position, bids: int, rows: LaneRows, row: int, stream: int
) -> tuple[float, int, int]:
    """Fill in how often the range in this row calls, from some hands that are spread over it.

    Returns the chance of a raise, and one raise with the hand that made it.
    """
    seats, ladder = value_at(at), position.ladder
    memory, (moves, chances, _) = _memory_at(seats, position, bids), seats.mix
    hands, face = (
        seats.hands[tally.count(position.dice, position.seat)],
        dice.face_of(ladder, position.bid),
    )
    for call in range(dice.CALLS):
        for count in range(dice.MAX_DICE + 1):
            seats.calling[call, count] = 0.0
    raising, bid, bidder, passed = 0.0, 0, 0, draw(stream, 0)
    for hand in range(columns_of(position, position.seat).stop):
        passed += _HANDS * rows[row, hand]
        share, passed = int(passed) / _HANDS, passed % 1
        for index in range(_list_moves(at, position, memory, hand) if share else 0):
            move, chance = moves[index], share * chances[index]
            if dice.is_bid(ladder, move):
                raising += chance
                if draw(stream, 1 + hand * dice.MAX_MOVES + index) * raising < chance:
                    bid, bidder = move, hand
            else:
                held = dice.matches(ladder, hands[hand], face)
                seats.calling[move - dice.challenge(ladder), held] += chance
    return raising, bid, bidder
