"""What a Skull card may ask of a position, and what it may say to do. skull_words.py names them."""

from typing import NamedTuple

from bluffkit.players.cards.following import MAX_OPTIONS, NO_MOVE, RuleRows, clear, follow
from bluffkit.players.skull.bot import (
    CERTAIN,
    Impressions,
    impressions_after,
    impressions_in,
    likely_impressions,
)
from bluffkit.players.skull.policy import FRESH
from bluffkit.policies.policy import NOTHING_PRIVATE, Mix
from bluffkit.policies.skull.policy import SkullPolicy
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import Buffer, implements, portable, shared

# Facts
SKULL_DOWN, SKULL_ON_TOP, HAS_SKULL, DISCS, STACK, POINT, RIVAL_POINTS, BIDDER_POINT = range(8)
NEED, ROOM, WAITING, RISK, BIDDER_NEED, EXTRA, COUNT, SUSPECTS, LEADS = range(8, 17)
DANGER, CHEAPEST, BIDDER_DANGER, SUSPECTED, THREATS, LAST, PLAYERS = range(17, 24)
# Options
LAY_FLOWER, LAY_SKULL, PASS, ONE_MORE, OWN_AND_ONE, OWN_AND_TWO, OWN_AND_SAFE, ALL = range(8)
GIVE_UP_FLOWER, GIVE_UP_SKULL = range(8, 10)
ON_RIGHT, ON_LEFT, RAISER, SUSPECT, POOREST, TALLEST, STAYER, LOWEST_PRICE = range(10, 18)
TWO_MORE = 18
_RAISED, _TALL, _QUIET, _PASSED = 1, 2, 3, 5  # prices: about -3 log(the chance of a flower)


@implements(SkullPolicy)
class SkullCardPolicy(NamedTuple):
    rows: RuleRows
    full_hand: int  # discs

    def first_memory(self, opening: Position) -> Impressions:
        return FRESH

    def remember(self, memory: Impressions, before: Position, after: Position) -> Impressions:
        return impressions_after(memory, before, after)

    def list_moves(
        self, state: Position, memory: Impressions, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        describe(state, memory, holding, mix)
        return follow(self.rows, state.phase, size_of(state), mix), False

    def memory_from(self, fields: Buffer) -> Impressions:
        return impressions_in(fields)

    def describe_memory(self, memory: Impressions, seat: int, inputs: Buffer) -> None:
        doubt = tally.count(memory.doubt, seat)
        inputs[0], inputs[1], inputs[2] = (
            doubt / CERTAIN,
            doubt > 0,
            tally.count(memory.raised, seat),
        )
        inputs[3] = min(max(_count(memory), -8), 8) / 4
        inputs[4] = tally.count(memory.passed_on, seat) / 4

    def likely_memories(self, position: Position) -> list[tuple[Impressions, int]]:
        return [(each, NOTHING_PRIVATE) for each in likely_impressions(position, self.full_hand)]


@portable
def size_of(position: Position) -> int:
    return tally.occupied(position.standing.discs)


@portable
def _count(seen: Impressions) -> int:
    return tally.total(seen.flowers) - tally.total(seen.skulls)


@portable
def _is_suspect(position: Position, seen: Impressions, rival: int) -> bool:
    return tally.count(seen.doubt, rival) > 0 and tally.count(position.standing.discs, rival) <= 2


@portable
def _price(position: Position, seen: Impressions, owner: int) -> int:
    """Of each disc in a stack, by what everyone has seen."""
    price = _QUIET
    if tally.count(seen.raised, owner):
        price = _RAISED
    elif tally.count(position.stacks, owner) > 1:
        price = _TALL
    elif tally.count(position.auction.passed, owner):
        price = _PASSED
    if _is_suspect(position, seen, owner):
        return (price - 1) * (tally.count(position.standing.discs, owner) > 1)
    return price


@portable
def _prices(position: Position, seen: Impressions) -> int:
    """A tally of the discs on the table, by price."""
    prices = 0
    for owner in range(skull.MAX_PLAYERS):
        prices += _stack_by_price(position, seen, owner)
    return prices


@portable
def _stack_by_price(position: Position, seen: Impressions, owner: int) -> int:
    return tally.count(position.stacks, owner) * tally.one(_price(position, seen, owner))


@portable
def _danger(prices: int, need: int) -> int:
    """The sum of the cheapest."""
    danger = 0
    for price in range(_PASSED + 1):
        taken = max(min(need, tally.count(prices, price)), 0)
        danger, need = danger + taken * price, need - taken
    return danger


@shared
def describe(position: Position, seen: Impressions, secret: int, mix: Mix) -> None:
    clear(mix)
    (facts, moves), (standing, phase, seat, stacks, auction, _) = mix.scratch, position
    stack, on_table, bid = tally.count(stacks, seat), tally.total(stacks), auction.bid
    safe = 0  # discs
    for rival in range(skull.MAX_PLAYERS):
        if rival != seat and tally.count(standing.discs, rival):
            facts[RIVAL_POINTS] += tally.count(standing.scores, rival) == standing.wins - 1
            facts[SUSPECTS] += _is_suspect(position, seen, rival)
            is_waiting = rival != auction.bidder and not tally.count(auction.passed, rival)
            facts[WAITING] += is_waiting
            facts[THREATS] += (
                is_waiting and tally.count(standing.scores, rival) == standing.wins - 1
            )
            if tally.count(seen.raised, rival) or _is_suspect(position, seen, rival):
                safe += tally.count(stacks, rival)
    facts[SKULL_DOWN] = skull.IN_HAND < secret < skull.NO_SKULL
    facts[SKULL_ON_TOP], facts[HAS_SKULL] = 0 < secret == stack, secret != skull.NO_SKULL
    facts[DISCS], facts[STACK] = tally.count(standing.discs, seat), stack
    facts[POINT] = tally.count(standing.scores, seat) == standing.wins - 1
    facts[BIDDER_POINT] = tally.count(standing.scores, auction.bidder) == standing.wins - 1
    facts[NEED], facts[RISK] = bid + 1 - stack, bid + 1 - stack - safe
    facts[BIDDER_NEED] = bid - tally.count(stacks, auction.bidder)
    facts[ROOM], facts[EXTRA] = on_table - bid, on_table - tally.occupied(stacks)
    facts[COUNT], facts[LEADS] = _count(seen), seat == standing.starter
    facts[LAST] = tally.next_seat(standing.discs, seat) == standing.starter
    facts[SUSPECTED], facts[PLAYERS] = _is_suspect(position, seen, seat), size_of(position)
    if phase in (skull.OPENING, skull.BIDDING):
        _describe_dangers(position, seen, facts)

    moves[LAY_FLOWER], moves[LAY_SKULL], moves[PASS] = skull.LAY_FLOWER, skull.LAY_SKULL, skull.PASS
    moves[GIVE_UP_FLOWER], moves[GIVE_UP_SKULL] = skull.GIVE_UP_FLOWER, skull.GIVE_UP_SKULL
    if phase in (skull.OPENING, skull.BIDDING):
        moves[ONE_MORE], moves[ALL] = skull.BID + bid + 1, skull.BID + on_table
        moves[OWN_AND_ONE], moves[OWN_AND_TWO] = skull.BID + stack + 1, skull.BID + stack + 2
        moves[OWN_AND_SAFE] = skull.BID + stack + safe
        moves[TWO_MORE] = skull.BID + bid + 2
    if phase == skull.TURNING:
        _pick_stacks(position, seen, moves)
    legal = skull.legal_actions(position, secret)
    for option in range(MAX_OPTIONS):
        if moves[option] != NO_MOVE and not legal >> moves[option] & 1:
            moves[option] = NO_MOVE


@portable
def _describe_dangers(position: Position, seen: Impressions, facts: Buffer) -> None:
    prices = _prices(position, seen)
    rivals = prices - _stack_by_price(position, seen, position.seat)
    facts[DANGER], facts[CHEAPEST] = _danger(rivals, facts[NEED]), _danger(rivals, 1)
    others = prices - _stack_by_price(position, seen, position.auction.bidder)
    facts[BIDDER_DANGER] = _danger(others, facts[BIDDER_NEED])


@portable
def _pick_stacks(position: Position, seen: Impressions, moves: Buffer) -> None:
    """Play goes to the left, so the last of equals is the nearest on the right."""
    fewest, tallest, highest, lowest = skull.MAX_DISCS - 1, 2, 0, _PASSED
    for distance in range(1, skull.MAX_PLAYERS):
        owner = (position.seat + distance) % skull.MAX_PLAYERS
        left, turn = tally.count(position.stacks - position.turned, owner), skull.TURN + owner
        if left == 0:
            continue
        moves[ON_RIGHT] = turn
        if moves[ON_LEFT] == NO_MOVE:
            moves[ON_LEFT] = turn
        if tally.count(seen.raised, owner):
            moves[RAISER] = turn
        if _is_suspect(position, seen, owner):
            moves[SUSPECT] = turn
        if tally.count(position.standing.discs, owner) <= fewest:
            moves[POOREST], fewest = turn, tally.count(position.standing.discs, owner)
        if left >= tallest:
            moves[TALLEST], tallest = turn, left
        if _price(position, seen, owner) <= lowest:
            moves[LOWEST_PRICE], lowest = turn, _price(position, seen, owner)
        passed_on = tally.count(seen.passed_on, owner) or position.auction.bid
        if passed_on >= highest:
            moves[STAYER], highest = turn, passed_on
