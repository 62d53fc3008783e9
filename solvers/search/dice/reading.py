"""Every seat's range after a round's bids, whether or not the table would ever make them.

Each bid's chance gets a little of a softmax over how safe each hand's moves look. So a bid that the
table never makes points to the hands for which it is least bad.
"""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.policy import NOTHING_PRIVATE, Memory, Mix, new_mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.hands import Hands, all_hands
from bluffkit.runtime.jit import kernel
from bluffkit.solvers.search.answer import Vector

_TREMBLE = 1e-4  # the mean chance that is added to any bid
_TEMPERATURE = 0.12  # of the softmax, as a chance of being right
_BLUFFS = 0.15  # the share of such a bid that comes from any hand at all


class Reading(NamedTuple):
    position: Position
    memory: Memory
    ranges: list[Vector]  # [seat]
    by_table: list[Vector]  # [seat] the part of its range that comes from the table alone


def hands_at(position: Position, seat: int) -> Hands:
    return all_hands(position.ladder, tally.count(position.dice, seat))


def priors(position: Position) -> list[Vector]:
    return [hands_at(position, seat).chances for seat in range(tally.SLOTS)]


def read_round(policy: Any, opening: Position, bids: Sequence[int]) -> Reading:
    """The policy is a table's heads-up part."""
    position, memory = opening, policy.first_memory(opening)
    ranges, by_table = priors(opening), priors(opening)
    for bid in bids:
        seat, has_row = position.seat, policy.is_on_tree(memory)
        usual = strategy_at(policy, position, memory)[:, bid] * has_row
        after = ranges[seat] * (usual + _TREMBLE * guessed(position, ranges, bid))
        ranges[seat], by_table[seat] = after / after.sum(), by_table[seat] * usual / after.sum()
        before, position = position, dice.after_bid(position, bid)
        memory = policy.remember(memory, before, position)
    return Reading(position, memory, ranges, by_table)


def strategy_at(policy: DicePolicy, position: Position, memory: Memory) -> Vector:
    """[hand, move]"""
    hands = hands_at(position, position.seat).tallies
    strategy = np.zeros((len(hands), dice.move_count(position.ladder)))
    _fill_strategy(policy, position, memory, hands, new_mix(compiled=True), strategy)
    return strategy


@kernel
def _fill_strategy(
    policy: DicePolicy,
    position: Position,
    memory: Memory,
    hands: NDArray[np.int64],
    mix: Mix,
    strategy: Vector,
) -> None:
    for place, hand in enumerate(hands):
        for index in range(policy.list_moves(position, memory, NOTHING_PRIVATE, hand, mix)[0]):
            strategy[place, mix.moves[index]] = mix.chances[index]


def guessed(position: Position, ranges: Sequence[Vector], bid: int) -> Vector:
    """[hand] how much likelier than the mover's other hands it is to make the bid."""
    ladder, holds = position.ladder, chances_of_bids(position, ranges)
    raises = [move for move in range(len(holds)) if dice.is_legal(ladder, position.bid, move)]
    whole = np.exp(holds[raises] / _TEMPERATURE).sum(axis=0)
    if position.bid != dice.NO_BID:
        whole += np.exp((1 - holds[position.bid]) / _TEMPERATURE)
    chance = np.exp(holds[bid] / _TEMPERATURE) / whole
    return np.asarray(_BLUFFS + (1 - _BLUFFS) * chance / (chance @ ranges[position.seat]))


def chances_of_bids(position: Position, ranges: Sequence[Vector]) -> Vector:
    """[bid, hand] that it holds, as the mover sees it."""
    ladder, own = position.ladder, hands_at(position, position.seat).matches
    tails = np.zeros((ladder.sides + 1, ladder.dice + 1))
    for face in range(1, ladder.sides + 1):
        counts = (
            np.bincount(hands_at(position, seat).matches[face], ranges[seat])
            for seat in range(tally.SLOTS)
            if seat != position.seat
        )
        spread = functools.reduce(np.convolve, counts)
        tails[face, : len(spread)] = spread[::-1].cumsum()[::-1]
    quantity, face = _bids(ladder)
    return np.asarray(tails[face[:, None], np.maximum(quantity[:, None] - own[face], 0)].clip(0, 1))


@functools.lru_cache(256)
def _bids(ladder: dice.Ladder) -> NDArray[np.int64]:
    """[quantity or face, bid]"""
    bids = range(dice.bid_count(ladder))
    return np.array([(dice.quantity_of(ladder, bid), dice.face_of(ladder, bid)) for bid in bids]).T
