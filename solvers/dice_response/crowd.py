"""Everyone that a known player might be, and how they part ways at each move.

A member of the crowd is a hand, with a threshold if the player is the teacher. A group is the
members who made the same moves so far, with their chances. Groups live on a stack.
"""

import itertools
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.hands import all_hands
from bluffkit.abstractions.rounds import Seat, seats_of
from bluffkit.bots.dice_bots import TEACHER_THRESHOLDS, View, chance_of_at_least
from bluffkit.bots.dice_players import TEACHER, DicePlayer, Memory, Persona, honest_moves, remember
from bluffkit.rules import dice, tally
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.portable import portable

Thresholds = tuple[tuple[float, float], ...]  # each with its chance
ANY_THRESHOLD: Thresholds = ((0.0, 1.0),)


class Group(NamedTuple):
    first: int
    end: int


class Crowd(NamedTuple):
    player: DicePlayer
    seat: int
    hand: NDArray[np.int64]  # [member] as a tally
    hand_index: NDArray[np.int64]  # [member]
    threshold: NDArray[np.float64]  # [member]
    member: NDArray[np.int64]  # [place on the stack]
    mass: NDArray[np.float64]  # [place on the stack]
    parting: NDArray[np.int64]  # [depth, move + 1] where the group that made each move starts
    moves: NDArray[np.int64]  # scratch, as are the rest
    chances: NDArray[np.float64]
    movers: NDArray[np.int64]
    tails: NDArray[np.float64]


def threshold_classes(rules: DiceRules, player: DicePlayer) -> Thresholds:
    """One threshold for each range in which the teacher plays the same all match."""
    if player.kind != TEACHER:
        return ANY_THRESHOLD
    low, high = TEACHER_THRESHOLDS
    inner = {cut for seat in seats_of(rules) for cut in _cuts(rules, seat)}
    ranges = itertools.pairwise(sorted({low, high} | inner))
    return tuple(((start + end) / 2, (end - start) / (high - low)) for start, end in ranges)


def thresholds_in(rules: DiceRules, seat: Seat, thresholds: Thresholds) -> Thresholds:
    """Merge the thresholds that play the same against this seat."""
    if thresholds == ANY_THRESHOLD:
        return thresholds
    merged: dict[float, float] = defaultdict(float)
    for threshold, share in thresholds:
        above = [cut for cut in _cuts(rules, seat) if cut >= threshold]
        merged[min(above, default=TEACHER_THRESHOLDS[1])] += share
    return tuple(merged.items())


def _cuts(rules: DiceRules, seat: Seat) -> list[float]:
    """The odds that the teacher can compare with its threshold, against this seat's dice."""
    (low, high), unseen = TEACHER_THRESHOLDS, seat[0][seat[1]]
    odds = (chance_of_at_least(rules.start.ladder, unseen, k) for k in range(1, unseen + 1))
    return [chance for chance in odds if low < chance < high]


def new_crowd(
    player: DicePlayer, start: dice.Position, seat: int, thresholds: Thresholds = ANY_THRESHOLD
) -> tuple[Crowd, Group]:
    """The crowd, and all of it as a group at the bottom of the stack."""
    hands = all_hands(start.ladder, tally.count(start.dice, seat))
    values, chances = np.array(thresholds).T
    size, moves = len(values) * len(hands.tallies), dice.challenge(start.ladder) + 2
    member, mass = np.empty(size * moves**2, np.int64), np.empty(size * moves**2)
    member[:size], mass[:size] = np.arange(size), np.outer(chances, hands.chances).ravel()
    crowd = Crowd(
        player,
        seat,
        np.tile(hands.tallies, len(values)),
        np.arange(size) % len(hands.tallies),
        np.repeat(values, len(hands.tallies)),
        member,
        mass,
        np.zeros((moves, moves + 1), np.int64),
        np.zeros(size * moves, np.int64),
        np.zeros(size * moves),
        np.zeros(size * moves, np.int64),
        np.zeros(start.ladder.dice + 2),
    )
    return crowd, Group(0, size)


@kernel
def part(
    crowd: Crowd, group: Group, position: dice.Position, memory: Memory, depth: int, top: int
) -> int:
    """Let the group move, and stack a new group for each move from `top`. Returns the new top."""
    starts, listed = crowd.parting[depth], 0
    last = dice.challenge(position.ladder)
    for move in range(position.bid + 1, last + 3):
        starts[move] = 0
    for place in range(group.first, group.end):
        member = crowd.member[place]
        persona = Persona(crowd.player.kind, crowd.threshold[member])
        view = View(position.ladder, position.bid, crowd.hand[member])
        moves, chances = crowd.moves[listed:], crowd.chances[listed:]
        for _ in range(honest_moves(crowd.player, persona, view, memory, moves, chances)):
            crowd.movers[listed] = place
            starts[crowd.moves[listed] + 2] += 1
            listed += 1
    # A counting sort, which leaves each move's start where the next move's count was.
    starts[position.bid + 1] = starts[position.bid + 2] = top
    for move in range(position.bid + 1, last + 1):
        starts[move + 2] += starts[move + 1]
    for index in range(listed):
        place, target = crowd.movers[index], starts[crowd.moves[index] + 1]
        starts[crowd.moves[index] + 1] += 1
        crowd.member[target] = crowd.member[place]
        crowd.mass[target] = crowd.mass[place] * crowd.chances[index]
    return top + listed


@portable
def group_that(crowd: Crowd, depth: int, move: int) -> Group:
    return Group(int(crowd.parting[depth, move]), int(crowd.parting[depth, move + 1]))


@portable
def recall(crowd: Crowd, memory: Memory, position: dice.Position, bid: int) -> Memory:
    return remember(crowd.player.trie, crowd.player.kind, crowd.seat, memory, position, bid)


@step
def mass_of(crowd: Crowd, group: Group) -> float:
    mass = 0.0
    for place in range(group.first, group.end):
        mass += crowd.mass[place]
    return mass


@step
def fill_tails(
    crowd: Crowd, group: Group, ladder: dice.Ladder, face: int, tails: NDArray[np.float64]
) -> None:
    """Set `tails[k]` to the group's mass in which at least k dice count for the face."""
    for needed in range(len(tails)):
        tails[needed] = 0.0
    for place in range(group.first, group.end):
        tails[dice.matches(ladder, crowd.hand[crowd.member[place]], face)] += crowd.mass[place]
    for needed in range(min(dice.MAX_DICE, ladder.dice), 0, -1):
        tails[needed - 1] += tails[needed]
