"""The subgames of one sweep: where each is on the grid, and what it guarantees once solved."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import OPPONENT, OWNER, standings_of
from bluffkit.abstractions.subgame_keys import STANDINGS, index_of_standing
from bluffkit.rules import tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.runtime.jit import kernel
from bluffkit.runtime.lanes import FIELDS

COLUMNS = 129  # a leaf's belief in the opponent's skull is rounded to one of so many
_COLUMN_BELIEFS = np.linspace(0, 1, COLUMNS)


class Grid(NamedTuple):
    first_page: NDArray[np.int32]  # [standing + 1]
    own_belief: NDArray[np.float64]  # [subgame]
    opposing_belief: NDArray[np.float64]  # [subgame]
    steps: NDArray[np.int32]  # [standing] of the owner's belief; 0 if it must hold its skull
    # [subgame, with a skull or without] the opponent's chance to win the match against the subgame
    conceded: NDArray[np.float64]
    # [standing, step of the owner's belief, column] the best subgame at these beliefs
    choices: NDArray[np.int16]
    # [standing, step, column, lower or upper] the steps between which the owner does best to split
    splits: NDArray[np.int16]
    # [standing, step and column, field] what that split concedes, and then the next step's
    outlook: NDArray[np.float32]


def new_grid(rules: SkullRules, steps: int) -> Grid:
    beliefs = [np.zeros((2, 0))] * STANDINGS
    own_steps = np.zeros(STANDINGS, np.int32)
    for level in standings_of(rules):
        for standing in level:
            own, opposing = (
                np.arange(steps + 1) / steps
                if tally.count(standing.discs, seat) <= rules.flowers
                else np.ones(1)
                for seat in (OWNER, OPPONENT)
            )
            standing_index = index_of_standing(standing, OWNER)
            beliefs[standing_index] = np.reshape(np.meshgrid(own, opposing, indexing="ij"), (2, -1))
            own_steps[standing_index] = len(own) - 1
    first_page = np.cumsum([0, *(pair.shape[1] for pair in beliefs)], dtype=np.int32)
    own, opposing = np.concatenate(beliefs, axis=1)
    return Grid(
        first_page,
        own,
        opposing,
        own_steps,
        np.ones((len(own), 2)),
        np.zeros((STANDINGS, steps + 1, COLUMNS), np.int16),
        np.zeros((STANDINGS, steps + 1, COLUMNS, 2), np.int16),
        np.zeros((STANDINGS, (steps + 1) * COLUMNS, FIELDS), np.float32),
    )


def fill_menu(
    grid: Grid, standing_index: int, tolerance: float, left_out: Sequence[int] = ()
) -> None:
    """For each belief of the owner's, use as few subgames as stay this close to the best."""
    conceded = grid.conceded[grid.first_page[standing_index] : grid.first_page[standing_index + 1]]
    steps = grid.steps[standing_index]
    costs = conceded @ np.array([_COLUMN_BELIEFS, 1 - _COLUMN_BELIEFS])
    costs[list(left_out)] = 2  # worse than a certain loss
    choices, splits = (each[standing_index, : steps + 1] for each in (grid.choices, grid.splits))
    for step, row in enumerate(costs.reshape(steps + 1, -1, COLUMNS)):
        is_close = np.pad(row <= row.min(axis=0) + tolerance, ((0, 0), (0, 1)))
        chosen, covered = [], 0
        while covered < COLUMNS:
            runs = is_close[:, covered:].argmin(axis=1)
            chosen.append(runs.argmax())
            covered += runs.max()
        choices[step] = step * len(row) + np.array(chosen)[row[chosen].argmin(axis=0)]

    _fill_splits(np.take_along_axis(costs, choices, axis=0), splits)
    lower, upper = np.moveaxis(splits, -1, 0)
    low, high = (conceded[np.take_along_axis(choices, ends, axis=0)] for ends in (lower, upper))
    up = (np.arange(steps + 1)[:, None] - lower) / np.maximum(upper - lower, 1)
    mixed = low + up[..., None] * (high - low)
    pairs = np.concatenate([mixed, np.concatenate([mixed[1:], mixed[-1:]])], axis=-1)
    grid.outlook[standing_index, : choices.size] = pairs.reshape(-1, FIELDS)


@kernel
def _fill_splits(costs: NDArray[np.float64], splits: NDArray[np.int16]) -> None:
    """Each column's lower convex hull, which passes by a subgame that was solved poorly."""
    last = len(costs) - 1
    for column in range(COLUMNS):
        lower = 0
        while lower < last:
            upper, least = lower + 1, np.inf
            for step in range(lower + 1, last + 1):
                slope = (costs[step, column] - costs[lower, column]) / (step - lower)
                if slope < least:
                    upper, least = step, slope
            for step in range(lower, upper):
                splits[step, column, 0], splits[step, column, 1] = lower, upper
            lower = upper
        splits[last, column, 0] = splits[last, column, 1] = last
