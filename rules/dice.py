"""The rules of Liar's Dice.

A hand is a tally of dice by face, and faces run from 1. A move is a bid's rank among this round's
bids, from 0, or the challenge, which ranks just above the top bid.
"""

import functools
import itertools
from collections.abc import Iterable
from typing import NamedTuple

from bluffkit.rules import tally
from bluffkit.runtime.portable import portable

MAX_PLAYERS = 8
MAX_DICE = 5
MAX_SIDES = 6
MAX_MOVES = MAX_PLAYERS * MAX_DICE * MAX_SIDES + 1
NO_BID = -1
NO_WILD = 0


class Ladder(NamedTuple):
    """The bids of one round, in order."""

    dice: int  # on the whole table
    sides: int
    face_first: bool
    wild: int  # the face that counts for every bid


class Position(NamedTuple):
    """What everyone at the table knows about the round in play."""

    ladder: Ladder
    dice: int  # a tally by seat
    seat: int  # to move
    bid: int
    bidder: int


def hand_of(faces: Iterable[int]) -> int:
    return sum(tally.one(face) for face in faces)


def faces_of(hand: int) -> list[int]:
    return [face for face in range(1, MAX_SIDES + 1) for _ in range(tally.count(hand, face))]


@portable
def challenge(ladder: Ladder) -> int:
    return ladder.dice * ladder.sides


@portable
def bid_of(ladder: Ladder, quantity: int, face: int) -> int:
    if ladder.face_first:
        return (face - 1) * ladder.dice + quantity - 1
    return (quantity - 1) * ladder.sides + face - 1


@portable
def quantity_of(ladder: Ladder, bid: int) -> int:
    return 1 + (bid % ladder.dice if ladder.face_first else bid // ladder.sides)


@portable
def face_of(ladder: Ladder, bid: int) -> int:
    return 1 + (bid // ladder.dice if ladder.face_first else bid % ladder.sides)


def translate(ladder: Ladder, move: int, other: Ladder) -> int:
    """The same move on another round's ladder."""
    if move == challenge(ladder):
        return challenge(other)
    return bid_of(other, quantity_of(ladder, move), face_of(ladder, move))


@portable
def legal_moves(ladder: Ladder, bid: int) -> range:
    """Every higher bid, and the challenge unless nobody has bid."""
    return range(bid + 1, challenge(ladder) + (bid != NO_BID))


@portable
def least_quantity(ladder: Ladder, bid: int, face: int) -> int:
    """The least quantity of this face that raises the bid; above the table's dice if none does."""
    if bid == NO_BID:
        return 1
    quantity, standing_face = quantity_of(ladder, bid), face_of(ladder, bid)
    if face > standing_face:
        return 1 if ladder.face_first else quantity
    return ladder.dice + 1 if ladder.face_first and face < standing_face else quantity + 1


@portable
def matches(ladder: Ladder, hand: int, face: int) -> int:
    """How many of these dice count for a bid on this face."""
    wilds = 0 if ladder.wild in (NO_WILD, face) else tally.count(hand, ladder.wild)
    return tally.count(hand, face) + wilds


@portable
def faces_that_count(ladder: Ladder, face: int) -> int:
    """How many of a die's sides count for a bid on this face."""
    return 1 if ladder.wild in (NO_WILD, face) else 2


@portable
def usual_count(ladder: Ladder, among: int, face: int) -> int:
    """How many of that many dice are expected to count for the face, rounded down."""
    return among * faces_that_count(ladder, face) // ladder.sides


@portable
def proves(ladder: Ladder, hand: int, bid: int) -> bool:
    return matches(ladder, hand, face_of(ladder, bid)) >= quantity_of(ladder, bid)


@functools.cache
def tail_chances(hit: float) -> list[list[float]]:
    """[n][k] the chance that at least k of n unseen dice count, if each does with this chance."""
    most = MAX_PLAYERS * MAX_DICE
    tails = [[1.0] + [0.0] * (most + 1)]
    for _ in range(most):
        tails.append([1.0] + [hit * a + (1 - hit) * b for a, b in itertools.pairwise(tails[-1])])
    return tails


@portable
def opening(ladder: Ladder, dice: int, opener: int) -> Position:
    """The start of a round with these dice by seat, under the ladder's rules."""
    this_round = Ladder(tally.total(dice), ladder.sides, ladder.face_first, ladder.wild)
    return Position(this_round, dice, opener, NO_BID, opener)


@portable
def after_bid(position: Position, bid: int) -> Position:
    following = tally.next_seat(position.dice, position.seat)
    return Position(position.ladder, position.dice, following, bid, position.seat)


@portable
def loser_of_challenge(position: Position, all_dice: int) -> int:
    return position.seat if proves(position.ladder, all_dice, position.bid) else position.bidder


@portable
def after_loss(position: Position, loser: int) -> Position:
    dice = position.dice - tally.one(loser)
    opener = loser if tally.count(dice, loser) else tally.next_seat(dice, loser)
    return opening(position.ladder, dice, opener)


@portable
def is_won(position: Position) -> bool:
    """Whether the seat to move is the last one with dice."""
    return tally.count(position.dice, position.seat) == position.ladder.dice
