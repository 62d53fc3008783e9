"""The attacker's move: the better of what a walk can prove and what rollouts suggest."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.policy import Memory
from bluffkit.rules import dice
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import routine, step
from bluffkit.runtime.random import mix
from bluffkit.solvers.best_response.dice.rivals import new_rivals
from bluffkit.solvers.best_response.dice.rollouts import (
    Rollouts,
    chance_that_it_stands,
    gain_of_reply,
    list_moves,
    new_rollouts,
    roll_out,
)
from bluffkit.solvers.best_response.dice.walk import Aim, Walk, aim_of, new_walk, respond

_WALKING = 0.5  # units of work for the walk, for each rollout
_FIRST_LEAST, _FINER = 1.5, 4.0
# In the span of the endings' worth, over the root of the rollouts: the start that the policy's own
# moves have, which is about one standard error, and how far behind a move is given up.
_LOYALTY, _HOPELESS = 0.1, 0.45
_HANDS, _FEWEST_HANDS = 4, 12  # that are asked for a reply; the first for each rollout
_FAR_FETCHED = 0.03  # a jump that stands less often is left to the walk


class Search(NamedTuple):
    walk: Walk
    rollouts: Rollouts
    moves: NDArray[np.int64]  # those still in the running come first
    sums: NDArray[np.float64]  # [move] over its rollouts
    replies: NDArray[np.float64]  # [move] the part that those leave out
    usual: NDArray[np.float64]  # [move] the policy's chance of it


def new_search(rules: DiceRules, policy: DicePolicy) -> Search:
    rivals, by_move = new_rivals(rules, policy), np.zeros((3, dice.MAX_MOVES))
    walk = new_walk(rivals, np.zeros(1, np.int64))
    return Search(walk, new_rollouts(rivals), np.zeros(dice.MAX_MOVES, np.int64), *by_move)


@routine
def best_move(
    at: Borrowed[Search], position: Position, memory: Memory, member: int, effort: int, stream: int
) -> int:
    """For the seat to move as this member, with about `effort` rollouts, which must be prepared."""
    search = value_at(at)
    walk, rollouts, own = search.walk, search.rollouts, borrow(search.rollouts)
    for move in range(dice.move_count(position.ladder)):
        search.sums[move] = search.replies[move] = search.usual[move] = 0.0
    for index in range(list_moves(own, position, memory, member)):
        search.usual[rollouts.mix.moves[index]] = rollouts.mix.chances[index]
    walk.hands[0] = walk.rivals.stack.hand[member]
    aim = aim_of(walk.rivals, position, position.seat, False, int(_WALKING * effort))
    proved, best, least = -math.inf, 0, _FIRST_LEAST
    while walk.rivals.work[0] <= aim.last_work:
        is_cut = respond(borrow(walk), aim, position, memory, least)
        if walk.values[0, 0] > proved:
            proved, best = walk.values[0, 0], walk.choice[0]
        if not is_cut or proved > aim.best - 1e-9:
            return int(best)
        least /= _FINER
    estimate = _race(at, aim, position, memory, member, effort, stream)
    return int(best if proved > estimate else search.moves[0])


@routine
def _race(
    at: Borrowed[Search],
    aim: Aim,
    position: Position,
    memory: Memory,
    member: int,
    effort: int,
    stream: int,
) -> float:
    """Successive halving (Karnin et al. 2013), with the same deals for every move.

    Leaves the winner first, and returns its mean.
    """
    search = value_at(at)
    moves, own = search.moves, borrow(search.rollouts)
    running, deals, asked = _list_runners(search, position, member), 0, 0
    stages, span = max(math.ceil(math.log2(running)), 1), aim.best - aim.worst
    for _ in range(stages):
        more = 1 + effort // (stages * running)
        hands = max(_HANDS * (deals + more), _FEWEST_HANDS)
        for move in moves[:running]:
            is_bid = dice.is_bid(position.ladder, move)
            if is_bid and asked < search.walk.rivals.width:
                search.replies[move] = gain_of_reply(own, position, memory, member, move, hands)
            for deal in range(deals, deals + more):
                key = mix(stream, deal)
                search.sums[move] += roll_out(own, position, memory, member, move, key, not is_bid)
        deals, asked = deals + more, hands
        start, gap = _LOYALTY * span / math.sqrt(deals), _HOPELESS * span / math.sqrt(deals)
        _rank(search, running, deals, start)
        running, least = (running + 1) // 2, _merit(search, moves[0], deals, start) - gap
        while _merit(search, moves[running - 1], deals, start) < least:
            running -= 1
        if running == 1:
            break
    return _merit(search, moves[0], deals, 0.0)


@step
def _list_runners(search: Search, position: Position, member: int) -> int:
    ladder, hand, count = position.ladder, search.walk.rivals.stack.hand[member], 0
    for move in search.moves[: dice.list_legal(ladder, position.bid, search.moves)]:
        is_kept = not dice.is_bid(ladder, move) or search.usual[move] > 0
        if not is_kept:
            least = dice.least_quantity(ladder, position.bid, dice.face_of(ladder, move))
            is_kept = dice.quantity_of(ladder, move) == least
        if is_kept or chance_that_it_stands(search.rollouts, position, hand, move) > _FAR_FETCHED:
            search.moves[count], count = move, count + 1
    return count


@step
def _rank(search: Search, running: int, deals: int, start: float) -> None:
    """An insertion sort, the best first."""
    moves = search.moves
    for placed in range(1, running):
        move, place = moves[placed], placed
        while place and _merit(search, moves[place - 1], deals, start) < _merit(
            search, move, deals, start
        ):
            moves[place], place = moves[place - 1], place - 1
        moves[place] = move


@step
def _merit(search: Search, move: int, deals: int, start: float) -> float:
    return float(
        search.sums[move] / deals + search.replies[move] + start * (search.usual[move] > 0)
    )
