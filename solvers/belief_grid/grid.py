"""The pages of one sweep: where each is on the grid, and what it guarantees once it is solved."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.pages import CHAPTERS, chapter_of
from bluffkit.abstractions.skull_round import OPPONENT, OWNER, standings_of
from bluffkit.rules import tally
from bluffkit.rules.parameters import SkullRules

MENU_STEPS = 128  # a leaf's belief in the opponent's skull is rounded to this many steps


class Grid(NamedTuple):
    first_page: NDArray[np.int32]  # [chapter + 1]
    own_belief: NDArray[np.float64]  # [page]
    opposing_belief: NDArray[np.float64]  # [page]
    steps: NDArray[np.int32]  # [chapter] of the owner's belief; 0 if it must hold its skull
    # [page, with a skull or without] the opponent's chance to win the match against the page
    conceded: NDArray[np.float64]
    # [chapter, step of the owner's belief, step of the other] the page of the chapter to turn to
    menu: NDArray[np.int16]


def new_grid(rules: SkullRules, steps: int) -> Grid:
    beliefs = [np.zeros((2, 0))] * CHAPTERS
    own_steps = np.zeros(CHAPTERS, np.int32)
    for level in standings_of(rules):
        for standing in level:
            own, opposing = (
                np.arange(steps + 1) / steps
                if tally.count(standing.discs, seat) <= rules.flowers
                else np.ones(1)
                for seat in (OWNER, OPPONENT)
            )
            chapter = chapter_of(standing, OWNER)
            beliefs[chapter] = np.reshape(np.meshgrid(own, opposing, indexing="ij"), (2, -1))
            own_steps[chapter] = len(own) - 1
    first_page = np.cumsum([0, *(pair.shape[1] for pair in beliefs)], dtype=np.int32)
    own, opposing = np.concatenate(beliefs, axis=1)
    menu = np.zeros((CHAPTERS, steps + 1, MENU_STEPS + 1), np.int16)
    return Grid(first_page, own, opposing, own_steps, np.ones((len(own), 2)), menu)


def fill_menu(grid: Grid, chapter: int, tolerance: float) -> None:
    """For each belief of the owner's, use as few pages as stay this close to the best."""
    pages = slice(grid.first_page[chapter], grid.first_page[chapter + 1])
    belief = np.arange(MENU_STEPS + 1) / MENU_STEPS
    conceded = grid.conceded[pages] @ np.array([belief, 1 - belief])
    for step, row in enumerate(conceded.reshape(grid.steps[chapter] + 1, -1, len(belief))):
        is_close = np.pad(row <= row.min(axis=0) + tolerance, ((0, 0), (0, 1)))
        chosen, covered = [], 0
        while covered < len(belief):
            runs = is_close[:, covered:].argmin(axis=1)
            chosen.append(runs.argmax())
            covered += runs.max()
        grid.menu[chapter, step] = step * len(row) + np.array(chosen)[row[chosen].argmin(axis=0)]
