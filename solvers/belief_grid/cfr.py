"""CFR on one round of Skull, for sixteen subgames at once: each subgame is a lane.

A leaf's values come from subgames that are already solved, at the beliefs that this iteration's
strategies give. Values are chances to win the match, weighted by the other player's reach.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import (
    FIRST_LEAF_SLOT,
    FIXED,
    OWNER_LOST,
    OWNER_WON,
    Graph,
    edges_of,
)
from bluffkit.abstractions.subgame_keys import GIVING_UP
from bluffkit.runtime.aligned import LANES, LaneRows, zero_rows
from bluffkit.runtime.jit import kernel, routine, step
from bluffkit.runtime.lanes import Lanes, gather_records, load, spread, store, where, whole_part
from bluffkit.solvers.belief_grid.grid import COLUMNS, Grid
from bluffkit.solvers.regret import Discount, Rule, discount_at, flushed, updated

_TREMBLE = 1e-12  # the least reach of a legal move, so that beliefs are always defined
_NEGLIGIBLE = 1e-9
_TINY = 1e-18  # anything smaller counts as zero


class Shares(NamedTuple):
    """Edges that are no choice. They are most of a graph, and need no loop over forks."""

    source: NDArray[np.uint32]
    target: NDArray[np.uint32]
    share: NDArray[np.float32]


class Parts(NamedTuple):
    """Of a graph, in the order of play."""

    dealing: Shares
    bidding: NDArray[np.uint32]  # forks
    showing: Shares
    giving_up: NDArray[np.uint32]  # forks


class Side(NamedTuple):
    graph: Graph
    parts: Parts
    start: LaneRows  # [with a skull or without, subgame]
    strategy: LaneRows  # [edge, subgame]
    regret: LaneRows  # [edge, subgame]
    reach: LaneRows  # [slot, subgame]
    value: LaneRows  # [slot, subgame]


class Batch(NamedTuple):
    own: Side
    opposing: Side
    leaf_standing: NDArray[np.int32]
    known: LaneRows  # [slot, subgame] the reach of a known opponent, met as well as the free one
    average: LaneRows  # [own edge, subgame] a weighted sum of reaches
    arrived: LaneRows  # [leaf, subgame] the same
    # [leaf, subgame] the same, times how much more the opponent was conceded with a skull
    premium: LaneRows


def parts_of(graph: Graph) -> Parts:
    widths, is_fixed = np.diff(graph.first_edge), graph.key == FIXED
    is_last = graph.key & 0xF == GIVING_UP
    sources, targets = np.array([np.repeat(graph.source, widths), graph.target], np.uint32)
    dealing, showing = (
        Shares(sources[edges], targets[edges], graph.share[edges].astype(np.float32))
        for edges in np.repeat(is_fixed, widths) & [sources == 0, sources != 0]
    )
    forks = np.arange(len(widths), dtype=np.uint32)
    return Parts(dealing, forks[~is_fixed & ~is_last], showing, forks[~is_fixed & is_last])


def new_side(graph: Graph, parts: Parts, start: NDArray[np.float64]) -> Side:
    strategy, regret = zero_rows(2, len(graph.target), LANES)
    reach, value = zero_rows(2, graph.slots, LANES)
    return Side(graph, parts, start.astype(np.float32), strategy, regret, reach, value)


def new_batch(own: Side, opposing: Side, leaf_standing: NDArray[np.int32]) -> Batch:
    known, average = zero_rows(*opposing.reach.shape), zero_rows(*own.strategy.shape)
    return Batch(
        own, opposing, leaf_standing, known, average, *zero_rows(2, len(leaf_standing), LANES)
    )


@kernel
def iterate(batch: Batch, grid: Grid, rule: Rule, first: int, last: int, planned: int) -> None:
    """Run these iterations of the planned number."""
    if first == 1:
        _play_evenly(batch.own)
        _play_evenly(batch.opposing)
        _push_down(batch.own)  # the side that is updated needs its own reach too, for the beliefs
    for iteration in range(first, last + 1):
        discount, weight = discount_at(rule, iteration), 0.0
        if iteration > rule.delay * planned:
            weight = (iteration / planned) ** rule.average_exponent
        _push_down(batch.opposing)
        _value_for_owner(batch, grid)
        _pull_up(batch.own, discount, rule.predictive)
        _push_down(batch.own)
        _value_for_opponent(batch, grid, weight)
        _pull_up(batch.opposing, discount, rule.predictive)
        if weight:
            _add_to_average(batch, batch.own.parts.bidding, weight)
            _add_to_average(batch, batch.own.parts.giving_up, weight)


@step
def _add(rows: LaneRows, row: int, amount: Lanes) -> None:
    store(rows, row, 0, load(rows, row, 0) + amount)


@routine
def _play_evenly(side: Side) -> None:
    for fork in range(len(side.graph.source)):
        for edge in edges_of(side.graph, fork):
            store(side.strategy, edge, 0, 1 / len(edges_of(side.graph, fork)))


@routine
def _push_down(side: Side) -> None:
    for slot in range(FIRST_LEAF_SLOT):
        store(side.reach, slot, 0, load(side.start, slot, 0))
    for slot in range(FIRST_LEAF_SLOT, len(side.reach)):
        store(side.reach, slot, 0, 0)
    _push_shares(side.parts.dealing, side.reach)
    _push_choices(side, side.parts.bidding)
    _push_shares(side.parts.showing, side.reach)
    _push_choices(side, side.parts.giving_up)


@step
def _push_shares(shares: Shares, reach: LaneRows) -> None:
    for edge in range(len(shares.share)):
        _add(reach, shares.target[edge], shares.share[edge] * load(reach, shares.source[edge], 0))


@step
def _push_choices(side: Side, forks: NDArray[np.uint32]) -> None:
    graph = side.graph
    for fork in forks:
        arriving = load(side.reach, graph.source[fork], 0)
        for edge in edges_of(graph, fork):
            passed = max(arriving * load(side.strategy, edge, 0), _TREMBLE)
            _add(side.reach, graph.target[edge], passed)


@step
def _add_to_average(batch: Batch, forks: NDArray[np.uint32], weight: float) -> None:
    own = batch.own
    for fork in forks:
        arriving = weight * load(own.reach, own.graph.source[fork], 0)
        for edge in edges_of(own.graph, fork):
            _add(batch.average, edge, arriving * load(own.strategy, edge, 0))


@routine
def _pull_up(side: Side, discount: Discount, predictive: bool) -> None:
    _pull_choices(side, side.parts.giving_up, discount, predictive)
    _pull_shares(side.parts.showing, side.value)
    _pull_choices(side, side.parts.bidding, discount, predictive)
    _pull_shares(side.parts.dealing, side.value)


@step
def _pull_shares(shares: Shares, value: LaneRows) -> None:
    for edge in range(len(shares.share)):
        _add(value, shares.source[edge], shares.share[edge] * load(value, shares.target[edge], 0))


@routine
def _pull_choices(
    side: Side, forks: NDArray[np.uint32], discount: Discount, predictive: bool
) -> None:
    graph, value = side.graph, side.value
    for index in range(len(forks) - 1, -1, -1):
        fork = forks[index]
        edges, expected, wanted, is_met = edges_of(graph, fork), spread(0), spread(0), 0
        for edge in edges:
            expected += load(side.strategy, edge, 0) * load(value, graph.target[edge], 0)
            is_met |= load(value, graph.target[edge], 0) > 0
        _add(value, graph.source[fork], expected)
        if len(edges) == 1 or not is_met:
            continue
        for edge in edges:
            instant = load(value, graph.target[edge], 0) - expected
            regret = updated(load(side.regret, edge, 0), instant, discount)
            store(side.regret, edge, 0, flushed(regret, _TINY))
            preference = regret + instant if predictive else regret
            preference = max(preference, _TINY)  # so with no regret, all moves are equal
            store(side.strategy, edge, 0, preference)
            wanted += preference
        scale = 1 / wanted
        for edge in edges:
            share = load(side.strategy, edge, 0) * scale
            store(side.strategy, edge, 0, where(share > _TREMBLE, share, 0))


@routine
def _value_for_owner(batch: Batch, grid: Grid) -> None:
    value = batch.own.value
    _clear(value)
    for leaf, standing_index in enumerate(batch.leaf_standing):
        slot = FIRST_LEAF_SLOT + 2 * leaf
        with_skull, mass = _opposing_masses(batch, slot)
        if standing_index == OWNER_LOST or not mass > _NEGLIGIBLE:
            continue
        holding = lacking = mass
        if standing_index >= 0:
            below, _, conceded = _look_ahead(batch, grid, leaf)
            low = mass - with_skull * conceded[0] - (mass - with_skull) * conceded[1]
            high = mass - with_skull * conceded[2] - (mass - with_skull) * conceded[3]
            # The line through the two steps' values, read where the owner's belief is 1 and 0.
            lacking = low - below * (high - low)
            holding = lacking + grid.steps[standing_index] * (high - low)
        store(value, slot, 0, where(mass > _NEGLIGIBLE, holding, 0))
        store(value, slot + 1, 0, where(mass > _NEGLIGIBLE, lacking, 0))


@routine
def _value_for_opponent(batch: Batch, grid: Grid, weight: float) -> None:
    own, value = batch.own.reach, batch.opposing.value
    _clear(value)
    for leaf, standing_index in enumerate(batch.leaf_standing):
        slot = FIRST_LEAF_SLOT + 2 * leaf
        mass = load(own, slot, 0) + load(own, slot + 1, 0)
        if standing_index == OWNER_WON or not mass > _NEGLIGIBLE:
            continue
        holding = lacking = mass = where(mass > _NEGLIGIBLE, mass, 0)
        if standing_index >= 0:
            _, up, conceded = _look_ahead(batch, grid, leaf)
            holding = mass * (conceded[0] + up * (conceded[2] - conceded[0]))
            lacking = mass * (conceded[1] + up * (conceded[3] - conceded[1]))
            if weight:
                _add(batch.arrived, leaf, weight * mass)
                _add(batch.premium, leaf, weight * (holding - lacking))
        store(value, slot, 0, holding)
        store(value, slot + 1, 0, lacking)


@step
def _clear(rows: LaneRows) -> None:
    for row in range(len(rows)):
        store(rows, row, 0, 0)


@step
def _opposing_masses(batch: Batch, slot: int) -> tuple[Lanes, Lanes]:
    """With a skull, and in all."""
    free, known = batch.opposing.reach, batch.known
    with_skull = load(free, slot, 0) + load(known, slot, 0)
    return with_skull, with_skull + load(free, slot + 1, 0) + load(known, slot + 1, 0)


@step
def _look_ahead(batch: Batch, grid: Grid, leaf: int) -> tuple[Lanes, Lanes, tuple[Lanes, ...]]:
    """The step below the owner's belief, the share of the step above, and what those concede."""
    slot, standing_index = FIRST_LEAF_SLOT + 2 * leaf, batch.leaf_standing[leaf]
    own, steps = batch.own.reach, grid.steps[standing_index]
    holding = load(own, slot, 0)
    place = steps * _share(holding, holding + load(own, slot + 1, 0))
    below = min(whole_part(place), max(steps - 1, 0))
    with_skull, mass = _opposing_masses(batch, slot)
    column = (COLUMNS - 1) * _share(with_skull, mass) + 0.5
    return (
        below,
        place - below,
        gather_records(grid.outlook[standing_index], below * COLUMNS + column),
    )


@step
def _share(part: Lanes, whole: Lanes) -> Lanes:
    return part / max(whole, _TINY)
