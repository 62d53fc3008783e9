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
    list_moves,
    new_rollouts,
    roll_out,
)
from bluffkit.solvers.best_response.dice.walk import Aim, Walk, aim_of, new_walk, respond

_WALKING = 1.0  # units of work for the walk, for each rollout
_FIRST_LEAST, _FINER = 1.5, 4.0
_LOYALTY = 0.3  # a move that the policy makes has a start of about one standard error


class Search(NamedTuple):
    walk: Walk
    rollouts: Rollouts
    moves: NDArray[np.int64]  # those still in the running come first
    sums: NDArray[np.float64]  # [move] over its rollouts
    usual: NDArray[np.float64]  # [move] the policy's chance of it


def new_search(rules: DiceRules, policy: DicePolicy) -> Search:
    rivals, (sums, usual) = new_rivals(rules, policy), np.zeros((2, dice.MAX_MOVES))
    walk = new_walk(rivals, np.zeros(1, np.int64))
    return Search(walk, new_rollouts(rivals), np.zeros(dice.MAX_MOVES, np.int64), sums, usual)


@routine
def best_move(
    at: Borrowed[Search], position: Position, memory: Memory, member: int, effort: int, stream: int
) -> int:
    """For the seat to move as this member, with about `effort` rollouts, which must be prepared."""
    search = value_at(at)
    walk, rollouts, own = search.walk, search.rollouts, borrow(search.rollouts)
    for move in range(dice.move_count(position.ladder)):
        search.sums[move] = search.usual[move] = 0.0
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
    running, deals = dice.list_legal(position.ladder, position.bid, moves), 0
    stages = max(math.ceil(math.log2(running)), 1)
    for _ in range(stages):
        more = 1 + effort // (stages * running)
        for place in range(running):
            for deal in range(deals, deals + more):
                value = roll_out(own, position, memory, member, moves[place], mix(stream, deal))
                search.sums[moves[place]] += value
        deals += more
        _rank(search, running, _LOYALTY * (aim.best - aim.worst) * math.sqrt(deals))
        running = (running + 1) // 2
    return float(search.sums[moves[0]] / deals)


@step
def _rank(search: Search, running: int, start: float) -> None:
    """An insertion sort, the best first."""
    moves = search.moves
    for placed in range(1, running):
        move, place = moves[placed], placed
        while place and _merit(search, moves[place - 1], start) < _merit(search, move, start):
            moves[place], place = moves[place - 1], place - 1
        moves[place] = move


@step
def _merit(search: Search, move: int, start: float) -> float:
    return float(search.sums[move] + start * (search.usual[move] > 0))
