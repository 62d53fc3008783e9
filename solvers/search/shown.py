"""The discs that each seat has shown in this match, and the ranges that follow from them alone."""

from typing import NamedTuple

from bluffkit.abstractions.skull_features import (
    CERTAIN,
    RangeSummary,
    likely_summary,
    summary_after,
)
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position, Standing
from bluffkit.runtime.portable import Buffer, portable

_POOLING = 0.6  # the weight of what the other rivals have shown
_PRIOR_DISCS, _PRIOR_SKULL, _PRIOR_SKULL_OF_BIDDER = 1.5, 0.5, 0.2
_LEAST = 1e-3  # so that only the rules make a secret impossible


class Shown(NamedTuple):
    """Tallies by seat. The first two are as in `RangeSummary`."""

    doubt: int
    has_bid: int
    turned: int  # in rounds in which it had not bid
    skulls: int  # among those
    turned_of_bidder: int
    skulls_of_bidder: int


@portable
def nothing_shown(standing: Standing, full_hand: int) -> Shown:
    return Shown(likely_summary(standing, full_hand).doubt, 0, 0, 0, 0, 0)


@portable
def shown_after(shown: Shown, before: Position, after: Position) -> Shown:
    summary = summary_after(RangeSummary(shown.doubt, shown.has_bid, 0), before, after)
    turned, bidders = after.turned - before.turned, shown.has_bid | tally.one(after.auction.bidder)
    is_skull = turned != 0 and after.phase in (skull.GIVING_UP, skull.LOSING)
    skulls, of_bidders = is_skull * tally.one(after.seat), 0xFF * bidders
    return Shown(
        summary.doubt,
        summary.has_bid,
        shown.turned + (turned & ~of_bidders),
        shown.skulls + (skulls & ~of_bidders),
        shown.turned_of_bidder + (turned & of_bidders),
        shown.skulls_of_bidder + (skulls & of_bidders),
    )


@portable
def fill_shown_ranges(shown: Shown, state: Position, ranges: Buffer) -> None:
    """As the mover sees them. From the top down, each disc is the skull with the seat's rate."""
    for seat in range(skull.MAX_PLAYERS):
        own, left = ranges[seat], tally.count(state.stacks - state.turned, seat)
        lost = min(max(tally.count(shown.doubt, seat) / CERTAIN, _LEAST), 1 - _LEAST)
        rate = skull_rate(shown, state.seat, seat, tally.count(shown.has_bid, seat) > 0)
        if state.phase == skull.GIVING_UP and seat == state.seat:  # its skull is face up
            left, rate = left + 1, 1.0
        unplaced = 1 - lost
        for height in range(skull.MAX_DISCS, 0, -1):
            own[height] = unplaced * rate * (height <= left)
            unplaced -= own[height]
        has_hand = tally.count(state.standing.discs - state.stacks, seat) > 0
        own[skull.IN_HAND], own[skull.NO_SKULL] = unplaced * has_hand, lost
        for secret in range(skull.SECRETS):
            own[secret] /= 1 - unplaced * (not has_hand)


@portable
def skull_rate(shown: Shown, mover: int, seat: int, as_bidder: bool) -> float:
    turned, skulls, prior = shown.turned, shown.skulls, _PRIOR_SKULL
    if as_bidder:
        turned, skulls = shown.turned_of_bidder, shown.skulls_of_bidder
        prior = _PRIOR_SKULL_OF_BIDDER
    found, tried = _PRIOR_DISCS * prior, _PRIOR_DISCS
    for other in range(skull.MAX_PLAYERS):
        weight = 1.0 if other == seat else _POOLING * (mover not in (seat, other))
        found += weight * tally.count(skulls, other)
        tried += weight * tally.count(turned, other)
    return found / tried
