"""How rows learn in self-play: by regret matching, with an average strategy to keep."""

import numpy as np

from bluffkit.runtime.aligned import LaneRows
from bluffkit.runtime.jit import as_index, step
from bluffkit.runtime.lanes import load, lowest_bit, spread, store, total, where
from bluffkit.solvers.monte_carlo.memory import ROOT, Memory, blocks_of, columns_above

_LEAST_DEBT = 1e-30
_WANDER = 0.05  # the share of moves that are drawn evenly while averaging


@step
def fill_chances(memory: Memory, row: int, offered: int, chances: LaneRows, depth: int) -> None:
    for block in blocks_of(memory.regret):
        regret = where(offered >> block, max(load(memory.regret, row, block), 0), 0)
        store(chances, depth, block, regret)
    if not _normalise(chances, depth):
        best = lowest_bit(offered)
        for column in range(best + 1, memory.regret.shape[1]):
            if offered >> column & 1 and memory.regret[row, column] > memory.regret[row, best]:
                best = column
        chances[depth, best] = 1


@step
def hopeful(memory: Memory, row: int) -> int:
    """A bit for each column whose regret is not negative."""
    return columns_above(memory.regret, row, -_LEAST_DEBT)


@step
def learn(
    memory: Memory, row: int, tried: int, values: LaneRows, depth: int, value: float, weight: float
) -> None:
    memory.mass[row] += weight
    for block in blocks_of(memory.regret):
        gain = where(tried >> block, load(values, depth, block) - value, 0)
        store(memory.regret, row, block, load(memory.regret, row, block) + weight * gain)


@step
def drop_negatives(memory: Memory, row: int) -> None:
    for block in blocks_of(memory.regret):
        store(memory.regret, row, block, max(load(memory.regret, row, block), 0))


@step
def inherit(memory: Memory, row: int, parent: int, mass: float) -> None:
    memory.mass[row] = min(mass, memory.mass[parent])
    share = memory.mass[row] / max(memory.mass[parent], 1e-20)
    for column in range(memory.regret.shape[1]):
        # Evidence against a move grows in step with the visits, and noise as their root.
        regret = memory.regret[parent, column]
        memory.regret[row, column] = regret * (share if regret < 0 else np.sqrt(share))
        memory.average[row, column] = memory.average[parent, column] * share


@step
def add_to_average(memory: Memory, row: int, offered: int, chances: LaneRows, reach: float) -> None:
    """Add the chances at depth 0 to the row's average, and leave at depth 1 those to draw from.

    Were moves drawn from the current strategies, a row would be averaged most when its strategy
    was at its worst, since that is when the others come for it.
    """
    for block in blocks_of(memory.regret):
        average = load(memory.average, row, block) + reach * load(chances, 0, block)
        if row != ROOT:
            store(memory.average, row, block, average)
        store(chances, 1, block, where(offered >> block, average, 0))
        store(chances, 2, block, where(offered >> block, 1, 0))
    wander = _WANDER if _normalise(chances, as_index(1)) else 1.0
    _normalise(chances, as_index(2))
    for block in blocks_of(memory.regret):
        usual, even = load(chances, 1, block), load(chances, 2, block)
        store(chances, 1, block, usual + wander * (even - usual))


@step
def _normalise(chances: LaneRows, depth: int) -> bool:
    """Returns whether there was anything to scale."""
    sums = spread(0)
    for block in blocks_of(chances):
        sums += load(chances, depth, block)
    whole = total(sums)
    if whole > 0:
        for block in blocks_of(chances):
            store(chances, depth, block, load(chances, depth, block) / whole)
    return bool(whole > 0)
