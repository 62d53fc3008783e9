"""What the networks of multiplayer Skull are shown, and what their outputs stand for.

Seats go by their place: the mover is first, and then come those who are still in. A skull on the
table goes by its depth, so that what is learned of one stack serves for a taller one. Stored
networks depend on all of this.
"""

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.layers import clipped
from bluffkit.abstractions.skull_features import FIRST_TURN, SLOTS
from bluffkit.abstractions.skull_odds import (
    MOST_RAISE,
    chance_of_clean_stack,
    chance_of_flower,
    odds_of_making,
    safest_stack,
)
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import portable, shared

_TABLE_INPUTS, _SEAT_INPUTS = 64, 24
_BIDDER = 48  # where the table's inputs repeat the most that matters of the highest bidder
_SLOTS = len(SLOTS)
POLICY_OUTPUTS = skull.SECRETS * _SLOTS


def input_count(seats: int) -> int:
    return _TABLE_INPUTS + seats * _SEAT_INPUTS


@portable
def by_depth(state: Position, seat: int, secret: int) -> int:
    """The secret, with 1 for a skull on top of the face-down discs."""
    if secret in (skull.IN_HAND, skull.NO_SKULL):
        return secret
    return (tally.count(state.stacks - state.turned, seat) - secret) % skull.MAX_DISCS + 1


@portable
def policy_output(state: Position, secret: int, action: int) -> int:
    return by_depth(state, state.seat, secret) * _SLOTS + _slot_of(state, action)


@portable
def value_output(state: Position, place: int, seat: int, secret: int) -> int:
    return place * skull.SECRETS + by_depth(state, seat, secret)


@portable
def _slot_of(state: Position, action: int) -> int:
    """As in a table, but that the stacks to turn go by their place."""
    if action < skull.TURN:
        return action
    if action == skull.BID + tally.total(state.stacks):
        return FIRST_TURN - 1
    if action > skull.BID:
        return skull.TURN + action - skull.BID - state.auction.bid - 1
    slot, seat = FIRST_TURN, tally.next_seat(state.standing.discs, state.seat)
    while seat != action - skull.TURN:
        slot, seat = slot + 1, tally.next_seat(state.standing.discs, seat)
    return slot


@shared
def describe(
    state: Position, has_bid: int, ranges: NDArray[np.float64], inputs: NDArray[np.float32]
) -> None:
    for unit in range(len(inputs)):
        inputs[unit] = 0
    _describe_table(state, ranges, inputs)
    seat, bid, bidder = state.seat, state.auction.bid, state.auction.bidder
    odds, to_be_turned = odds_of_making(state, ranges, bidder, bid)
    _, safest = safest_stack(state.stacks - state.turned, ranges, bidder if bid else seat)
    for place in range(tally.occupied(state.standing.discs)):
        own = inputs[_TABLE_INPUTS + place * _SEAT_INPUTS :]
        _describe_seat(state, ranges, seat, safest, own)
        own[22], own[23] = tally.count(has_bid, seat), tally.count(to_be_turned, seat)
        if bid and seat == bidder:
            for unit in range(12):
                inputs[_BIDDER + unit] = own[unit]
            clean = chance_of_clean_stack(state, ranges, bidder, bid)
            inputs[_BIDDER + 12], inputs[_BIDDER + 13] = odds, odds * clean
            inputs[_BIDDER + 14], inputs[_BIDDER + 15] = clean, odds * clean * own[4]
        seat = tally.next_seat(state.standing.discs, seat)


@portable
def _describe_table(
    state: Position, ranges: NDArray[np.float64], inputs: NDArray[np.float32]
) -> None:
    bid, on_table = state.auction.bid, tally.total(state.stacks)
    players = tally.occupied(state.standing.discs)
    inputs[5 if skull.must_turn_own(state) else state.phase] = 1
    inputs[6 + clipped(players, 2, 5)] = 1
    inputs[10], inputs[11] = bid / 4, on_table / 6
    if state.phase >= skull.TURNING:
        inputs[12 + clipped(bid - tally.total(state.turned), 1, 4)] = 1
    if state.phase in (skull.OPENING, skull.BIDDING):
        inputs[16 + clipped(on_table - bid, 1, 5)] = 1
        inputs[21 + clipped(bid + 1 - tally.count(state.stacks, state.seat), -1, 5)] = 1
        inputs[28 + clipped(players - tally.occupied(state.auction.passed), 2, 6)] = 1
        for rise in range(1, MOST_RAISE + 1):
            inputs[32 + rise] = odds_of_making(state, ranges, state.seat, bid + rise)[0]
        inputs[37] = odds_of_making(state, ranges, state.seat, on_table)[0]
    if bid:
        inputs[38 + clipped(bid - tally.count(state.stacks, state.auction.bidder), -1, 4)] = 1
    inputs[44 + min(tally.total(state.standing.scores), 3)] = 1


@portable
def _describe_seat(
    state: Position,
    ranges: NDArray[np.float64],
    seat: int,
    safest: float,
    inputs: NDArray[np.float32],
) -> None:
    bid, left = state.auction.bid, tally.count(state.stacks - state.turned, seat)
    inputs[tally.count(state.standing.discs, seat) - 1] = 1
    inputs[4] = tally.count(state.standing.scores, seat) == state.standing.wins - 1
    for secret in range(skull.SECRETS):
        inputs[5 + by_depth(state, seat, secret)] = 2 * ranges[seat, secret]
    inputs[11] = tally.count(state.turned, seat)
    for height in range(left):
        inputs[12 + height] = 1
    has_passed = tally.count(state.auction.passed, seat)
    inputs[16] = state.phase <= skull.BIDDING and not has_passed
    inputs[17] = seat == state.auction.bidder  # the starter, until somebody bids
    if left:
        inputs[18] = chance_of_flower(ranges, seat, left)
        inputs[19] = min(max(1 + 6 * (inputs[18] - safest), 0), 1)
    if state.phase in (skull.OPENING, skull.BIDDING) and not has_passed:
        inputs[20] = odds_of_making(state, ranges, seat, bid + 1)[0]
    inputs[21] = inputs[4] * inputs[16]
