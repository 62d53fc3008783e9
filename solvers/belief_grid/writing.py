"""Write a solved batch as a table's rows: pruned, rounded, and with its lotteries still fair."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import FIRST_LEAF_SLOT, FIXED, edges_of
from bluffkit.policies.rows import FULL_WEIGHT
from bluffkit.policies.skull.subgames import MAX_CHOICES
from bluffkit.runtime.jit import kernel, routine, step
from bluffkit.solvers.belief_grid.cfr import Batch, split_belief
from bluffkit.solvers.belief_grid.grid import CHOICE_STEPS, Grid

Entries = NDArray[np.uint16]  # [entry, key or choice or weight]


class _Sheet(NamedTuple):
    entries: Entries
    used: NDArray[np.int64]
    reach: NDArray[np.float64]  # [slot]
    tickets: NDArray[np.float64]  # [next subgame]
    cutoff: float


def write_subgames(
    batch: Batch, grid: Grid, leaf_key: NDArray[np.int32], lanes: int, cutoff: float
) -> list[Entries]:
    """One for each lane, less the moves and subgames that are rarer than the cutoff."""
    graph = batch.own.graph
    entries = np.empty((lanes * (len(graph.target) + MAX_CHOICES * len(leaf_key)), 3), np.uint16)
    sheet = _Sheet(
        entries,
        np.zeros(1, np.int64),
        np.zeros(graph.slots),
        np.zeros(batch.lottery.shape[2]),
        cutoff,
    )
    starts = np.zeros(lanes + 1, np.int64)
    _write_lanes(batch, grid, leaf_key, starts, sheet)
    keys = np.repeat(np.arange(lanes), np.diff(starts)) << 16 | entries[: starts[-1], 0]
    return np.split(entries[np.argsort(keys, kind="stable")], starts[1:-1])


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
            _fill_tickets(
                batch.lottery[leaf, lane], grid, standing_index, with_skull, without, sheet
            )
            for subgame, mass in enumerate(sheet.tickets):
                _add(
                    sheet,
                    leaf_key[leaf],
                    subgame,
                    int(mass / (with_skull + without) * FULL_WEIGHT + 0.5),
                )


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
def _fill_tickets(
    lottery: NDArray[np.float32],
    grid: Grid,
    standing_index: int,
    with_skull: float,
    without: float,
    sheet: _Sheet,
) -> None:
    """Keep the lottery's main subgames, and split what they leave between two more, so that the
    subgames' beliefs add up to the masses that really arrive.
    """
    tickets, first = sheet.tickets, grid.first_page[standing_index]
    subgames = range(grid.first_page[standing_index + 1] - first)
    whole, opposing_belief = 1e-30, 0.5e-30
    for subgame in subgames:
        whole += lottery[subgame]
        opposing_belief += lottery[subgame] * grid.opposing_belief[first + subgame]
    floor = whole * max(sheet.cutoff / (with_skull + without), 1 / (MAX_CHOICES - 2))
    kept_with = kept_without = 0.0
    for subgame in range(len(tickets)):
        tickets[subgame] = lottery[subgame] if lottery[subgame] > floor else 0.0
        if tickets[subgame]:
            kept_with += tickets[subgame] * grid.own_belief[first + subgame]
            kept_without += tickets[subgame] * (1 - grid.own_belief[first + subgame])

    scale = (with_skull + without) / whole
    if kept_with:
        scale = min(scale, with_skull / kept_with)
    if kept_without:
        scale = min(scale, without / kept_without)
    for subgame in subgames:
        tickets[subgame] *= scale
    left_with = max(with_skull - scale * kept_with, 0.0)
    left = left_with + max(without - scale * kept_without, 0.0)
    if left > 0:
        below, above, up = split_belief(grid.steps[standing_index], left_with / left)
        column = int(opposing_belief / whole * CHOICE_STEPS + 0.5)
        tickets[grid.choices[standing_index, below, column]] += left * (1 - up)
        tickets[grid.choices[standing_index, above, column]] += left * up
