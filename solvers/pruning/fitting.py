"""Prune a table to a size.

Every part drops what is worth less than one price, in the chance to win the match for each byte.
A search on that price finds the largest table that fits.
"""

import math
from collections.abc import Callable
from typing import Any

from bluffkit.policies.game_table import GameTable
from bluffkit.policies.table import Table
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.pruning.blueprints import blueprint_pruner

_CHEAPEST, _FIRST, _DEAREST = map(math.log, (1e-13, 1e-6, 1.0))
_TRIALS, _CLOSE = 14, 0.985  # of the size that is allowed
_SLOPE = -0.4  # of the size's logarithm by the price's, until two trials say otherwise
_MOST_STRIDE = math.log(30)  # so that no trial is far larger than is wanted


def pruner(table: GameTable, workers: Workers) -> Callable[[float], GameTable]:
    """A game's own pruner also says how much its part counts for at a larger table."""
    spec = table.rules.spec
    heads_up, ending = spec.heads_up_pruner(table, workers) if spec.heads_up_pruner else (float, 1)
    weight = 1.0 if table.blueprint is None else ending
    blueprint = table.blueprint and blueprint_pruner(table.blueprint)
    kind: Any = type(table)

    def prune(price: float) -> GameTable:
        pruned: GameTable = kind(
            table.rules, heads_up(price / weight), blueprint and blueprint(price)
        )
        pruned.describe_as(table.header())
        return pruned

    return prune


def fitted(
    table: GameTable,
    most: int,
    size_of: Callable[[Table], int],
    workers: Workers,
    progress: Progress,
) -> GameTable:
    """The table itself if it fits."""
    progress("Pruning", "weighing the rows", None)
    prune, price, best = pruner(table, workers), _FIRST, None
    over: tuple[float, float] | None = None  # the nearest trials each side: a price, and a size
    under: tuple[float, float] | None = None
    goal = math.log(most * (1 + _CLOSE) / 2)
    for trial in range(2 * _TRIALS):
        pruned = table if price == _CHEAPEST else prune(math.exp(price))
        size = size_of(pruned)
        progress("Pruning", f"trial {trial + 1} took {size / 1e3:,.0f} KB", None)
        if size <= most:
            best, under = pruned, (price, math.log(size))
        elif price == _DEAREST:
            raise InputError(
                f"this table cannot be made smaller than {size / 1e3:,.1f} KB, unless it is "
                "fitted to a number of rows"
            )
        else:
            over = price, math.log(size)
        if best and (best is table or _CLOSE * most <= size <= most or trial >= _TRIALS):
            break
        if over and under:
            share = (over[1] - goal) / (over[1] - under[1])
            price = over[0] + min(max(share, 0.1), 0.9) * (under[0] - over[0])
        else:
            stride = 1.3 * (goal - math.log(size)) / _SLOPE
            stride = math.copysign(min(max(abs(stride), 0.2 * trial), _MOST_STRIDE), stride)
            price = min(max(price + stride, _CHEAPEST), _DEAREST)
    assert best is not None
    return best
