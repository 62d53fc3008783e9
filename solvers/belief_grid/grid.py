"""The subgames of one sweep: where each is on the grid, and what it guarantees once solved."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import OPPONENT, OWNER, standings_of
from bluffkit.abstractions.subgame_keys import STANDINGS, index_of_standing
from bluffkit.rules import tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.runtime.aligned import Vector
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.lanes import FIELDS

COLUMNS = 129  # a leaf's belief in the opponent's skull is rounded to one of so many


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
    conceded, steps = conceded.copy(), grid.steps[standing_index]
    conceded[list(left_out)] = 2  # worse than a certain loss
    choices, splits = (each[standing_index, : steps + 1] for each in (grid.choices, grid.splits))
    _choose(conceded, tolerance, choices, np.zeros(COLUMNS))
    _split(conceded, choices, splits, grid.outlook[standing_index])


@step
def _cost(conceded: NDArray[np.float64], subgame: int, column: int) -> float:
    belief = column / (COLUMNS - 1)
    return float(belief * conceded[subgame, 0] + (1 - belief) * conceded[subgame, 1])


@kernel
def _choose(
    conceded: NDArray[np.float64], tolerance: float, choices: NDArray[np.int16], least: Vector
) -> None:
    """Cover each step's columns from the left, always with the subgame that goes furthest."""
    width = len(conceded) // len(choices)
    for own in range(len(choices)):
        subgames, covered = range(own * width, (own + 1) * width), 0
        for column in range(COLUMNS):
            least[column] = np.inf
            for subgame in subgames:
                least[column] = min(least[column], _cost(conceded, subgame, column))
        while covered < COLUMNS:
            chosen, furthest = 0, covered
            for subgame in subgames:
                end = covered
                while end < COLUMNS and _cost(conceded, subgame, end) <= least[end] + tolerance:
                    end += 1
                if end > furthest:
                    chosen, furthest = subgame, end
            for column in range(COLUMNS):
                cost = _cost(conceded, chosen, column)
                if not covered or cost < _cost(conceded, choices[own, column], column):
                    choices[own, column] = chosen
            covered = furthest


@kernel
def _split(
    conceded: NDArray[np.float64],
    choices: NDArray[np.int16],
    splits: NDArray[np.int16],
    outlook: NDArray[np.float32],
) -> None:
    """Each column's lower convex hull, which passes by a subgame that was solved poorly."""
    last = len(choices) - 1
    for column in range(COLUMNS):
        lower = 0
        while lower <= last:
            low, upper, least = choices[lower, column], lower, np.inf
            for own in range(lower + 1, last + 1):
                rise = _cost(conceded, choices[own, column], column) - _cost(conceded, low, column)
                if rise / (own - lower) < least:
                    upper, least = own, rise / (own - lower)
            span, high = max(upper - lower, 1), choices[upper, column]
            for own in range(lower, lower + span):
                splits[own, column, 0], splits[own, column, 1] = lower, upper
                for kind in range(2):
                    rise = conceded[high, kind] - conceded[low, kind]
                    mixed = conceded[low, kind] + (own - lower) / span * rise
                    outlook[own * COLUMNS + column, kind] = mixed
                    outlook[own * COLUMNS + column, 2 + kind] = mixed
                    outlook[max(own - 1, 0) * COLUMNS + column, 2 + kind] = mixed
            lower += span
