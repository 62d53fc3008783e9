"""Every seat's range as whole numbers, so that it can be a policy's memory.

A reader in any language then works out exactly the same beliefs.
"""

import functools
import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bluffkit.abstractions.skull_odds import bidders_after
from bluffkit.policies.ranges import bayes
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.portable import Buffer, portable

_BITS = 10
_MASK = (1 << _BITS) - 1
WHOLE = 1000  # what a range's weights come to, before they are rounded up


class Beliefs(NamedTuple):
    """A range for each seat, with _BITS for each secret."""

    seat_0: int
    seat_1: int
    seat_2: int
    seat_3: int
    seat_4: int
    seat_5: int
    has_bid: int  # a tally by seat, for this round


class Workspace(NamedTuple):
    ranges: Buffer  # [seat][secret]
    likelihood: Buffer  # [secret, action]
    updated: Buffer  # [secret]


def new_workspace(compiled: bool = True) -> Workspace:
    if compiled:
        ranges, updated = np.zeros((skull.MAX_PLAYERS, skull.SECRETS)), np.zeros(skull.SECRETS)
        return Workspace(ranges, np.zeros((skull.SECRETS, skull.MAX_ACTIONS)), updated)
    lists = [[0.0] * skull.SECRETS for _ in range(skull.MAX_PLAYERS)]
    return Workspace(lists, defaultdict(float), [0.0] * skull.SECRETS)


@portable
def beliefs_in(fields: Buffer) -> Beliefs:
    return Beliefs(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6])


@portable
def weight_of(beliefs: Beliefs, seat: int, secret: int) -> int:
    return beliefs[seat] >> _BITS * secret & _MASK


@portable
def chance_of_holding(beliefs: Beliefs, seat: int) -> float:
    """At the start of a round."""
    held = weight_of(beliefs, seat, skull.IN_HAND)
    return held / max(held + weight_of(beliefs, seat, skull.NO_SKULL), 1)


@portable
def holding_of_pair(beliefs: Beliefs, standing: skull.Standing, seat: int) -> tuple[float, float]:
    """For the seat, and the next one that is still in."""
    rival = tally.next_seat(standing.discs, seat)
    return chance_of_holding(beliefs, seat), chance_of_holding(beliefs, rival)


@portable
def unpack(beliefs: Beliefs, ranges: Buffer) -> None:
    for seat in range(skull.MAX_PLAYERS):
        _unpack_seat(beliefs[seat], ranges[seat])


@portable
def _unpack_seat(packed: int, weights: Buffer) -> None:
    for secret in range(skull.SECRETS):
        weights[secret] = packed >> _BITS * secret & _MASK


def ranges_in(beliefs: Beliefs) -> list[list[int]]:
    """`unpack` for Python. They are shared, and so only to be read."""
    return [_range_in(packed) for packed in beliefs[: skull.MAX_PLAYERS]]


@functools.lru_cache(4096)
def _range_in(packed: int) -> list[int]:
    weights = [0] * skull.SECRETS
    _unpack_seat(packed, weights)
    return weights


@portable
def _packed(weights: Buffer) -> int:
    packed = 0
    for secret in range(skull.SECRETS):
        packed |= int(weights[secret]) << _BITS * secret
    return packed


@portable
def pack(ranges: Buffer, has_bid: int) -> Beliefs:
    return Beliefs(
        _packed(ranges[0]),
        _packed(ranges[1]),
        _packed(ranges[2]),
        _packed(ranges[3]),
        _packed(ranges[4]),
        _packed(ranges[5]),
        has_bid,
    )


@portable
def _round_up(weights: Buffer, rounded: Buffer) -> None:
    """Upwards, so that only the rules can make a secret impossible."""
    whole = 0.0
    for secret in range(skull.SECRETS):
        whole += weights[secret]
    for secret in range(skull.SECRETS):
        rounded[secret] = math.ceil(WHOLE * weights[secret] / whole) if whole > 0 else 0


@portable
def first_beliefs(game: PublicSkull, opening: Position, space: Workspace) -> Beliefs:
    for seat in range(skull.MAX_PLAYERS):
        full_hand, own = tally.count(game.start.discs, 0), space.ranges[seat]
        for secret in range(skull.SECRETS):
            own[secret] = 0.0
        own[skull.IN_HAND] = tally.count(opening.standing.discs, seat)
        own[skull.NO_SKULL] = full_hand - own[skull.IN_HAND]
        _round_up(own, own)
    return pack(space.ranges, 0)


@portable
def telling_outcome(before: Position, after: Position) -> int:
    """The outcome of a step outside the turning. Which stack is turned is taken to tell nothing."""
    if before.phase >= skull.GIVING_UP:
        return skull.GIVE_UP_FLOWER
    if after.stacks != before.stacks:
        return skull.LAY_FLOWER
    return skull.PASS if after.auction.bid == before.auction.bid else skull.BID + after.auction.bid


@portable
def is_telling(before: Position) -> bool:
    """Whether the mover's choice changes its range."""
    return before.phase not in (skull.TURNING, skull.LOSING)


@portable
def beliefs_after(
    game: PublicSkull, beliefs: Beliefs, before: Position, after: Position, space: Workspace
) -> Beliefs:
    """For a telling choice, the workspace must have the likelihood of the actions behind it."""
    ranges, likelihood, updated = space
    mover, has_bid = skull.mover(before), bidders_after(beliefs.has_bid, before, after)
    is_alone = after.turned == before.turned and after.phase < skull.SUCCEEDED  # in changing
    for seat in range(mover, mover + 1) if is_alone else range(skull.MAX_PLAYERS):
        _unpack_seat(beliefs[seat], ranges[seat])
    if before.phase != skull.TURNING:
        outcome = telling_outcome(before, after)
        for secret in range(skull.SECRETS if before.phase == skull.LOSING else 0):
            discs, held = tally.count(before.standing.discs, mover), secret != skull.NO_SKULL
            likelihood[secret, skull.GIVE_UP_SKULL] = held
            likelihood[secret, skull.GIVE_UP_FLOWER] = discs - held
        bayes(game, before, outcome, mover, likelihood, ranges[mover], updated)
        _round_up(updated, ranges[mover])
    if is_alone:
        return _with_range(beliefs, mover, _packed(ranges[mover]), has_bid)
    for owner in range(game.seats if after.turned != before.turned else 0):
        # No scaling here, so that discs can be turned one at a time or all at once.
        left = tally.count(after.stacks - after.turned, owner)
        is_shown = after.phase in (skull.GIVING_UP, skull.LOSING) and after.seat == owner
        for secret in range(skull.SECRETS):
            if secret != left + 1 if is_shown else left < secret < skull.NO_SKULL:
                ranges[owner][secret] = 0.0
    for seat in range(game.seats if after.phase >= skull.SUCCEEDED else 0):
        own = ranges[seat]
        for height in range(1, skull.NO_SKULL):
            own[skull.IN_HAND], own[height] = own[skull.IN_HAND] + own[height], 0.0
        _round_up(own, own)
    return pack(ranges, has_bid)


@portable
def _with_range(beliefs: Beliefs, seat: int, packed: int, has_bid: int) -> Beliefs:
    return Beliefs(
        packed if seat == 0 else beliefs[0],
        packed if seat == 1 else beliefs[1],
        packed if seat == 2 else beliefs[2],
        packed if seat == 3 else beliefs[3],
        packed if seat == 4 else beliefs[4],
        packed if seat == 5 else beliefs[5],
        has_bid,
    )


@portable
def describe_beliefs(beliefs: Beliefs, seat: int, inputs: Buffer) -> None:
    for secret in range(skull.SECRETS):
        inputs[secret] = weight_of(beliefs, seat, secret) / WHOLE
    inputs[skull.SECRETS] = tally.count(beliefs.has_bid, seat)
