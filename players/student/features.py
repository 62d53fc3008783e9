"""What the network is shown, and the moves that it chooses among.

Stored weights depend on the meaning and the order of every input and output here.
"""

import math

from bluffkit.abstractions.layers import clipped
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Ladder, Position
from bluffkit.runtime.portable import Buffer, portable

TURN_INPUTS, MOVE_INPUTS = 320, 80
QUANTITIES = 6  # abstract actions for each face
SLOTS = 1 + dice.MAX_SIDES * QUANTITIES  # the challenge comes first
_LEAST_STRETCH, _MOST_STRETCH = -4, 5
STRETCHES = _MOST_STRETCH - _LEAST_STRETCH + 2  # the last is the challenge's
NO_MOVE = -1
_RECENT_BIDS, _BID_INPUTS = 4, 30


@portable
def describe_turn(opening: Position, bids: Buffer, hand: int, inputs: Buffer) -> Position:
    """Fill zeroed inputs for the player with this hand, who moves after these bids."""
    position, by_seat = opening, 0  # a bit for each face that a seat has bid
    by_face = 0
    for index in range(len(bids)):
        bid, back = bids[index], len(bids) - 1 - index
        if back < _RECENT_BIDS:
            _describe_bid(position, bid, hand, inputs, back * _BID_INPUTS)
        face = dice.face_of(position.ladder, bid)
        mark = tally.one(position.seat) << face - 1
        by_face += tally.one(face) * (by_seat & mark == 0)
        by_seat, position = by_seat | mark, dice.after_bid(position, bid)
    ladder, at = position.ladder, _RECENT_BIDS * _BID_INPUTS
    own, bidders = tally.count(by_seat, position.seat), tally.count(by_seat, position.bidder)
    for face in range(1, dice.MAX_SIDES + 1):
        least, is_own = dice.least_quantity(ladder, position.bid, face), own >> face - 1 & 1
        is_open = face <= ladder.sides and least <= ladder.dice
        at = _one_of(inputs, at, dice.matches(ladder, hand, face), 0, dice.MAX_DICE)
        at = _one_of(inputs, at, stretch(ladder, hand, least, face), -3, 3, is_open)
        at = _amount(inputs, at, _surprise(ladder, hand, least, face) * is_open)
        others = tally.count(by_face, face) - is_own
        at = _one_of(inputs, at, others, 1, 3, others > 0)
        at = _amount(inputs, at, is_own)
        at = _amount(inputs, at, bidders >> face - 1 & 1)
        at = _amount(inputs, at, face == ladder.wild)
    at = _describe_standing(position, hand, inputs, at)
    following = tally.next_seat(position.dice, position.seat)
    for seat in (position.seat, position.bidder, following):
        at = _one_of(inputs, at, tally.count(position.dice, seat), 1, dice.MAX_DICE)
    at = _one_of(inputs, at, tally.occupied(position.dice), 2, dice.MAX_PLAYERS)
    at = _one_of(inputs, at, len(bids), 0, 6)
    at = _one_of(inputs, at, ladder.dice, 2, 13)
    at = _one_of(inputs, at, ladder.dice * _hits(ladder) % ladder.sides, 0, dice.MAX_SIDES - 1)
    at = _one_of(inputs, at, ladder.sides, 2, dice.MAX_SIDES)
    _describe_rules(ladder, inputs, at)
    return position


@portable
def describe_move(position: Position, hand: int, move: int, inputs: Buffer) -> None:
    """Fill zeroed inputs for a move of the last round, now that the mover's hand has been shown."""
    ladder, is_bid = position.ladder, dice.is_bid(position.ladder, move)
    if is_bid:
        quantity, face = dice.quantity_of(ladder, move), dice.face_of(ladder, move)
        held, most, passed_over = dice.matches(ladder, hand, face), 0, 0
        standing = 0 if position.bid == dice.NO_BID else dice.face_of(ladder, position.bid)
        for other in range(1, ladder.sides + 1):
            most = max(most, dice.matches(ladder, hand, other))
            passed_over += standing < other < face and dice.matches(ladder, hand, other) > 0
        _describe_bid(position, move, hand, inputs, 0)
        at = _one_of(inputs, _BID_INPUTS, stretch(ladder, hand, quantity, face), -3, 3)
        at = _one_of(inputs, at, quantity - held, -1, 2)
        at = _one_of(inputs, at, face - standing, -1, 3)
        at = _amount(inputs, at, held == most)
        _amount(inputs, at, passed_over > 0)
    at = _describe_standing(position, hand, inputs, _BID_INPUTS + 18)
    at = _amount(inputs, at, not is_bid)
    at = _one_of(inputs, at, tally.occupied(position.dice), 2, 4)
    at = _one_of(inputs, at, tally.total(hand), 1, 3)
    _describe_rules(ladder, inputs, at)


@portable
def fill_abstract_actions(
    position: Position, hand: int, abstract_actions: Buffer, stretches: Buffer
) -> None:
    """For each face, the least raise and the next five that are not far below the usual count."""
    ladder = position.ladder
    abstract_actions[0] = NO_MOVE if position.bid == dice.NO_BID else dice.challenge(ladder)
    stretches[0] = STRETCHES - 1
    for face in range(1, dice.MAX_SIDES + 1):
        least = dice.least_quantity(ladder, position.bid, face)
        base = max(least, dice.usual_count(ladder, ladder.dice, face) - 4)
        for step in range(QUANTITIES):
            slot, quantity = 1 + (face - 1) * QUANTITIES + step, base + step if step else least
            is_legal = face <= ladder.sides and quantity <= ladder.dice
            abstract_actions[slot] = dice.bid_of(ladder, quantity, face) if is_legal else NO_MOVE
            reach = stretch(ladder, hand, quantity, face)
            stretches[slot] = clipped(reach, _LEAST_STRETCH, _MOST_STRETCH)


@portable
def stretch(ladder: Ladder, hand: int, quantity: int, face: int) -> int:
    """How far a bid is above this hand's dice and the usual count among the others."""
    unseen = ladder.dice - tally.total(hand)
    return quantity - dice.matches(ladder, hand, face) - dice.usual_count(ladder, unseen, face)


@portable
def _surprise(ladder: Ladder, hand: int, quantity: int, face: int) -> float:
    """The stretch without its rounding, on a scale that suits any number of dice."""
    unseen = ladder.dice - tally.total(hand)
    expected = unseen * dice.faces_that_count(ladder, face) / ladder.sides
    excess = quantity - 0.5 - dice.matches(ladder, hand, face) - expected
    return min(max(excess / math.sqrt(unseen), -1.5), 1.5)


@portable
def _describe_bid(position: Position, bid: int, hand: int, inputs: Buffer, at: int) -> None:
    ladder = position.ladder
    quantity, face = dice.quantity_of(ladder, bid), dice.face_of(ladder, bid)
    at = _one_of(inputs, at, face, 1, dice.MAX_SIDES)
    at = _one_of(inputs, at, quantity, 1, 6)
    at = _one_of(inputs, at, quantity - dice.usual_count(ladder, ladder.dice, face), -5, 3)
    at = _one_of(inputs, at, quantity - dice.least_quantity(ladder, position.bid, face), 0, 2)
    at = _one_of(inputs, at, dice.matches(ladder, hand, face), 0, 4)
    _amount(inputs, at, position.bid != dice.NO_BID and dice.face_of(ladder, position.bid) == face)


@portable
def _describe_standing(position: Position, hand: int, inputs: Buffer, at: int) -> int:
    ladder, stands = position.ladder, position.bid != dice.NO_BID
    quantity, face = dice.quantity_of(ladder, position.bid), 1
    if stands:
        face = dice.face_of(ladder, position.bid)
    at = _one_of(inputs, at, stretch(ladder, hand, quantity, face), -4, 4, stands)
    at = _one_of(inputs, at, quantity - dice.matches(ladder, hand, face), -1, 5, stands)
    at = _amount(inputs, at, stands and face == ladder.sides)
    at = _amount(inputs, at, stands and face == ladder.wild)
    return _amount(inputs, at, 2 * _surprise(ladder, hand, quantity, face) * stands)


@portable
def _describe_rules(ladder: Ladder, inputs: Buffer, at: int) -> None:
    at = _one_of(inputs, at, 2 * dice.resets_quantity(ladder) + _hits(ladder), 1, 4)
    _amount(inputs, at, ladder.dice / 20)


@portable
def _hits(ladder: Ladder) -> int:
    return 1 + (ladder.wild != dice.NO_WILD)


@portable
def _one_of(inputs: Buffer, at: int, value: int, low: int, high: int, applies: bool = True) -> int:
    """An input for each value from low to high. Returns where the next begins."""
    inputs[at + clipped(value, low, high)] = applies
    return at + high - low + 1


@portable
def _amount(inputs: Buffer, at: int, amount: float) -> int:
    inputs[at] = amount
    return at + 1
