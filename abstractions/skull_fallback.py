"""The fixed rule by which a Skull table plays where it has no row. docs/formats.md states it."""

from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import portable, shared


@shared
def fallback_action(position: Position, secret: int) -> int:
    """Of the scores, it heeds only whether a rival is one short of winning."""
    discs = tally.count(position.standing.discs, position.seat)
    if position.phase == skull.GIVING_UP:  # the skull alone can never score
        return skull.GIVE_UP_FLOWER if discs > 2 else skull.GIVE_UP_SKULL
    if position.phase == skull.TURNING:
        return skull.TURN + _poorest_with_a_stack(position)
    has_flower = skull.flowers_in_hand(position, position.seat, secret) > 0
    if position.phase == skull.LAYING:
        return skull.LAY_FLOWER if has_flower else skull.LAY_SKULL
    safe, bid = skull.sure_flowers(position, secret), position.auction.bid
    is_clean = safe == tally.count(position.stacks, position.seat)
    if is_clean and _can_be_outbid_for_the_match(position):
        return skull.BID + tally.total(position.stacks)
    if safe > bid:
        return skull.BID + safe
    if position.phase == skull.OPENING:
        return skull.LAY_FLOWER if has_flower else skull.BID + 1
    if (is_clean or discs > 1) and _passing_may_lose_the_match(position, safe):
        return skull.BID + bid + 1
    return skull.PASS


@portable
def is_at_match_point(standing: skull.Standing, seat: int) -> bool:
    return tally.count(standing.scores, seat) == standing.wins - 1


@portable
def _poorest_with_a_stack(position: Position) -> int:
    """Whoever has lost the most discs is the likeliest to have lost the skull."""
    left, discs, poorest = position.stacks - position.turned, position.standing.discs, position.seat
    for distance in range(0 if skull.must_turn_own(position) else skull.MAX_PLAYERS):
        seat = (position.seat + distance) % skull.MAX_PLAYERS
        is_poorer = tally.count(discs, seat) < tally.count(discs, poorest)
        if tally.count(left, seat) and (poorest == position.seat or is_poorer):
            poorest = seat
    return poorest


@portable
def _can_be_outbid_for_the_match(position: Position) -> bool:
    """Heads-up, unless the rival has laid so much that its skull is likely to be there."""
    standing = position.standing
    rival = tally.next_seat(standing.discs, position.seat)
    may_be_clean = tally.count(position.stacks, rival) < max(tally.count(standing.discs, rival), 2)
    is_duel = tally.occupied(standing.discs) == 2
    return is_duel and may_be_clean and is_at_match_point(standing, rival)


@portable
def _passing_may_lose_the_match(position: Position, safe: int) -> bool:
    """Nobody else is left to outbid one who needs only its own discs and the mover's flowers."""
    bid, bidder, _, passed = position.auction
    is_last = tally.occupied(position.standing.discs) - tally.total(passed) == 2
    is_easy = bid <= tally.count(position.stacks, bidder) + safe
    return is_last and is_easy and is_at_match_point(position.standing, bidder)
