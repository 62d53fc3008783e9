"""What a move is worth if everyone, the attacker too, plays the frozen policy after it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.policy import NOTHING_PRIVATE, Memory, Mix, new_mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.rules.dice.public import chance_within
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
    strata: NDArray[np.float64]  # scratch: [dice that count]


def new_rollouts(rivals: Rivals) -> Rollouts:
    spreads = np.zeros((tally.SLOTS, 2 * _FACES, dice.MAX_TABLE + 1))
    running = np.zeros(tally.SLOTS * rivals.width)
    members, strata = np.zeros(tally.SLOTS, np.int64), np.zeros(dice.MAX_DICE + 1)
    return Rollouts(rivals, running, spreads, members, new_mix(True), np.zeros(1), strata)


@routine
def prepare(at: Borrowed[Rollouts], position: Position) -> None:
    """For rollouts from this position, with the ranges as they stand."""
    rivals, running, spreads, _, _, pivot, _ = value_at(at)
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
    at: Borrowed[Rollouts],
    position: Position,
    memory: Memory,
    member: int,
    move: int,
    stream: int,
    has_reply: bool,
) -> float:
    """An unbiased estimate, once the seat to move is this member and makes this move.

    A hand is drawn only when its seat moves, and a showdown is averaged over the others. A call
    is not drawn either, but counts by its chance. Without `has_reply`, the next seat's is left out.
    """
    rollouts, ladder, first = value_at(at), position.ladder, position.seat
    rivals, _, _, members, mix, pivot, _ = rollouts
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
            elif has_reply or turn != 1:
                gain = _gain_of_call(rollouts, ladder, position, mix.moves[index], shown, unseen)
                value += weight * mix.chances[index] * gain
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


@routine
def gain_of_reply(
    at: Borrowed[Rollouts], position: Position, memory: Memory, member: int, bid: int, hands: int
) -> float:
    """What `roll_out` can leave out, from about so many of the next seat's hands, or from all.

    Most of a rollout's noise is in that seat's call, which turns on its dice of the bid's face.
    """
    rollouts, after = value_at(at), dice.after_bid(position, bid)
    stack, strata, group = (
        rollouts.rivals.stack,
        rollouts.strata,
        group_of(rollouts.rivals, after.seat),
    )
    memory, face = remember(stack, memory, position, bid), dice.face_of(after.ladder, bid)
    gain, unseen = 0.0, tally.next_seat(after.dice, after.seat)
    for count in range(len(strata)):
        strata[count] = 0.5
    for place in range(group.first, group.end):
        share, hand = stack.mass[place], stack.hand[stack.member[place]]
        if hands < group.end - group.first:
            count = dice.matches(after.ladder, hand, face)
            passed = strata[count] + hands * share
            share, strata[count] = int(passed) / hands, passed % 1
        for index in range(list_moves(at, after, memory, stack.member[place]) if share else 0):
            call, shown = rollouts.mix.moves[index], hand + stack.hand[member]
            if not dice.is_bid(after.ladder, call):
                chance = share * rollouts.mix.chances[index]
                gain += chance * _gain_of_call(
                    rollouts, position.ladder, after, call, shown, unseen
                )
    return gain


@step
def chance_that_it_stands(rollouts: Rollouts, position: Position, hand: int, bid: int) -> float:
    ladder, face = position.ladder, dice.face_of(position.ladder, bid)
    spread = rollouts.spreads[tally.next_seat(position.dice, position.seat), face]
    needed = dice.quantity_of(ladder, bid) - dice.matches(ladder, hand, face)
    return chance_within(spread, range(needed, dice.MAX_TABLE + 1))


@step
def _gain_of_call(
    rollouts: Rollouts, first: dice.Ladder, position: Position, call: int, shown: int, unseen: int
) -> float:
    """Over the pivot. `first` is the ladder that the rollouts were prepared for."""
    face = dice.face_of(first, position.bid)
    spread = rollouts.spreads[unseen, face + _FACES * (position.ladder.wild != first.wild)]
    known = dice.matches(position.ladder, shown, face)
    return worth_of_call(rollouts.rivals, position, call, known, spread) - float(rollouts.pivot[0])


@step
def _draw_bid(ladder: dice.Ladder, mix: Mix, count: int, drawn: float) -> int:
    bid = 0
    for index in range(count):
        if dice.is_bid(ladder, mix.moves[index]) and drawn >= 0:
            bid, drawn = mix.moves[index], drawn - mix.chances[index]
    return bid
