"""CFR on one round of Skull, for sixteen subgames at once: each subgame is a lane.

A leaf's values come from subgames that are already solved, at the beliefs that this iteration's
strategies give. Values are chances to win the match, weighted by the other player's reach.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import FIRST_LEAF_SLOT, FIXED, OWNER_LOST, Graph, edges_of
from bluffkit.runtime.jit import kernel, routine, step
from bluffkit.runtime.lanes import LANES, Rows, load, spread, store, where, zero_rows
from bluffkit.solvers.belief_grid.grid import CHOICE_STEPS, Grid
from bluffkit.solvers.regret import Discount, Rule, discount_at, flushed, updated

_TREMBLE = 1e-12  # the least reach of a legal move, so that beliefs are always defined
_NEGLIGIBLE = 1e-9
_TINY = 1e-18  # anything smaller counts as zero


class Side(NamedTuple):
    graph: Graph
    start: Rows  # [with a skull or without, subgame]
    strategy: Rows  # [edge, subgame]
    regret: Rows  # [edge, subgame]
    reach: Rows  # [slot, subgame]
    value: Rows  # [slot, subgame]


class Batch(NamedTuple):
    own: Side
    opposing: Side
    leaf_standing: NDArray[np.int32]
    known: Rows  # [slot, subgame] the reach of a known opponent, who is met as well as the free one
    average: Rows  # [own edge, subgame] a weighted sum of reaches
    lottery: NDArray[
        np.float32
    ]  # [leaf, subgame, next subgame] the same for turning to each subgame


def new_side(graph: Graph, start: NDArray[np.float64]) -> Side:
    by_edge, by_slot = zero_rows(2, len(graph.target), LANES), zero_rows(2, graph.slots, LANES)
    return Side(graph, start.astype(np.float32), *by_edge, *by_slot)


@kernel
def iterate(batch: Batch, grid: Grid, rule: Rule, first: int, last: int, planned: int) -> None:
    """Run these iterations of the planned number."""
    if first == 1:
        _play_evenly(batch.own)
        _play_evenly(batch.opposing)
    for iteration in range(first, last + 1):
        discount, weight = discount_at(rule, iteration), 0.0
        if iteration > rule.delay * planned:
            weight = (iteration / planned) ** rule.average_exponent
        for owners_turn in (True, False):
            # The side that is updated needs its own reach too, for the beliefs.
            _push_down(batch.opposing if owners_turn else batch.own)
            if iteration == 1 and owners_turn:
                _push_down(batch.own)
            _value_leaves(batch, grid, owners_turn, 0.0 if owners_turn else weight)
            if weight and not owners_turn:
                _add_to_average(batch, weight)
            _pull_up(batch.own if owners_turn else batch.opposing, discount, rule.predictive)


@routine
def _play_evenly(side: Side) -> None:
    graph = side.graph
    for fork in range(len(graph.source)):
        edges = edges_of(graph, fork)
        for edge in edges:
            share = graph.share[edge] if graph.key[fork] == FIXED else 1 / len(edges)
            store(side.strategy, edge, 0, share)


@routine
def _push_down(side: Side) -> None:
    graph, reach = side.graph, side.reach
    for slot in range(graph.slots):
        store(reach, slot, 0, load(side.start, slot, 0) if slot < FIRST_LEAF_SLOT else spread(0))
    for fork in range(len(graph.source)):
        arriving = load(reach, graph.source[fork], 0)
        least = 0.0 if graph.key[fork] == FIXED else _TREMBLE
        for edge in edges_of(graph, fork):
            passed = max(arriving * load(side.strategy, edge, 0), least)
            store(reach, graph.target[edge], 0, load(reach, graph.target[edge], 0) + passed)


@routine
def _add_to_average(batch: Batch, weight: float) -> None:
    graph, own = batch.own.graph, batch.own
    for fork in range(len(graph.source)):
        if graph.key[fork] != FIXED:
            arriving = weight * load(own.reach, graph.source[fork], 0)
            for edge in edges_of(graph, fork):
                added = arriving * load(own.strategy, edge, 0)
                store(batch.average, edge, 0, load(batch.average, edge, 0) + added)


@routine
def _pull_up(side: Side, discount: Discount, predictive: bool) -> None:
    graph, value = side.graph, side.value
    for fork in range(len(graph.source) - 1, -1, -1):
        edges, expected, wanted = edges_of(graph, fork), spread(0), spread(0)
        for edge in edges:
            expected += load(side.strategy, edge, 0) * load(value, graph.target[edge], 0)
        store(value, graph.source[fork], 0, load(value, graph.source[fork], 0) + expected)
        if graph.key[fork] == FIXED or len(edges) == 1:
            continue
        for edge in edges:
            instant = load(value, graph.target[edge], 0) - expected
            regret = updated(load(side.regret, edge, 0), instant, discount)
            store(side.regret, edge, 0, flushed(regret, _TINY))
            preference = regret + instant if predictive else regret
            preference = where(preference > _TINY, preference, 0)
            store(side.strategy, edge, 0, preference)
            wanted += preference
        for edge in edges:
            share = where(wanted > 0, load(side.strategy, edge, 0) / wanted, 1 / len(edges))
            store(side.strategy, edge, 0, share)


@routine
def _value_leaves(batch: Batch, grid: Grid, for_owner: bool, weight: float) -> None:
    """With a weight, also add the owner's choices of next subgame to the lotteries."""
    own, opposing = batch.own.reach, batch.opposing.reach
    value = batch.own.value if for_owner else batch.opposing.value
    for slot in range(len(value)):
        store(value, slot, 0, 0)
    for leaf, standing_index in enumerate(batch.leaf_standing):
        slot = FIRST_LEAF_SLOT + 2 * leaf
        own_mass = load(own, slot, 0) + load(own, slot + 1, 0)
        with_skull = load(opposing, slot, 0) + load(batch.known, slot, 0)
        opposing_mass = with_skull + load(opposing, slot + 1, 0) + load(batch.known, slot + 1, 0)
        mass = opposing_mass if for_owner else own_mass
        if standing_index < 0:
            if (standing_index == OWNER_LOST) != for_owner:
                store(value, slot, 0, mass)
                store(value, slot + 1, 0, mass)
            continue
        reached = mass > _NEGLIGIBLE
        if not reached:
            continue
        # The beliefs wait in the slots that their values will take.
        store(value, slot, 0, where(reached, load(own, slot, 0) / own_mass, 0))
        store(value, slot + 1, 0, where(reached, with_skull / opposing_mass, 0))
        for lane in range(LANES):
            if reached >> lane & 1:
                turn = _next_subgames(
                    grid, standing_index, value[slot, lane], value[slot + 1, lane]
                )
                value[slot, lane], value[slot + 1, lane] = (
                    _owners_values(grid, standing_index, turn)
                    if for_owner
                    else _opponents_values(grid, standing_index, turn)
                )
                if weight:
                    turned = weight * (own[slot, lane] + own[slot + 1, lane])
                    batch.lottery[leaf, lane, turn.below] += turned * (1 - turn.up)
                    batch.lottery[leaf, lane, turn.above] += turned * turn.up
        store(value, slot, 0, mass * load(value, slot, 0))
        store(value, slot + 1, 0, mass * load(value, slot + 1, 0))


class Turn(NamedTuple):
    """The owner splits its belief between the subgames at the grid points on either side."""

    below: int
    above: int
    step: int  # of the subgame below
    up: float  # the chance of the subgame above
    opposing_belief: float


@step
def split_belief(steps: int, belief: float) -> tuple[int, int, float]:
    """The steps on either side of the belief, and the share of the upper one."""
    below = max(min(int(belief * steps), steps - 1), 0)
    return below, min(below + 1, steps), min(belief * steps - below, 1.0)


@step
def _next_subgames(
    grid: Grid, standing_index: int, own_belief: float, opposing_belief: float
) -> Turn:
    below, above, up = split_belief(grid.steps[standing_index], own_belief)
    column = int(opposing_belief * CHOICE_STEPS + 0.5)
    return Turn(
        grid.choices[standing_index, below, column],
        grid.choices[standing_index, above, column],
        below,
        up,
        opposing_belief,
    )


@step
def _opponents_values(grid: Grid, standing_index: int, turn: Turn) -> tuple[float, float]:
    below, above = (
        grid.first_page[standing_index] + turn.below,
        grid.first_page[standing_index] + turn.above,
    )
    return (
        (1 - turn.up) * grid.conceded[below, 0] + turn.up * grid.conceded[above, 0],
        (1 - turn.up) * grid.conceded[below, 1] + turn.up * grid.conceded[above, 1],
    )


@step
def _owners_values(grid: Grid, standing_index: int, turn: Turn) -> tuple[float, float]:
    """The line through the two subgames' values, read where the owner's belief is 1 and 0."""
    below, above = (
        grid.first_page[standing_index] + turn.below,
        grid.first_page[standing_index] + turn.above,
    )
    belief = turn.opposing_belief
    low = 1 - belief * grid.conceded[below, 0] - (1 - belief) * grid.conceded[below, 1]
    high = 1 - belief * grid.conceded[above, 0] - (1 - belief) * grid.conceded[above, 1]
    without = low - turn.step * (high - low)
    return without + grid.steps[standing_index] * (high - low), without
