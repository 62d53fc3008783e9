"""What the branches of a Skull tree can ask about.

A rival is *waiting* until it has laid its first disc, and after that until it passes. A *threat* is
one who is waiting, at match point. The numbered rivals are in turn, or while turning the safest
first.
Stored tables depend on what each means: add features, change none.
"""

from bluffkit.abstractions.layers import Scratch
from bluffkit.abstractions.skull_features import FIRST_TURN, fill_abstract_actions
from bluffkit.abstractions.skull_odds import (
    chance_of_clean_stack,
    chance_of_flower,
    odds_of_making,
    safest_stack,
)
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import Buffer, portable

LEVELS = 32  # every feature is below this
_RIVAL = ("match_point", "discs", "stack", "holds", "flower")
_RIVALS = 3
FEATURES = (
    *("skull", "phase", "players", "on_table", "bid", "room", "need", "has_bid", "in_hand"),
    *_RIVAL,
    *("waiting", "threats", "leaders", "rival_discs", "rival_skulls", "rival_odds", "threat_odds"),
    *("odds_1", "odds_2", "odds_all", "lead_2", "lead_3"),
    *("bidder_match_point", "bidder_discs", "bidder_need", "bidder_clean", "bidder_odds"),
    *("bidder_makes", "bidder_turns_mine"),
    *(f"{name}_{rank}" for rank in range(1, _RIVALS + 1) for name in _RIVAL),
)
SKULL, PHASE, PLAYERS, ON_TABLE, BID, ROOM, NEED, HAS_BID, IN_HAND, OWN = range(10)
WAITING, THREATS, LEADERS, RIVAL_DISCS, RIVAL_SKULLS, RIVAL_ODDS, THREAT_ODDS = range(14, 21)
ODDS_1, ODDS_2, ODDS_ALL, LEAD_2, LEAD_3, BIDDER = range(21, 27)
_FIRST_RIVAL, _PER_SEAT, _COUNT = FEATURES.index("match_point_1"), len(_RIVAL), len(FEATURES)


@portable
def level(chance: float) -> int:
    return min(int(LEVELS * chance), LEVELS - 1)


@portable
def summarise_ranges(position: Position, has_bid: int, ranges: Buffer, scratch: Scratch) -> None:
    """Fill in every feature but the mover's secret, and the stacks that it can turn."""
    features, seat, bid = scratch.features, position.seat, position.auction.bid
    for feature in range(_COUNT):
        features[feature] = 0
    on_table, own = tally.total(position.stacks), ranges[seat]
    features[PHASE], features[PLAYERS] = position.phase, tally.occupied(position.standing.discs)
    features[ON_TABLE], features[BID], features[ROOM] = on_table, bid, on_table - bid
    features[NEED] = bid + skull.MAX_DISCS - tally.count(position.stacks, seat)
    features[HAS_BID] = tally.count(has_bid, seat)
    features[IN_HAND] = level(own[skull.IN_HAND] / _whole(own))
    _fill_seat(position, ranges, seat, features, OWN)
    _fill_totals(position, ranges, features)
    if position.phase == skull.TURNING:
        features[NEED] = bid - tally.total(position.turned)
        features[ODDS_1] = level(odds_of_making(position, ranges, seat, bid)[0])
        _fill_turns(position, ranges, scratch)
        return
    _fill_neighbours(position, ranges, features)
    if position.phase in (skull.OPENING, skull.BIDDING):
        features[ODDS_1] = level(odds_of_making(position, ranges, seat, bid + 1)[0])
        features[ODDS_2] = level(odds_of_making(position, ranges, seat, bid + 2)[0])
        features[ODDS_ALL] = level(odds_of_making(position, ranges, seat, on_table)[0])
    if position.phase == skull.BIDDING:
        _fill_bidder(position, ranges, features)


@portable
def add_secret(position: Position, secret: int, scratch: Scratch) -> int:
    """Complete a summary. Returns a bit for each abstract action that is legal."""
    is_down = skull.IN_HAND < secret < skull.NO_SKULL
    scratch.features[SKULL] = skull.MAX_DISCS + (secret == skull.NO_SKULL)
    if is_down and position.phase <= skull.BIDDING:
        scratch.features[SKULL] = skull.sure_flowers(position, secret)
    if position.phase == skull.TURNING:
        return (1 << tally.occupied(position.stacks - position.turned)) - 1 << FIRST_TURN
    return fill_abstract_actions(position, secret, scratch.abstract_actions)


@portable
def _whole(weights: Buffer) -> float:
    whole = 0.0
    for secret in range(skull.SECRETS):
        whole += weights[secret]
    return max(whole, 1.0)


@portable
def _holds(ranges: Buffer, seat: int) -> float:
    return float(1 - ranges[seat][skull.NO_SKULL] / _whole(ranges[seat]))


@portable
def _is_at_match_point(position: Position, seat: int) -> bool:
    return tally.count(position.standing.scores, seat) == position.standing.wins - 1


@portable
def _is_waiting(position: Position, seat: int) -> bool:
    if position.phase == skull.LAYING:
        return tally.count(position.stacks, seat) == 0
    return tally.count(position.auction.passed, seat) == 0


@portable
def _fill_seat(position: Position, ranges: Buffer, seat: int, features: Buffer, first: int) -> None:
    left = tally.count(position.stacks - position.turned, seat)
    features[first] = int(_is_at_match_point(position, seat))
    features[first + 1], features[first + 2] = tally.count(position.standing.discs, seat), left
    features[first + 3] = level(_holds(ranges, seat))
    features[first + 4] = level(chance_of_flower(ranges, seat, left)) if left else 0


@portable
def _fill_totals(position: Position, ranges: Buffer, features: Buffer) -> None:
    discs, bid, skulls = position.standing.discs, position.auction.bid + 1, 0.0
    seat = tally.next_seat(discs, position.seat)
    while seat != position.seat:
        is_waiting, is_leader = _is_waiting(position, seat), _is_at_match_point(position, seat)
        features[WAITING] += is_waiting
        features[THREATS] += is_waiting and is_leader
        features[LEADERS] += is_leader
        features[RIVAL_DISCS] += tally.count(discs, seat)
        skulls += _holds(ranges, seat)
        if is_waiting and position.phase in (skull.OPENING, skull.BIDDING):
            clean = chance_of_clean_stack(position, ranges, seat, bid)
            makes = level(clean * odds_of_making(position, ranges, seat, bid)[0])
            features[RIVAL_ODDS] = max(features[RIVAL_ODDS], makes)
            features[THREAT_ODDS] = max(features[THREAT_ODDS], makes * is_leader)
        seat = tally.next_seat(discs, seat)
    features[RIVAL_SKULLS] = level(skulls / (features[PLAYERS] - 1))


@portable
def _fill_neighbours(position: Position, ranges: Buffer, features: Buffer) -> None:
    """The next to move, and then those who have passed."""
    rank, discs = 0, position.standing.discs
    for has_passed in range(2):
        seat = tally.next_seat(discs, position.seat)
        while seat != position.seat and rank < _RIVALS:
            if tally.count(position.auction.passed, seat) == has_passed:
                _fill_seat(position, ranges, seat, features, _FIRST_RIVAL + rank * _PER_SEAT)
                rank += 1
            seat = tally.next_seat(discs, seat)


@portable
def _fill_turns(position: Position, ranges: Buffer, scratch: Scratch) -> None:
    """The stacks that can be turned, the likeliest to be safe first."""
    (features, abstract_actions), left, best = scratch, position.stacks - position.turned, 0.0
    for rank in range(tally.occupied(left)):
        owner, chance = safest_stack(left, ranges, position.seat)
        left, best = tally.with_count(left, owner, 0), max(best, chance)
        abstract_actions[FIRST_TURN + rank] = skull.TURN + owner
        if rank < _RIVALS:
            _fill_seat(position, ranges, owner, features, _FIRST_RIVAL + rank * _PER_SEAT)
        if 0 < rank < _RIVALS:
            features[LEAD_2 + rank - 1] = level(2 * (best - chance))


@portable
def _fill_bidder(position: Position, ranges: Buffer, features: Buffer) -> None:
    bid, bidder = position.auction.bid, position.auction.bidder
    clean = chance_of_clean_stack(position, ranges, bidder, bid)
    odds, to_be_turned = odds_of_making(position, ranges, bidder, bid)
    features[BIDDER] = int(_is_at_match_point(position, bidder))
    features[BIDDER + 1] = tally.count(position.standing.discs, bidder)
    features[BIDDER + 2] = max(bid - tally.count(position.stacks, bidder), 0)
    features[BIDDER + 3], features[BIDDER + 4] = level(clean), level(odds)
    features[BIDDER + 5] = level(clean * odds)
    features[BIDDER + 6] = tally.count(to_be_turned, position.seat)
