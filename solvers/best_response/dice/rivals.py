"""The attacker's view of a round: a range for every other seat, and what each ending is worth."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.policy import Memory
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Ladder, Position, showdowns
from bluffkit.rules.dice.hands import all_hands, hand_index
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.rules.dice.public import chance_within, convolve
from bluffkit.runtime.jit import as_index, step
from bluffkit.runtime.portable import Buffer, portable
from bluffkit.solvers.best_response.range_stack import (
    Group,
    RangeStack,
    empty_stack,
    group_that,
    mass_of,
    part,
)

_DRAWS = 4  # that stand for all of a policy's secret ones, if it makes any
_PLACES = 1 << 20


class Rivals(NamedTuple):
    """Each seat's range is a group on one stack, on which it has `width` places of its own."""

    stack: RangeStack
    width: int
    first_member: NDArray[np.int64]  # [dice + 1] of those with that many
    prior: NDArray[np.float64]  # [member]
    groups: NDArray[np.int64]  # [seat, 2]
    worth: NDArray[np.float64]  # [ending] the attacker's chance of winning the match after it
    counts: NDArray[np.float64]  # scratch
    work: NDArray[np.int64]  # [1] the times that the policy has been asked


def is_tracked(policy: DicePolicy) -> bool:
    """Whether the ranges are exact. One that adapts learns only from what everyone has seen."""
    return policy.is_exact() or policy.adapts()


def new_rivals(rules: DiceRules, policy: DicePolicy) -> Rivals:
    ladder, draws = rules.start.ladder, 1 if is_tracked(policy) else _DRAWS
    dealt = [all_hands(ladder, count) for count in range(max(rules.starting_dice) + 1)]
    hand = np.repeat(np.concatenate([hands.tallies for hands in dealt]), draws)
    draw = (np.arange(len(hand)) % draws + 0.5) / draws
    return Rivals(
        empty_stack(policy, ladder, hand, draw, _PLACES),
        draws * len(dealt[-1].tallies),
        draws * np.cumsum([0, *(len(hands.tallies) for hands in dealt)]),
        np.repeat(np.concatenate([hands.chances for hands in dealt]), draws) / draws,
        np.zeros((tally.SLOTS, 2), np.int64),
        np.zeros(showdowns.ENDINGS),
        np.zeros(dice.MAX_DICE + 1),
        np.zeros(1, np.int64),
    )


@step
def bottom(rivals: Rivals) -> int:
    """The first place on the stack that is no seat's own."""
    return tally.SLOTS * rivals.width


@step
def group_of(rivals: Rivals, seat: int) -> Group:
    return Group(rivals.groups[seat, 0], rivals.groups[seat, 1])


@step
def set_group(rivals: Rivals, seat: int, group: Group) -> None:
    rivals.groups[seat, 0], rivals.groups[seat, 1] = group


@step
def deal(rivals: Rivals, opening: Position) -> None:
    for seat in range(tally.SLOTS):
        held, place = tally.count(opening.dice, seat), seat * rivals.width
        for member in range(rivals.first_member[held], rivals.first_member[held + 1]):
            rivals.stack.member[place], rivals.stack.mass[place] = member, rivals.prior[member]
            place += 1
        set_group(rivals, seat, Group(seat * rivals.width, place))


@portable
def member_with(rivals: Rivals, hand: int) -> int:
    draws = rivals.first_member[1]  # the members with no dice differ only in those
    return int(rivals.first_member[tally.total(hand)] + draws * hand_index(hand) + draws // 2)


@step
def see_bid(rivals: Rivals, position: Position, memory: Memory, bid: int) -> None:
    """Bayes' rule. A bid that the policy never makes leaves the range as it was."""
    stack, before = rivals.stack, group_of(rivals, position.seat)
    rivals.work[0] += before.end - before.first
    part(stack, before, position, memory, as_index(0), bottom(rivals))
    bidders = group_that(stack, 0, bid)
    mass = mass_of(stack, bidders)
    if mass > 0:
        for offset in range(bidders.end - bidders.first):
            stack.member[before.first + offset] = stack.member[bidders.first + offset]
            stack.mass[before.first + offset] = stack.mass[bidders.first + offset] / mass
        rivals.groups[position.seat, 1] = before.first + bidders.end - bidders.first


@step
def clear_spread(spread: Buffer) -> None:
    for count in range(len(spread)):
        spread[count] = count == 0


@step
def add_seat(
    rivals: Rivals, ladder: Ladder, seat: int, held: int, face: int, spread: Buffer, so_far: int
) -> None:
    """Add those of the seat's dice that count for the face to a spread over `so_far` dice."""
    stack, counts, group = rivals.stack, rivals.counts, group_of(rivals, seat)
    scale = 1 / mass_of(stack, group)
    for count in range(held + 1):
        counts[count] = 0.0
    for place in range(group.first, group.end):
        hand = stack.hand[stack.member[place]]
        counts[dice.matches(ladder, hand, face)] += scale * stack.mass[place]
    convolve(spread, so_far, counts, held)


@step
def worth_of_call(
    rivals: Rivals, position: Position, call: int, known: int, spread: Buffer
) -> float:
    """To the attacker, if `known` dice count for the bid, and as many more as the spread says."""
    last = showdowns.verdict_count(position.ladder, call) - 1
    worth = base = float(rivals.worth[showdowns.ending_for(position, call, last)])
    for verdict in range(last):
        gain = rivals.worth[showdowns.ending_for(position, call, verdict)] - base
        if gain != 0:
            counts = showdowns.counts_for(position, call, verdict)
            worth += chance_within(spread, range(counts.start - known, counts.stop - known)) * gain
    return worth
