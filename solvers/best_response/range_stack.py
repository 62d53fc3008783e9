"""Everyone that a known player might be, and how they part ways at each move.

A member of its range is a hand, with whatever it drew in secret for the match, such as the
teacher's threshold. A group is the members who made the same moves so far, with their chances.
Groups live on a stack.
"""

import itertools
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.layers import Scratch, new_scratch
from bluffkit.abstractions.rounds import Seat, seats_of
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.policy import NOTHING_PRIVATE, Memory, Mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice.hands import all_hands
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.portable import portable

Draws = tuple[tuple[float, float], ...]  # each with its chance
ANY_DRAW: Draws = ((0.0, 1.0),)


class Group(NamedTuple):
    first: int
    end: int


class RangeStack(NamedTuple):
    policy: DicePolicy
    seat: int
    hand: NDArray[np.int64]  # [member] as a tally
    hand_index: NDArray[np.int64]  # [member]
    draw: NDArray[np.float64]  # [member]
    member: NDArray[np.int64]  # [place on the stack]
    mass: NDArray[np.float64]  # [place on the stack]
    parting: NDArray[np.int64]  # [depth, move + 1] where the group that made each move starts
    moves: NDArray[np.int64]  # scratch, as are the rest
    chances: NDArray[np.float64]
    movers: NDArray[np.int64]
    tails: NDArray[np.float64]
    scratch: Scratch


def draw_classes(rules: DiceRules, player: DicePolicy) -> Draws:
    """One draw from each span in which the player plays the same all match."""
    inner = {cut for seat in seats_of(rules) for cut in _cuts(rules, seat, player)}
    spans = itertools.pairwise(sorted({0.0, 1.0} | inner))
    return tuple(((start + end) / 2, end - start) for start, end in spans)


def draws_in(rules: DiceRules, seat: Seat, player: DicePolicy, draws: Draws) -> Draws:
    """Merge the draws that play the same against this seat."""
    merged: dict[float, float] = defaultdict(float)
    for drawn, share in draws:
        merged[min((cut for cut in _cuts(rules, seat, player) if cut >= drawn), default=1.0)] += (
            share
        )
    return tuple(merged.items())


def _cuts(rules: DiceRules, seat: Seat, player: DicePolicy) -> list[float]:
    ladder = rules.start.ladder
    wilds = {ladder.wild, ladder.wild - dice.fleeting_wild(ladder)}
    return [cut for w in wilds for cut in player.cuts(dice.with_wild(ladder, w), seat[0][seat[1]])]


def new_range_stack(
    player: DicePolicy, start: dice.Position, seat: int, draws: Draws = ANY_DRAW
) -> tuple[RangeStack, Group]:
    """The range, and all of it as a group at the bottom of the stack."""
    hands = all_hands(start.ladder, tally.count(start.dice, seat))
    values, chances = np.array(draws).T
    size, moves = len(values) * len(hands.tallies), dice.move_count(start.ladder) + 1
    members = np.tile(hands.tallies, len(values)), np.repeat(values, len(hands.tallies))
    stack = empty_stack(player, start.ladder, *members, size * moves**2)
    stack.member[:size], stack.mass[:size] = (
        np.arange(size),
        np.outer(chances, hands.chances).ravel(),
    )
    return stack._replace(seat=seat, hand_index=np.arange(size) % len(hands.tallies)), Group(
        0, size
    )


def empty_stack(
    player: DicePolicy,
    ladder: dice.Ladder,
    hand: NDArray[np.int64],
    draw: NDArray[np.float64],
    places: int,
) -> RangeStack:
    """For these members, at no seat in particular."""
    size, moves = len(hand), dice.move_count(ladder) + 1
    return RangeStack(
        player.for_thread(),
        0,
        hand,
        np.zeros(size, np.int64),
        draw,
        np.empty(places, np.int64),
        np.empty(places),
        np.zeros((moves, moves + 1), np.int64),
        np.zeros(size * moves, np.int64),
        np.zeros(size * moves),
        np.zeros(size * moves, np.int64),
        np.zeros(max(ladder.dice, dice.MAX_DICE) + 2),
        new_scratch(compiled=True),
    )


@kernel
def part(
    stack: RangeStack, group: Group, position: dice.Position, memory: Memory, depth: int, top: int
) -> int:
    """Let the group move, and stack a new group for each move from `top`. Returns the new top."""
    starts, listed = stack.parting[depth], 0
    last = dice.move_count(position.ladder) - 1
    for move in range(position.bid + 1, last + 3):
        starts[move] = 0
    for place in range(group.first, group.end):
        member = stack.member[place]
        policy = stack.policy.settled(0.0, stack.draw[member])
        mix = Mix(stack.moves[listed:], stack.chances[listed:], stack.scratch)
        count, _ = policy.list_moves(position, memory, NOTHING_PRIVATE, stack.hand[member], mix)
        for _move in range(count):
            stack.movers[listed] = place
            starts[stack.moves[listed] + 2] += 1
            listed += 1
    # A counting sort, which leaves each move's start where the next move's count was.
    starts[position.bid + 1] = starts[position.bid + 2] = top
    for move in range(position.bid + 1, last + 1):
        starts[move + 2] += starts[move + 1]
    for index in range(listed):
        place, target = stack.movers[index], starts[stack.moves[index] + 1]
        starts[stack.moves[index] + 1] += 1
        stack.member[target] = stack.member[place]
        stack.mass[target] = stack.mass[place] * stack.chances[index]
    return top + listed


@portable
def group_that(stack: RangeStack, depth: int, move: int) -> Group:
    return Group(int(stack.parting[depth, move]), int(stack.parting[depth, move + 1]))


@portable
def remember(stack: RangeStack, memory: Memory, position: dice.Position, bid: int) -> Memory:
    return stack.policy.remember(memory, position, dice.after_bid(position, bid))


@step
def mass_of(stack: RangeStack, group: Group) -> float:
    mass = 0.0
    for place in range(group.first, group.end):
        mass += stack.mass[place]
    return mass


@step
def fill_tails(
    stack: RangeStack, group: Group, ladder: dice.Ladder, face: int, tails: NDArray[np.float64]
) -> None:
    """Set `tails[k]` to the group's mass in which at least k dice count for the face."""
    for needed in range(len(tails)):
        tails[needed] = 0.0
    for place in range(group.first, group.end):
        tails[dice.matches(ladder, stack.hand[stack.member[place]], face)] += stack.mass[place]
    for needed in range(min(dice.MAX_DICE, ladder.dice), 0, -1):
        tails[needed - 1] += tails[needed]
