"""What the ranges say about turning discs. `ranges` is [seat][secret], and need not sum to 1."""

from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import Buffer, portable

MOST_RAISE = 4  # beyond it, the only bid that is weighed is everything on the table


@portable
def weighed_actions(position: Position, legal: int) -> int:
    """Those of the legal actions that are abstract actions too, a bit each."""
    everything = 1 << skull.BID + tally.total(position.stacks)
    return legal & ((2 << skull.BID + position.auction.bid + MOST_RAISE) - 1 | everything)


@portable
def bidders_after(has_bid: int, before: Position, after: Position) -> int:
    """A tally of the seats that have bid in this round."""
    if after.phase >= skull.SUCCEEDED:
        return 0
    return has_bid | (after.auction.bid > before.auction.bid) * tally.one(before.seat)


@portable
def chance_of_flower(ranges: Buffer, seat: int, height: int) -> float:
    """At this height in the seat's stack, given flowers above it."""
    own = ranges[seat]
    elsewhere = own[skull.IN_HAND] + own[skull.NO_SKULL]
    for below in range(1, height):
        elsewhere += own[below]
    return float(elsewhere / (elsewhere + own[height])) if elsewhere > 0 else 0.0


@portable
def chance_of_clean_stack(position: Position, ranges: Buffer, seat: int, bid: int) -> float:
    """That the seat would turn no skull of its own."""
    stack, chance = tally.count(position.stacks, seat), 1.0
    for height in range(max(stack - bid, 0) + 1, stack + 1):
        chance *= chance_of_flower(ranges, seat, height)
    return chance


@portable
def safest_stack(left: int, ranges: Buffer, challenger: int) -> tuple[int, float]:
    """Of the others' in the tally `left`, the first among equals, and its chance of a flower."""
    safest, best = challenger, -1.0
    for distance in range(1, skull.MAX_PLAYERS):
        seat = (challenger + distance) % skull.MAX_PLAYERS
        height = tally.count(left, seat)
        if height:
            chance = chance_of_flower(ranges, seat, height)
            if chance > best:
                safest, best = seat, chance
    return safest, best


@portable
def odds_of_making(position: Position, ranges: Buffer, seat: int, bid: int) -> tuple[float, int]:
    """The seat's chance of turning the others' discs that this bid needs, the safest first.

    Also returns a tally of those discs.
    """
    left = face_down = position.stacks - position.turned
    needed, odds = bid - tally.total(position.turned) - tally.count(left, seat), 1.0
    if bid > tally.total(position.stacks):
        return 0.0, 0
    for _ in range(needed):
        owner, chance = safest_stack(left, ranges, seat)
        left, odds = left - tally.one(owner), odds * chance
    return odds, face_down - left
