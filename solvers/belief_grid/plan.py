"""Which subgames of a fine grid to solve, and for how long.

Play keeps to a few beliefs at a few standings, so those get nearly all of the work. Elsewhere a
coarse grid and a few iterations are enough to deter the opponent from going there.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import OWNER, round_graphs, standings_of
from bluffkit.abstractions.subgame_keys import index_of_standing
from bluffkit.policies.skull.subgames import Subgames
from bluffkit.rules.parameters import SkullRules
from bluffkit.runtime.aligned import LANES, Vector, padded
from bluffkit.solvers.belief_grid.grid import Grid

_COARSE_STEPS = 6  # this much of the grid is always solved
# The visits to a twelfth of each axis, over the edges, that earn every iteration.
_FULL_WORTH = 0.016


class Fineness(NamedTuple):
    steps: int  # of the grid
    iterations: int  # the most for a subgame
    tolerance: float  # in chances to win: what may be given away to keep the table small
    least_gain: float = 0.0  # that a subgame must promise for each edge; with 0, all get the most


def plan_iterations(
    rules: SkullRules, fineness: Fineness, grid: Grid, last: Subgames, visits: Vector
) -> NDArray[np.int64]:
    """[subgame] by the visits to the last table's subgames; 0 for one that is left out."""
    planned = np.zeros(len(grid.own_belief), np.int64)
    for standing in itertools.chain(*standings_of(rules)):
        index = index_of_standing(standing, OWNER)
        points, kept = (slice(*each.first_page[index : index + 2]) for each in (grid, last))
        own = _blurred(last.own_belief[kept], grid.own_belief[points], fineness.steps)
        opposing = _blurred(
            last.opposing_belief[kept], grid.opposing_belief[points], fineness.steps
        )
        expected = np.einsum("ak,bk->ab", own * visits[kept], opposing)  # BLAS might reorder sums
        planned[points] = _share_out(fineness, expected / len(round_graphs(standing).own.target))
    return planned


def _blurred(beliefs: Vector, points: Vector, steps: int) -> NDArray[np.float64]:
    """[distinct point, belief] each belief shared among the points around it.

    From one sweep's play to the next's, a belief moves by about a step of the finer grid.
    """
    nearness = np.exp(-abs(np.unique(points)[:, None] - beliefs) * steps)
    return np.asarray(nearness / nearness.sum(axis=0))


def _share_out(fineness: Fineness, worth: NDArray[np.float64]) -> NDArray[np.int64]:
    """For one standing, from the visits that each point can expect, over the work of solving it."""
    steps, most, _, least_gain = fineness
    axes, widest = sum(size > 1 for size in worth.shape), max(steps // _COARSE_STEPS, 1)
    # A point stands for a cell of the coarsest grid that has it, and mends an error that grows
    # with the cell's side: as the side where values have a kink, and as its square elsewhere.
    side = np.gcd(np.gcd.outer(*map(np.arange, worth.shape)), widest).ravel()
    worth = worth.ravel()
    gain = np.where(side == widest, np.inf, worth * side**axes * (side / steps) ** 1.25)
    chosen = np.argsort(-gain, kind="stable")[: padded(int(np.sum(gain > least_gain)))]
    chosen = chosen[np.argsort(-worth[chosen], kind="stable")]

    # An error falls as a power of the iterations. A batch costs as much as its first lane.
    share = (worth[chosen[::LANES]] * (steps / 12) ** axes / _FULL_WORTH) ** 0.4
    iterations = np.ceil(np.maximum(most * share, 1.5 * math.sqrt(most))).clip(max=most)
    planned = np.zeros(len(worth), np.int64)
    planned[chosen] = iterations.repeat(LANES)[: len(chosen)]
    return planned
