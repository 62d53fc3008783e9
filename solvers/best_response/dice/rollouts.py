"""What a move is worth if everyone, the attacker too, plays the frozen policy after it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.policy import NOTHING_PRIVATE, Memory, Mix, new_mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.runtime.borrow import Borrowed, value_at
from bluffkit.runtime.jit import as_index, routine, step
from bluffkit.runtime.random import draw
from bluffkit.solvers.best_response.dice.rivals import (
    Rivals,
    add_seat,
    clear_spread,
    group_of,
    worth_of_call,
)
from bluffkit.solvers.best_response.range_stack import remember

FOLLOW = -1  # in place of a move: whatever the policy does
_FACES = dice.MAX_SIDES + 1
_ROULETTE = 0.25  # a rollout with less weight goes on only part of the time


class Rollouts(NamedTuple):
    rivals: Rivals
    running: NDArray[np.float64]  # [place] the sum of its group's mass up to there
    # [seat, face, count] of the dice from that seat on, up to whoever moves first in a rollout.
    # The faces come again, for when a wild face has been bid and is wild no more.
    spreads: NDArray[np.float64]
    members: NDArray[np.int64]  # [seat] as drawn for the rollout in hand
    mix: Mix
    pivot: NDArray[np.float64]  # [1] the mean ending, about which the roulette adds no noise


def new_rollouts(rivals: Rivals) -> Rollouts:
    spreads = np.zeros((tally.SLOTS, 2 * _FACES, dice.MAX_TABLE + 1))
    running = np.zeros(tally.SLOTS * rivals.width)
    return Rollouts(
        rivals, running, spreads, np.zeros(tally.SLOTS, np.int64), new_mix(True), np.zeros(1)
    )


@routine
def prepare(at: Borrowed[Rollouts], position: Position) -> None:
    """For rollouts from this position, with the ranges as they stand."""
    rivals, running, spreads, _, _, pivot = value_at(at)
    pivot[0] = 0.0
    for ending in range(showdowns.SEATS):
        if showdowns.can_end_so(position, ending):
            pivot[0] += rivals.worth[ending] / tally.occupied(position.dice)
    for seat in range(tally.SLOTS):
        group, mass = group_of(rivals, seat), 0.0
        for place in range(group.first, group.end):
            mass += rivals.stack.mass[place]
            running[place] = mass
    for first in range(0, _FACES * (1 + (dice.fleeting_wild(position.ladder) > 0)), _FACES):
        ladder = dice.with_wild(position.ladder, position.ladder.wild * (first == 0))
        for face in range(1, ladder.sides + 1):
            later, so_far, row = position.seat, as_index(0), first + face
            clear_spread(spreads[later, row])
            for _ in range(tally.occupied(position.dice) - 1):
                seat = tally.previous_seat(position.dice, later)
                for count in range(dice.MAX_TABLE + 1):
                    spreads[seat, row, count] = spreads[later, row, count]
                held = tally.count(position.dice, seat)
                add_seat(rivals, ladder, seat, held, face, spreads[seat, row], so_far)
                later, so_far = seat, so_far + held


@step
def draw_member(rollouts: Rollouts, seat: int, stream: int) -> int:
    (low, end), drawn = group_of(rollouts.rivals, seat), draw(stream, -1 - seat)
    high = end - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if rollouts.running[middle] <= drawn else (low, middle)
    return int(rollouts.rivals.stack.member[low])


@routine
def list_moves(at: Borrowed[Rollouts], position: Position, memory: Memory, member: int) -> int:
    rivals, mix = value_at(at).rivals, value_at(at).mix
    rivals.work[0] += 1
    policy = rivals.stack.policy.settled(0.0, rivals.stack.draw[member])
    return policy.list_moves(position, memory, NOTHING_PRIVATE, rivals.stack.hand[member], mix)[0]


@routine
def roll_out(
    at: Borrowed[Rollouts], position: Position, memory: Memory, member: int, move: int, stream: int
) -> float:
    """An unbiased estimate, once the seat to move is this member and makes this move.

    A hand is drawn only when its seat moves, and a showdown is averaged over the others. A call
    is not drawn either, but counts by its chance.
    """
    rollouts, ladder, first = value_at(at), position.ladder, position.seat
    rivals, _, spreads, members, mix, pivot = rollouts
    members[first], shown, unseen = member, rivals.stack.hand[member], first
    value, weight = 0.0, 1.0
    for turn in range(dice.MAX_MOVES):
        seat, count = position.seat, 1
        if turn == 0 or seat == unseen != first:
            unseen = tally.next_seat(position.dice, seat)
            if turn:
                members[seat] = draw_member(rollouts, seat, stream)
                shown += rivals.stack.hand[members[seat]]
        if turn or move == FOLLOW:
            count = list_moves(at, position, memory, members[seat])
        else:
            mix.moves[0], mix.chances[0] = move, 1.0
        raising = 0.0
        for index in range(count):
            if dice.is_bid(ladder, mix.moves[index]):
                raising += mix.chances[index]
            else:
                face = dice.face_of(ladder, position.bid)
                known = dice.matches(position.ladder, shown, face)
                spread = spreads[unseen, face + _FACES * (position.ladder.wild != ladder.wild)]
                worth = worth_of_call(rivals, position, mix.moves[index], known, spread)
                value += weight * mix.chances[index] * (worth - pivot[0])
        weight *= raising
        if weight < _ROULETTE:
            if draw(stream, 2 * turn) * _ROULETTE >= weight:
                break
            weight = _ROULETTE
        bid = _draw_bid(ladder, mix, count, raising * draw(stream, 2 * turn + 1))
        memory, position = (
            remember(rivals.stack, memory, position, bid),
            dice.after_bid(position, bid),
        )
    return float(value + pivot[0])


@step
def _draw_bid(ladder: dice.Ladder, mix: Mix, count: int, drawn: float) -> int:
    bid = 0
    for index in range(count):
        if dice.is_bid(ladder, mix.moves[index]) and drawn >= 0:
            bid, drawn = mix.moves[index], drawn - mix.chances[index]
    return bid
