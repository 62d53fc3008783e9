"""Write a solved batch as a table's rows: pruned, rounded, and with its lotteries still fair."""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import FIRST_LEAF_SLOT, FIXED, edges_of
from bluffkit.policies.rows import FULL_WEIGHT
from bluffkit.runtime.jit import kernel, routine, step
from bluffkit.solvers.belief_grid.cfr import Batch
from bluffkit.solvers.belief_grid.grid import COLUMNS, Grid

Entries = NDArray[np.uint16]  # [entry, key or choice or weight]
_MOST_TICKETS = 8  # in a lottery


class _Sheet(NamedTuple):
    entries: Entries
    used: NDArray[np.int64]
    reach: NDArray[np.float64]  # [slot]
    cutoff: float


def write_subgames(
    batch: Batch, grid: Grid, leaf_key: NDArray[np.int32], lanes: int, cutoff: float
) -> list[Entries]:
    """One for each lane, less the moves that are rarer than the cutoff."""
    graph = batch.own.graph
    entries = np.empty((lanes * (len(graph.target) + _MOST_TICKETS * len(leaf_key)), 3), np.uint16)
    sheet = _Sheet(
        entries,
        np.zeros(1, np.int64),
        np.zeros(graph.slots),
        cutoff,
    )
    starts = np.zeros(lanes + 1, np.int64)
    _write_lanes(batch, grid, leaf_key, starts, sheet)
    keys = np.repeat(np.arange(lanes), np.diff(starts)) << 16 | entries[: starts[-1], 0]
    keys = keys << 16 | entries[: starts[-1], 1]
    entries = entries.take(keys.argsort(kind="stable"), axis=0)
    return [entries[start:end] for start, end in itertools.pairwise(starts.tolist())]


@kernel
def _write_lanes(
    batch: Batch, grid: Grid, leaf_key: NDArray[np.int32], starts: NDArray[np.int64], sheet: _Sheet
) -> None:
    for lane in range(len(starts) - 1):
        sheet.reach[:] = 0
        _write(batch, grid, leaf_key, lane, sheet)
        starts[lane + 1] = sheet.used[0]


@step
def _write(batch: Batch, grid: Grid, leaf_key: NDArray[np.int32], lane: int, sheet: _Sheet) -> None:
    graph, reach = batch.own.graph, sheet.reach
    reach[0], reach[1] = batch.own.start[0, lane], batch.own.start[1, lane]
    for fork in range(len(graph.source)):
        arriving = reach[graph.source[fork]]
        if graph.key[fork] == FIXED or len(edges_of(graph, fork)) == 1:
            for edge in edges_of(graph, fork):
                reach[graph.target[edge]] += arriving * graph.share[edge]
        elif arriving > 0:
            _write_choice(batch, fork, lane, sheet)
    for leaf, standing_index in enumerate(batch.leaf_standing):
        with_skull, without = (
            reach[FIRST_LEAF_SLOT + 2 * leaf],
            reach[FIRST_LEAF_SLOT + 2 * leaf + 1],
        )
        if standing_index >= 0 and with_skull + without > 0:
            premium = batch.premium[leaf, lane] / max(batch.arrived[leaf, lane], 1e-30)
            belief = with_skull / (with_skull + without)
            _write_lottery(grid, standing_index, belief, premium, leaf_key[leaf], sheet)


@step
def _add(sheet: _Sheet, key: int, choice: int, weight: int) -> None:
    if weight > 0:
        entry = sheet.entries[sheet.used[0]]
        entry[0], entry[1], entry[2] = key, choice, weight
        sheet.used[0] += 1


@step
def _write_choice(batch: Batch, fork: int, lane: int, sheet: _Sheet) -> None:
    graph, average = batch.own.graph, batch.average
    arriving, edges = sheet.reach[graph.source[fork]], edges_of(graph, fork)
    whole = largest = 0.0
    for edge in edges:
        whole, largest = whole + average[edge, lane], max(largest, average[edge, lane])
    floor, first, given = min(whole * sheet.cutoff / arriving, largest), sheet.used[0], 0
    for edge in edges:
        if average[edge, lane] >= floor:
            weight = int(average[edge, lane] / whole * FULL_WEIGHT + 0.5)
            _add(sheet, graph.key[fork], graph.action[edge], weight)
            given += weight
    for edge in edges:
        if first < sheet.used[0] and sheet.entries[first, 1] == graph.action[edge]:
            sheet.reach[graph.target[edge]] += arriving * sheet.entries[first, 2] / given
            first += 1


@routine
def _write_lottery(
    grid: Grid, standing_index: int, belief: float, premium: float, key: int, sheet: _Sheet
) -> None:
    """The iterations turned to many subgames. A draw among the few at their mean belief concedes no
    more, if it sets the same premium on the opponent's skull, which falls from column to column.
    """
    steps = grid.steps[standing_index]
    below = max(min(int(belief * steps), steps - 1), 0)
    up, outlook = belief * steps - below, grid.outlook[standing_index, below * COLUMNS :]
    left, right = 0, COLUMNS - 1
    while right - left > 1:
        middle = (left + right) // 2
        if _premium(outlook[middle], up) > premium:
            left = middle
        else:
            right = middle
    most, least = _premium(outlook[left], up), _premium(outlook[right], up)
    share = min(max((most - premium) / (most - least), 0.0), 1.0) if most > least else 0.0
    first = sheet.used[0]
    for column, across in ((left, 1 - share), (right, share)):
        for step_, along in ((below, 1 - up), (min(below + 1, steps), up)):
            lower, upper = grid.splits[standing_index, step_, column]
            rise = (step_ - lower) / max(upper - lower, 1)
            for end, part in ((lower, 1 - rise), (upper, rise)):
                weight = int(across * along * part * FULL_WEIGHT + 0.5)
                _add_ticket(sheet, first, key, grid.choices[standing_index, end, column], weight)


@step
def _premium(conceded: NDArray[np.float32], up: float) -> float:
    return float((1 - up) * (conceded[0] - conceded[1]) + up * (conceded[2] - conceded[3]))


@step
def _add_ticket(sheet: _Sheet, first: int, key: int, subgame: int, weight: int) -> None:
    for entry in range(first, sheet.used[0]):
        if sheet.entries[entry, 1] == subgame:
            sheet.entries[entry, 2] = min(sheet.entries[entry, 2] + weight, FULL_WEIGHT)
            return
    _add(sheet, key, subgame, weight)
