"""The subgames of one sweep: where each is on the grid, and what it guarantees once solved."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import OPPONENT, OWNER, standings_of
from bluffkit.abstractions.subgame_keys import STANDINGS, index_of_standing
from bluffkit.rules import tally
from bluffkit.rules.parameters import SkullRules

CHOICE_STEPS = 128  # a leaf's belief in the opponent's skull is rounded to this many steps


class Grid(NamedTuple):
    first_page: NDArray[np.int32]  # [standing + 1]
    own_belief: NDArray[np.float64]  # [subgame]
    opposing_belief: NDArray[np.float64]  # [subgame]
    steps: NDArray[np.int32]  # [standing] of the owner's belief; 0 if it must hold its skull
    # [subgame, with a skull or without] the opponent's chance to win the match against the subgame
    conceded: NDArray[np.float64]
    # [standing, step of the owner's belief, step of the other] the subgame to turn to
    choices: NDArray[np.int16]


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
    choices = np.zeros((STANDINGS, steps + 1, CHOICE_STEPS + 1), np.int16)
    return Grid(first_page, own, opposing, own_steps, np.ones((len(own), 2)), choices)


def fill_menu(grid: Grid, standing_index: int, tolerance: float) -> None:
    """For each belief of the owner's, use as few subgames as stay this close to the best."""
    subgames = slice(grid.first_page[standing_index], grid.first_page[standing_index + 1])
    belief = np.arange(CHOICE_STEPS + 1) / CHOICE_STEPS
    conceded = grid.conceded[subgames] @ np.array([belief, 1 - belief])
    for step, row in enumerate(conceded.reshape(grid.steps[standing_index] + 1, -1, len(belief))):
        is_close = np.pad(row <= row.min(axis=0) + tolerance, ((0, 0), (0, 1)))
        chosen, covered = [], 0
        while covered < len(belief):
            runs = is_close[:, covered:].argmin(axis=1)
            chosen.append(runs.argmax())
            covered += runs.max()
        grid.choices[standing_index, step] = (
            step * len(row) + np.array(chosen)[row[chosen].argmin(axis=0)]
        )
