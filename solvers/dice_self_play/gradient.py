"""Improve the mover's scores at one public state, for all of its hands.

The step follows the policy gradient with a bonus for entropy, which gives self-play one smooth
fixed point to settle on. Adagrad scales it for each score.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.dice_move_features import (
    COUNTS,
    HEIGHTS,
    LOWEST,
    MOST_MOVES,
    Evidence,
)
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.dice.prospects import Prospects
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.hands import MAX_HANDS
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, routine, step
from bluffkit.runtime.lanes import LANES, Rows, load, sqrt, store, where, zero_rows
from bluffkit.runtime.random import draw, mix
from bluffkit.solvers.dice_self_play.nodes import (
    WIDEST,
    Deck,
    Model,
    Node,
    dealt_to,
    expand,
    hands_of,
    new_node,
)
from bluffkit.solvers.dice_self_play.rollouts import (
    Bidders,
    Table,
    fill_right,
    new_table,
    roll_out,
    worth_of_call,
)
from bluffkit.solvers.dice_self_play.sparring import (
    new_sparring,
)

_DORMANT = 1e-6  # an action with less chance is pushed down no further
_COMMON = 0.02  # a raise with this chance is always tried
_LEAST_STAKE = 0.15  # of the chance to win; a smaller one would magnify the noise in the prospects


class Settings(NamedTuple):
    seed: int
    entropy: float  # as a share of a die, for each doubling
    prospect_rate: float
    sparring: float  # the weight of such a round, of which every two players add one
    clue_memory: float  # in bids
    toll: float  # on a raise, as a share of a die, for each die that it is below the expected count
    rate: float = 0.2  # in doublings
    caution: float = 1e-4  # added to a score's squared gradients
    kept: float = 0.9998  # of those, at each step
    revival: float = 0.01  # added to every action's chance, in its gradient
    unreached: float = 0.05  # the prior's share in the weight of a hand
    rare: float = 0.15  # the least chance that a raise is tried
    stray: float = 0.3  # the share of rounds with random bids in them
    stray_weight: float = 0.5


class Buffers(NamedTuple):
    """All that one thread works with."""

    node: Node
    table: Table
    prospects: Prospects
    chances: NDArray[np.float64]  # [ending, seat], and last at the round's start
    tried: NDArray[np.int64]  # actions
    values: NDArray[np.float64]  # [place in `tried`, hand]
    sums: NDArray[np.float64]  # [2, hand] of the tried actions' chances, and of their values
    gradient: Rows  # [1, dice that count]


def new_buffers(
    model: Model, deck: Deck, prospects: Prospects, partner: DicePolicy, sides: int
) -> Buffers:
    return Buffers(
        new_node(model, deck),
        new_table(new_node(model, deck), new_sparring(partner), sides),
        prospects,
        np.zeros((dice.ENDINGS + 1, tally.SLOTS)),
        np.zeros(MOST_MOVES, np.int64),
        np.zeros((MOST_MOVES, MAX_HANDS)),
        np.zeros((2, MAX_HANDS)),
        zero_rows(1, LANES),
    )


@step
def learn(
    at: Borrowed[Buffers],
    settings: Settings,
    position: Position,
    evidence: Evidence,
    ever: int,
    weight: float,
    luck: int,
) -> int:
    """Leaves the node filled in, and returns its number of actions."""
    node, table = value_at(at).node, value_at(at).table
    actions = expand(borrow(node), position, evidence, table.ranges[position.seat], True)
    tried = _try_actions(at, settings, position, evidence, ever, actions, mix(luck, 1))
    _improve(at, settings, position, tried, weight)
    return actions


@step
def _fill_worth(table: Table, position: Position, chances: NDArray[np.float64]) -> None:
    """In dice of the mover's own, so that every round counts alike."""
    seat, mean = position.seat, 0.0
    for other in range(tally.SLOTS):
        if other != seat and dice.can_end_so(position, other):
            mean += chances[other, seat] / (tally.occupied(position.dice) - 1)
    stake = max(mean - chances[seat, seat], _LEAST_STAKE * mean)
    for ending in range(dice.ENDINGS):
        table.worth[ending] = (chances[ending, seat] - chances[seat, seat]) / stake


@routine
def _try_actions(
    at: Borrowed[Buffers],
    settings: Settings,
    position: Position,
    evidence: Evidence,
    ever: int,
    actions: int,
    luck: int,
) -> int:
    """Fill in the values of the calls, the common raises and some others. Returns how many."""
    node, table, _, chances, tried, values, _, _ = value_at(at)
    own, count = borrow(table), 0
    _fill_worth(table, position, chances)
    for action in range(actions):
        move = node.move[action]
        if not dice.is_bid(position.ladder, move):
            fill_right(own, position, move, Bidders(ever, as_index(0)), position.seat)
            held = node.deck.held[dealt_to(position, position.seat)][node.face[action]]
            for hand in hands_of(node.deck, position, position.seat):
                values[count, hand] = worth_of_call(table, position, move, held[hand])
        elif draw(luck, action) < settings.rare + node.chance[action] / _COMMON:
            roll_out(own, position, evidence, ever, move, mix(luck, -1), values[count])
            below = max(-LOWEST - node.rows[action, 0] % HEIGHTS, 0)
            for hand in hands_of(node.deck, position, position.seat):
                values[count, hand] -= settings.toll * below
        else:
            continue
        tried[count], count = action, count + 1
    return count


@routine
def _improve(
    at: Borrowed[Buffers], settings: Settings, position: Position, count: int, weight: float
) -> None:
    """Each tried action is compared with the other tried ones."""
    node, table, _, _, tried, values, sums, gradient = value_at(at)
    hands, held = (
        hands_of(node.deck, position, position.seat),
        node.deck.held[dealt_to(position, position.seat)],
    )
    prior, own = (
        node.deck.prior[tally.count(position.dice, position.seat)],
        table.ranges[position.seat],
    )
    for hand in hands:
        sums[0, hand] = sums[1, hand] = 0.0
    for place in range(count):
        action = tried[place]
        for hand in hands:
            matches = held[node.face[action], hand]
            chance = node.weight[action, matches] * node.scale[hand]
            values[place, hand] -= settings.entropy * node.logit[action, matches]
            sums[0, hand] += chance
            sums[1, hand] += chance * values[place, hand]
    for place in range(count):
        action = tried[place]
        for matches in range(COUNTS):
            table.by_count[matches] = 0.0
        for hand in hands:
            matches = held[node.face[action], hand]
            chance = node.weight[action, matches] * node.scale[hand]
            advantage = sums[0, hand] * values[place, hand] - sums[1, hand]
            chance += settings.revival * (chance > _DORMANT or (advantage > 0 and chance > 0))
            share = own[hand] + settings.unreached * prior[hand]
            table.by_count[matches] += share * chance * advantage
        for matches in range(COUNTS):
            gradient[0, matches] = weight * table.by_count[matches]
        _step(node, settings, action, gradient, weight * node.chance[action])


@step
def _step(node: Node, settings: Settings, action: int, gradient: Rows, reach: float) -> None:
    model, logit, slope = node.model, load(node.logit, action, 0), load(gradient, 0, 0)
    is_outward = (slope * logit > 0) & (logit * logit > WIDEST * WIDEST)
    slope = where((slope * slope > 1e-18) & ~is_outward, slope, 0)
    for row in node.rows[action]:
        if row < 0:
            return
        squares = max(settings.kept * load(model.squares, row, 0), 1e-18) + slope * slope
        moved = settings.rate * slope / sqrt(squares + settings.caution)
        store(model.squares, row, 0, squares)
        store(model.logit, row, 0, load(model.logit, row, 0) + moved)
        model.reach[row // HEIGHTS] += reach
