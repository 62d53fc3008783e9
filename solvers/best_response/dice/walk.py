"""The best response in one round, for a vector of hands, over every legal move.

A line that the rivals seldom reach is cut short. The attacker then challenges, which gives a value
that it can really get, or else it is granted the best ending, which gives an upper bound.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.policy import Memory
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.solvers.best_response.dice.rivals import (
    Rivals,
    add_seat,
    bottom,
    clear_spread,
    deal,
    group_of,
    set_group,
    worth_of_call,
)
from bluffkit.solvers.best_response.range_stack import group_that, mass_of, part, remember

_TIE = 1e-12
_DEARER = 2.0  # with each raise; without this, no line against a pure strategy would be rare
_NEGLIGIBLE = 0.03  # of the least reach, below which even the rivals' moves are not followed
_OVERHEAD = 8  # of a position, in units of work


class Walk(NamedTuple):
    rivals: Rivals
    hands: NDArray[np.int64]  # [hand] the attacker's, as tallies
    values: NDArray[np.float64]  # [depth, hand] times the rivals' reach
    floors: NDArray[np.float64]  # [depth, hand] a value that is no higher does not matter
    choice: NDArray[np.int64]  # [hand] at depth 0
    cuts: NDArray[np.int64]  # [1] lines that were cut short
    spread: NDArray[np.float64]  # scratch, as is the next
    by_count: NDArray[np.float64]


class Aim(NamedTuple):
    attacker: int
    is_hopeful: bool  # whether a line that is cut short is worth the best ending
    last_work: int  # past which every line is cut short
    worst: float  # of the endings
    best: float


class _Line(NamedTuple):
    reach: float
    least: float  # reach that is still followed
    depth: int
    top: int  # of the stack


def new_walk(rivals: Rivals, hands: NDArray[np.int64]) -> Walk:
    values, floors = np.zeros((2, len(rivals.stack.parting) + 1, len(hands)))
    spread, by_count = np.zeros(dice.MAX_TABLE + 1), np.zeros(dice.MAX_DICE + 1)
    choice, cuts = np.zeros(len(hands), np.int64), np.zeros(1, np.int64)
    return Walk(rivals, hands, values, floors, choice, cuts, spread, by_count)


@step
def aim_of(rivals: Rivals, position: Position, attacker: int, is_hopeful: bool, budget: int) -> Aim:
    worst, best = math.inf, -math.inf
    for ending in range(showdowns.ending_count(position.ladder)):
        if showdowns.can_end_so(position, ending):
            worst, best = min(worst, rivals.worth[ending]), max(best, rivals.worth[ending])
    return Aim(attacker, is_hopeful, rivals.work[0] + budget, worst, best)


@kernel
def walk_round(
    walk: Walk, opening: Position, attacker: int, is_hopeful: bool, least: float, budget: int
) -> bool:
    """From the deal. As `respond`."""
    deal(walk.rivals, opening)
    aim = aim_of(walk.rivals, opening, attacker, is_hopeful, budget)
    return respond(
        borrow(walk), aim, opening, walk.rivals.stack.policy.first_memory(opening), least
    )


@step
def respond(at: Borrowed[Walk], aim: Aim, position: Position, memory: Memory, least: float) -> bool:
    """Leave each hand's value at depth 0. Returns whether more work might change one."""
    walk = value_at(at)
    walk.cuts[0] = 0
    for hand in range(len(walk.hands)):
        walk.floors[0, hand] = -math.inf
    _walk(at, aim, position, memory, _Line(1.0, least, as_index(0), bottom(walk.rivals)))
    return bool(walk.cuts[0] > 0)


@routine
def _walk(at: Borrowed[Walk], aim: Aim, position: Position, memory: Memory, line: _Line) -> int:
    walk, (reach, least, depth, top) = value_at(at), line
    rivals, ladder, seat = walk.rivals, position.ladder, position.seat
    stack, values, below = rivals.stack, walk.values[depth], walk.values[depth + 1]
    floors, floors_below = walk.floors[depth], walk.floors[depth + 1]
    is_own, group = seat == aim.attacker, group_of(rivals, seat)
    rivals.work[0] += _OVERHEAD
    if _is_cut_short(at, aim, position, line):
        return 0
    undecided, scale = 0.0, 0.0  # of a rival's reach
    if not is_own:
        rivals.work[0] += group.end - group.first
        top = part(stack, group, position, memory, depth, top)
        undecided, scale = reach, reach / mass_of(stack, group)
    # The calls and the high bids are soon settled, and what they are worth rules out other lines.
    for move in range(dice.move_count(ladder) - 1, position.bid, -1):
        if is_own:
            if not dice.is_legal(ladder, position.bid, move):
                continue
            if not _may_exceed(values, floors, reach * aim.best):
                break
            following = _Line(reach, least * _DEARER, depth + 1, top)
            for hand in range(len(values)):
                floors_below[hand] = max(floors[hand], values[hand])
        else:
            movers = group_that(stack, depth, move)
            if movers.first == movers.end:
                continue
            if not _may_reach(values, floors, undecided * aim.best):
                break
            set_group(rivals, seat, movers)
            following = _Line(scale * mass_of(stack, movers), least, depth + 1, top)
            undecided -= following.reach
            for hand in range(len(values)):
                floors_below[hand] = floors[hand] - values[hand] - undecided * aim.best
        if dice.is_bid(ladder, move):
            after = remember(stack, memory, position, move)
            _walk(at, aim, dice.after_bid(position, move), after, following)
        else:
            _settle(at, aim.attacker, position, move, following.reach, below)
        for hand in range(len(values)):
            if not is_own:
                values[hand] += below[hand]
            elif below[hand] > values[hand] + _TIE:
                values[hand] = below[hand]
                walk.choice[hand] = move if depth == 0 else walk.choice[hand]
    set_group(rivals, seat, group)
    for hand in range(len(values)):
        values[hand] += undecided * aim.best  # which is still no higher than the floor
    return 0


@step
def _is_cut_short(at: Borrowed[Walk], aim: Aim, position: Position, line: _Line) -> bool:
    """If so, fill in the values. If not, start them off."""
    walk, ladder, is_own = value_at(at), position.ladder, position.seat == aim.attacker
    rivals, values = walk.rivals, walk.values[line.depth]
    is_full = line.top + rivals.width * dice.move_count(ladder) > len(rivals.stack.member)
    is_rare = line.reach < line.least * (1.0 if is_own else _NEGLIGIBLE)
    is_cut = is_rare or is_full or rivals.work[0] > aim.last_work
    if not is_cut or line.depth == 0 or not (is_full or dice.can_raise(ladder, position.bid)):
        for hand in range(len(values)):
            values[hand] = -1.0 if is_own else 0.0
        return False
    walk.cuts[0] += 1
    if is_own and not aim.is_hopeful:
        _settle(at, aim.attacker, position, dice.challenge(ladder), line.reach, values)
    else:
        for hand in range(len(values)):
            values[hand] = line.reach * (aim.best if aim.is_hopeful else aim.worst)
    return True


@step
def _may_exceed(values: NDArray[np.float64], floors: NDArray[np.float64], most: float) -> bool:
    may = False
    for hand in range(len(values)):
        may |= most > max(values[hand], floors[hand]) + _TIE
    return may


@step
def _may_reach(values: NDArray[np.float64], floors: NDArray[np.float64], more: float) -> bool:
    may = False
    for hand in range(len(values)):
        may |= values[hand] + more > floors[hand]
    return may


@routine
def _settle(
    at: Borrowed[Walk],
    attacker: int,
    position: Position,
    call: int,
    reach: float,
    values: NDArray[np.float64],
) -> None:
    walk, ladder = value_at(at), position.ladder
    face, seat, so_far = dice.face_of(ladder, position.bid), attacker, as_index(0)
    clear_spread(walk.spread)
    for _ in range(tally.occupied(position.dice) - 1):
        seat = tally.next_seat(position.dice, seat)
        held = tally.count(position.dice, seat)
        add_seat(walk.rivals, ladder, seat, held, face, walk.spread, so_far)
        so_far += held
    for count in range(tally.count(position.dice, attacker) + 1):
        walk.by_count[count] = worth_of_call(walk.rivals, position, call, count, walk.spread)
    for hand in range(len(values)):
        values[hand] = reach * walk.by_count[dice.matches(ladder, walk.hands[hand], face)]
