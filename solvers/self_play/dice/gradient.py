"""The gradient of the mover's scores at one public state, for all of its hands.

It is the policy gradient with a bonus for entropy, which gives self-play one smooth fixed point.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.dice_inputs import (
    FACE,
    INPUTS,
    MOST_ACTIONS,
    MOVE,
    OPTIONS,
    PLACE,
    TERMS,
    WIDTH,
    Summaries,
    with_summary,
)
from bluffkit.policies.dice.network import NodeCache, new_node_cache
from bluffkit.policies.dice.network_nodes import (
    chances_at,
    columns_of,
    fill_node,
    fill_scale,
    matches_at,
    summary_at,
)
from bluffkit.policies.dice.network_play import WIDEST
from bluffkit.policies.dice.prospects import Prospects
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.rules.dice.hands import MAX_HANDS
from bluffkit.runtime.aligned import LaneRows, padded, zero_rows
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import routine, step
from bluffkit.runtime.lanes import exp2, load, spread, store, take_low, total, where
from bluffkit.runtime.random import draw, mix, pick
from bluffkit.solvers.crowd import Crowd
from bluffkit.solvers.self_play.dice.ranges import (
    SLOT,
    copy_scaled,
    fill_prior,
    mass_of,
    sum_by_count,
)
from bluffkit.solvers.self_play.dice.rivals import new_crowd_seats
from bluffkit.solvers.self_play.dice.rollouts import (
    CALLING,
    PRIOR,
    VALUES,
    RolloutState,
    new_rollout_state,
    value_bid,
    value_call,
)

_COMMON, _RARE = 0.02, 0.08  # a raise with the first chance is always tried; any has the second
_REVIVAL = 0.01  # added to every action's chance, in its gradient
_DORMANT = 1e-6  # an action with less chance is pushed down no further
_UNREACHED = 0.05  # the prior's share in the weight of a hand
_LEAST_STAKE = 0.15  # of the chance to win; a smaller one would magnify the noise in the prospects
_USUAL_STAKE = 0.3  # in fair shares
ROWS_FILLED, STATES_FILLED = range(2)
_CHANCES, _MEAN = range(MOST_ACTIONS, MOST_ACTIONS + 2)  # rows after the tried actions'


class Settings(NamedTuple):
    entropy: float  # as a share of a die, for each doubling
    pull: float  # likewise, for each doubling away from the running average
    greed: float  # doublings of a move's chance, for each die that it gains
    responding: float  # the share of moves that are a soft best response instead
    prospect_rate: float


class TrainingBatch(NamedTuple):
    """A row for each option of each state."""

    inputs: LaneRows
    errors: LaneRows  # the slope of the loss by each output
    filled: NDArray[np.int64]  # [ROWS_FILLED or STATES_FILLED]


class Buffers(NamedTuple):
    """All that one job works with."""

    node: NodeCache
    rollout: RolloutState
    prospects: Prospects
    batch: TrainingBatch
    chances: NDArray[np.float64]  # [ending, seat], and last at the round's start
    tried: NDArray[np.int64]  # actions
    mass: NDArray[np.float64]  # [place in `tried`]
    values: LaneRows  # [place in `tried`, hand]
    average: LaneRows  # the network's
    average_node: NodeCache


def new_buffers(
    network: LaneRows,
    average: LaneRows,
    prospects: Prospects,
    crowd: Crowd,
    ladder: dice.Ladder,
    states: int,
) -> Buffers:
    """For this many states, and one more round."""
    rows = OPTIONS * (states + dice.MAX_MOVES)
    return Buffers(
        new_node_cache(),
        new_rollout_state(network, new_crowd_seats(crowd, ladder), ladder.sides),
        prospects,
        TrainingBatch(zero_rows(rows, INPUTS), zero_rows(rows, WIDTH), np.zeros(2, np.int64)),
        np.zeros((showdowns.ENDINGS + 1, tally.SLOTS)),
        np.zeros(MOST_ACTIONS, np.int64),
        np.zeros(MOST_ACTIONS),
        zero_rows(_MEAN + 1, padded(MAX_HANDS)),
        average,
        new_node_cache(),
    )


@step
def expand(at: Borrowed[Buffers], position: Position, summaries: Summaries) -> int:
    """Returns the node's number of options."""
    node = borrow(value_at(at).node)
    options = fill_node(node, SLOT, value_at(at).rollout.network, position, summaries)
    fill_scale(node, SLOT, position)
    return options


@routine
def learn(
    at: Borrowed[Buffers],
    settings: Settings,
    position: Position,
    summaries: Summaries,
    in_round: int,
    weight: float,
    stream: int,
) -> int:
    """Add the state to the batch, and leave its node filled in. Returns the actions tried."""
    own, options = value_at(at), expand(at, position, summaries)
    fill_node(borrow(own.average_node), SLOT, own.average, position, summaries)
    fill_prior(own.node, position, position.seat, own.rollout.by_hand, PRIOR)
    stake = _fill_worth(own.rollout, position, own.chances) * tally.occupied(position.dice)
    tried = _try_actions(at, settings, position, summaries, in_round, stream)
    _add_inputs(own.batch, own.node, options)
    _add_errors(at, position, tried, weight * math.sqrt(stake / _USUAL_STAKE))
    own.batch.filled[ROWS_FILLED] += options
    own.batch.filled[STATES_FILLED] += 1
    return tried


@step
def _fill_worth(rollout: RolloutState, position: Position, chances: NDArray[np.float64]) -> float:
    """In dice of the mover's own. Returns what such a die is worth, as a chance to win."""
    seat, mean = position.seat, 0.0
    for other in range(tally.SLOTS):
        if other != seat and showdowns.can_end_so(position, other):
            mean += chances[other, seat] / (tally.occupied(position.dice) - 1)
    stake = max(mean - chances[seat, seat], _LEAST_STAKE * mean, 1e-9)
    for ending in range(showdowns.ending_count(position.ladder)):
        rollout.worth[ending] = (chances[ending, seat] - chances[seat, seat]) / stake
    return float(stake)


@step
def chance_of(node: NodeCache, rollout: RolloutState, position: Position, action: int) -> float:
    """Over the mover's range."""
    mass = spread(0)
    for column in columns_of(position, position.seat):
        own = load(rollout.by_hand, position.seat, column)
        mass += own * chances_at(node, SLOT, position, action, column)
    return float(total(mass))


@step
def _try_actions(
    at: Borrowed[Buffers],
    settings: Settings,
    position: Position,
    summaries: Summaries,
    in_round: int,
    stream: int,
) -> int:
    """Value the calls, the common raises and some others, and take the mean. Returns how many."""
    node, rollout, _, _, _, tried, _, values, _, average = value_at(at)
    own, count = borrow(rollout), 0
    for column in columns_of(position, position.seat):
        store(values, _CHANCES, column, 1e-20)
        store(values, _MEAN, column, 0)
    for action in range(node.size[SLOT]):
        move, place = node.actions[SLOT, action, MOVE], node.actions[SLOT, action, PLACE]
        if not dice.is_bid(position.ladder, move):
            value_call(own, position, move, in_round)
        elif draw(stream, action) < _RARE + chance_of(node, rollout, position, action) / _COMMON:
            after = with_summary(
                summaries, summary_at(borrow(node), SLOT, position, summaries, move)
            )
            value_bid(own, position, after, in_round, move, mix(stream, -1))
        else:
            continue
        score = load(node.score, 0, place)
        cost = settings.entropy * score + settings.pull * (score - load(average.score, 0, place))
        for column in columns_of(position, position.seat):
            held = matches_at(position, position.seat, node.actions[SLOT, action, FACE], column)
            value = load(rollout.by_hand, VALUES, column) - take_low(cost, held)
            chances = chances_at(node, SLOT, position, action, column)
            store(values, count, column, value)
            store(values, _CHANCES, column, load(values, _CHANCES, column) + chances)
            store(values, _MEAN, column, load(values, _MEAN, column) + chances * value)
        tried[count], count = action, count + 1
    for column in columns_of(position, position.seat):
        store(values, _MEAN, column, load(values, _MEAN, column) / load(values, _CHANCES, column))
    return count


@step
def _add_inputs(batch: TrainingBatch, node: NodeCache, options: int) -> None:
    number, value, _ = node.inputs
    for option in range(options):
        row = batch.filled[ROWS_FILLED] + option
        inputs, errors = batch.inputs[row], batch.errors[row]
        for unit in range(INPUTS):
            inputs[unit] = 0
        for unit in range(WIDTH):
            errors[unit] = 0
        for term in range(TERMS):
            inputs[number[option, term]] = value[option, term]
            inputs[number[OPTIONS, term]] = value[OPTIONS, term]


@step
def _add_errors(at: Borrowed[Buffers], position: Position, count: int, weight: float) -> None:
    """Each tried action is compared with the other tried ones."""
    node, rollout, _, batch, _, tried, _, values, _, _ = value_at(at)
    rows, seat, errors = rollout.by_hand, position.seat, batch.errors[batch.filled[ROWS_FILLED] :]
    for index in range(count):
        action = tried[index]
        for column in columns_of(position, seat):
            chances = chances_at(node, SLOT, position, action, column)
            advantage = load(values, index, column) - load(values, _MEAN, column)
            is_alive = (chances > _DORMANT) | ((advantage > 0) & (chances > 0))
            share = load(rows, seat, column) + _UNREACHED * load(rows, PRIOR, column)
            share *= load(values, _CHANCES, column) * (chances + where(is_alive, _REVIVAL, 0))
            store(rows, CALLING, column, share * advantage)
        face, place = node.actions[SLOT, action, FACE], node.actions[SLOT, action, PLACE]
        sum_by_count(position, seat, face, rows, CALLING, rollout.by_count)
        for held in range(tally.count(position.dice, seat) + 1):
            slope, score = weight * rollout.by_count[held], node.score[0, place + held]
            if slope * score < 0 or abs(score) < WIDEST:
                errors[place // WIDTH, place % WIDTH + held] -= slope


@routine
def explore(
    at: Borrowed[Buffers], position: Position, count: int, greed: float, drawn: float
) -> int:
    """After `learn`, draw a move of a player that leans to what it found best. Update its range.

    The network cannot tell every state apart, and that player can. So the others learn most where
    they are weakest, as they would against a best response (Johanson et al. 2012).
    """
    node, rollout, _, _, _, tried, mass, values, _, _ = value_at(at)
    seat, whole = position.seat, 0.0
    for column in columns_of(position, seat):
        weights = spread(1e-30)
        for index in range(count):
            advantage = load(values, index, column) - load(values, _MEAN, column)
            weight = exp2(min(max(greed * advantage, -WIDEST), WIDEST))
            weight *= chances_at(node, SLOT, position, tried[index], column)
            store(values, index, column, weight)
            weights += weight
        share = load(rollout.by_hand, seat, column) / weights
        for index in range(count):
            store(values, index, column, share * load(values, index, column))
    for index in range(count):
        mass[index] = mass_of(position, seat, values, index)
        whole += mass[index]
    index = pick(mass, count, drawn * whole)
    if mass[index] > 1e-20:
        copy_scaled(position, values, index, rollout.by_hand, seat, 1 / mass[index])
    return int(node.actions[SLOT, tried[index], MOVE])
