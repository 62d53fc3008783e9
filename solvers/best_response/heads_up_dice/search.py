"""The best response to a known player in one round, over every raise in the real game.

Three things make 2^60 lines tractable. A raise is dropped once it cannot beat what every hand
already has. Off its tree a table challenges all that it cannot prove, which bounds those raises
without asking it. A bot meets the same position with the same beliefs often, so those are kept.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import Payoffs, fill_by_count
from bluffkit.policies.policy import Memory
from bluffkit.rules import dice, tally
from bluffkit.rules.dice.hands import all_hands
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.random import mix
from bluffkit.solvers.best_response.range_stack import (
    Group,
    RangeStack,
    fill_tails,
    group_that,
    mass_of,
    part,
    remember,
)

NO_LIMIT = 1 << 20
POSITIONS, CUT_SHORT, REMEMBERED = range(3)  # what a search counts
_TIE = 1 + 1e-14


class Aim(NamedTuple):
    payoffs: Payoffs  # the responder's
    hopeful: bool  # whether a line that is cut short counts as a success
    budget: int  # positions, after which every line is cut short


class Search(NamedTuple):
    stack: RangeStack
    aim: Aim
    # Whether a raise off a table's tree earns at most what it would if it were always challenged,
    # and then the less, the more it is for. Against a poor table it can pay to lose a round.
    is_bounded: bool
    matches: NDArray[np.int64]  # [whether a face is wild, face, hand] of the responder
    by_count: NDArray[np.float64]
    best: NDArray[np.float64]  # [depth, hand] its payoff times the opposing mass
    choice: NDArray[np.uint8]  # [depth, hand]
    line: NDArray[np.float64]  # [depth, hand] the same for the raise being tried
    tails: NDArray[np.float64]  # [depth, face, dice that count]
    counts: NDArray[np.int64]
    memo_key: NDArray[np.int64]  # [bucket]
    memo_row: NDArray[np.int32]  # [bucket]
    memo_best: NDArray[np.float64]  # [row, hand] for a unit of mass
    memo_choice: NDArray[np.uint8]  # [row, hand]


def new_search(
    stack: RangeStack, start: dice.Position, aim: Aim, hand: int | None = None
) -> Search:
    """For all of the responder's hands, or for the one with this index."""
    held, wilds = tally.count(start.dice, 1 - stack.seat), (dice.NO_WILD, start.ladder.wild)
    matches = np.array([all_hands(dice.with_wild(start.ladder, w), held).matches for w in wilds])
    matches = matches if hand is None else matches[..., hand : hand + 1].copy()
    shape = dice.move_count(start.ladder) + 1, matches.shape[-1]
    rows = 0 if stack.policy.has_tree() else aim.budget
    return Search(
        stack,
        aim,
        bool(np.all(np.diff(aim.payoffs[0, 0]) >= 0)),
        matches,
        np.zeros(dice.MAX_DICE + 1),
        np.zeros(shape),
        np.zeros(shape, np.uint8),
        np.zeros(shape),
        np.zeros((shape[0], start.ladder.sides + 1, len(stack.tails))),
        np.zeros(3, np.int64),
        np.zeros(2 * rows + 1, np.int64),
        np.zeros(2 * rows + 1, np.int32),
        np.zeros((rows, shape[1])),
        np.zeros((rows, shape[1]), np.uint8),
    )


@kernel
def respond(
    search: Search,
    position: dice.Position,
    memory: Memory,
    group: Group,
    depth: int,
    top: int,
    raises: int,
) -> int:
    """Fill `best` and `choice` at this depth, for a responder who may raise `raises` more times."""
    stack, ladder = search.stack, position.ladder
    mass = mass_of(stack, group)
    key = _key(stack, position, memory, group, mass, raises)
    if _recall_best(search, key, mass, depth):
        return 0
    search.counts[POSITIONS] += 1
    _start_with_calls(search, position, group, depth)

    line, bids = search.line[depth], dice.bid_count(ladder)
    if dice.can_raise(ladder, position.bid) and (raises == 0 or _is_spent(search, position)):
        _cut_short(search, mass, depth)
        return 0
    # A table's own tree comes first: the values found there rule out most other raises.
    for off_tree in (False, True):
        for bid in range(bids - 1, position.bid, -1):
            if not dice.is_legal(ladder, position.bid, bid):
                continue
            reply_memory = remember(stack, memory, position, bid)
            if off_tree != _is_off_tree(search, reply_memory):
                continue
            if stack.policy.is_passed(reply_memory, bid):  # the pass itself earns the same
                continue
            if off_tree and not _might_pay(search, position, memory, bid, depth):
                continue
            replying = dice.after_bid(position, bid)
            reply_top = part(stack, group, replying, reply_memory, depth, top)
            undecided = mass - answer_calls(search, replying, depth, line)
            for reply in range(bid + 1, bids):
                raisers = group_that(stack, depth, reply)
                if raisers.first == raisers.end:
                    continue
                if not _improves(line, undecided, search.best[depth]):
                    break
                respond(
                    search,
                    dice.after_bid(replying, reply),
                    remember(stack, reply_memory, replying, reply),
                    raisers,
                    depth + 1,
                    reply_top,
                    raises if raises == NO_LIMIT else raises - 1,
                )
                undecided -= mass_of(stack, raisers)
                for hand in range(len(line)):
                    line[hand] += search.best[depth + 1, hand]
            _keep_better(search, bid, depth)
    _remember_best(search, key, mass, depth)
    return 0


@step
def _start_with_calls(search: Search, position: dice.Position, group: Group, depth: int) -> None:
    best, line, ladder = search.best[depth], search.line[depth], position.ladder
    for hand in range(len(best)):
        best[hand] = -1.0 * (position.bid == dice.NO_BID)
        search.choice[depth, hand] = dice.challenge(ladder)
    if position.bid != dice.NO_BID:
        add_showdown(search, group, position, search.aim.payoffs[1, 0], best)
    if position.bid != dice.NO_BID and ladder.calls == dice.CALLS:
        _clear(line)
        add_showdown(search, group, position, search.aim.payoffs[1, 1], line)
        _keep_better(search, dice.exact(ladder), depth)
    if search.stack.policy.has_tree():
        for face in range(1, ladder.sides + 1):
            fill_tails(search.stack, group, ladder, face, search.tails[depth, face])


@step
def _clear(values: NDArray[np.float64]) -> None:
    for hand in range(len(values)):
        values[hand] = 0.0


@kernel
def answer_calls(
    search: Search, position: dice.Position, depth: int, out: NDArray[np.float64]
) -> float:
    """What each hand gets from the opponent's calls, which have parted. Returns their mass."""
    mass = 0.0
    _clear(out)
    for call in range(position.ladder.calls):
        callers = group_that(search.stack, depth, dice.challenge(position.ladder) + call)
        if callers.first < callers.end:
            add_showdown(search, callers, position, search.aim.payoffs[0, call], out)
            mass += mass_of(search.stack, callers)
    return mass


@step
def add_showdown(
    search: Search,
    group: Group,
    position: dice.Position,
    payoffs: NDArray[np.float64],
    out: NDArray[np.float64],
) -> None:
    ladder, tails, by_count = position.ladder, search.stack.tails, search.by_count
    quantity, face = dice.quantity_of(ladder, position.bid), dice.face_of(ladder, position.bid)
    fill_tails(search.stack, group, ladder, face, tails)
    fill_by_count(payoffs, tails, quantity, by_count)
    for hand, count in enumerate(search.matches[min(ladder.wild, 1), face]):
        out[hand] += by_count[count]


@step
def _is_spent(search: Search, position: dice.Position) -> bool:
    return bool(search.counts[POSITIONS] > search.aim.budget) and position.bid != dice.NO_BID


@step
def _cut_short(search: Search, mass: float, depth: int) -> None:
    search.counts[CUT_SHORT] += 1
    if search.aim.hopeful:
        for hand in range(search.best.shape[1]):
            search.best[depth, hand] = mass


@step
def _is_off_tree(search: Search, memory: Memory) -> bool:
    policy = search.stack.policy
    return policy.has_tree() and not policy.is_on_tree(memory) and search.is_bounded


@step
def _might_pay(
    search: Search, position: dice.Position, memory: Memory, bid: int, depth: int
) -> bool:
    """For a raise off a table's tree."""
    ladder = position.ladder
    quantity, face = dice.quantity_of(ladder, bid), dice.face_of(ladder, bid)
    tails = search.tails[depth, face]
    if quantity > dice.least_quantity(ladder, position.bid, face) and tails[quantity - 1] == 0:
        one_fewer = remember(
            search.stack, memory, position, dice.bid_of(ladder, quantity - 1, face)
        )
        if not search.stack.policy.is_on_tree(one_fewer):
            return False  # that one is always challenged too, and holds more often
    fill_by_count(search.aim.payoffs[0, 0], tails, quantity, search.by_count)
    for hand, count in enumerate(search.matches[min(ladder.wild, 1), face]):
        if search.by_count[count] > _TIE * search.best[depth, hand]:
            return True
    return False


@step
def _improves(line: NDArray[np.float64], undecided: float, best: NDArray[np.float64]) -> bool:
    improves = False
    for hand in range(len(line)):
        improves |= line[hand] + undecided > _TIE * best[hand]
    return improves


@step
def _keep_better(search: Search, bid: int, depth: int) -> None:
    line, best, choice = search.line[depth], search.best[depth], search.choice[depth]
    for hand in range(len(line)):
        if line[hand] > _TIE * best[hand]:
            best[hand], choice[hand] = line[hand], bid


@step
def _key(
    stack: RangeStack,
    position: dice.Position,
    memory: Memory,
    group: Group,
    mass: float,
    raises: int,
) -> int:
    """A 64-bit hash of all that a position's best response depends on; 0 for a table."""
    if stack.policy.has_tree():
        return 0
    first, second, third = stack.policy.memory_key(memory, stack.seat)
    key = mix(mix(mix(mix(mix(position.ladder.wild, position.bid), raises), first), second), third)
    for place in range(group.first, group.end):
        key = mix(key, stack.member[place] + (int(stack.mass[place] / mass * 2.0**44 + 0.37) << 16))
    return key | 1


@step
def _bucket(search: Search, key: int) -> int:
    bucket = key % len(search.memo_key)
    while search.memo_key[bucket] not in (0, key):
        bucket = (bucket + 1) % len(search.memo_key)
    return bucket


@step
def _recall_best(search: Search, key: int, mass: float, depth: int) -> bool:
    bucket = _bucket(search, key)
    if search.memo_key[bucket] == 0:
        return False
    row = search.memo_row[bucket]
    for hand in range(search.best.shape[1]):
        search.best[depth, hand] = mass * search.memo_best[row, hand]
        search.choice[depth, hand] = search.memo_choice[row, hand]
    return True


@step
def _remember_best(search: Search, key: int, mass: float, depth: int) -> None:
    row = search.counts[REMEMBERED]
    if row < len(search.memo_best):
        search.counts[REMEMBERED] += 1
        bucket = _bucket(search, key)
        search.memo_key[bucket], search.memo_row[bucket] = key, row
        for hand in range(search.best.shape[1]):
            search.memo_best[row, hand] = search.best[depth, hand] / mass
            search.memo_choice[row, hand] = search.choice[depth, hand]


def respond_from(
    search: Search, position: dice.Position, memory: Memory, everyone: Group, raises: int
) -> NDArray[np.float64]:
    """Each hand's payoff times the opposing mass, whoever is to move."""
    stack, ladder = search.stack, position.ladder
    if position.seat != stack.seat:
        respond(search, position, memory, everyone, 0, everyone.end, raises)
        return np.array(search.best[0])
    top = part(stack, everyone, position, memory, 0, everyone.end)
    chances = np.zeros(search.best.shape[1])
    if position.bid != dice.NO_BID:
        answer_calls(search, position, 0, chances)
    for bid in range(position.bid + 1, dice.bid_count(ladder)):
        bidders = group_that(stack, 0, bid)
        if bidders.first < bidders.end:
            following, after = dice.after_bid(position, bid), remember(stack, memory, position, bid)
            respond(search, following, after, bidders, 1, top, raises)
            chances += search.best[1]
    return chances
