"""How a deviator's rows learn: play as the fixed player would, until a move is shown to do better.

Against fixed opponents there is nothing to balance, and regret matching only chases noise. So a
column's `regret` is the sum of its gains over following, and its `average` the number of its
trials. A row's `mass` is the mean square of a gain.
"""

import math

from bluffkit.runtime.jit import as_index, step
from bluffkit.runtime.lanes import Rows, load, lowest_bit, store, total, where
from bluffkit.solvers.monte_carlo.memory import FOLLOW, Memory, blocks_of, columns_above

_SQUARES_WINDOW = 200.0  # visits


@step
def fill_chances(
    memory: Memory, row: int, offered: int, chances: Rows, depth: int, caution: float
) -> None:
    best, most = as_index(FOLLOW), 0.0
    gaining = offered & columns_above(memory.regret, row, 0.0)
    while gaining:
        column, gaining = lowest_bit(gaining), gaining & gaining - 1
        trials = memory.average[row, column] + 1
        gain = memory.regret[row, column] / trials - caution * math.sqrt(memory.mass[row] / trials)
        if gain > most:
            best, most = column, gain
    for block in blocks_of(memory.regret):
        store(chances, depth, block, where(1 << best >> block, 1, 0))


@step
def hopeful(memory: Memory, row: int, chosen: int) -> int:
    """A bit for each column that is within a standard error of the chosen one."""
    best = memory.regret[row, chosen] / (memory.average[row, chosen] + 1)
    columns = 1 << FOLLOW
    for block in blocks_of(memory.regret):
        trials = load(memory.average, row, block)
        behind = max(best * trials - load(memory.regret, row, block), 0)
        columns |= as_index(behind * behind <= memory.mass[row] * trials) << block
    return columns


@step
def learn(memory: Memory, row: int, tried: int, values: Rows, depth: int) -> None:
    squares = moves = 0.0
    for block in blocks_of(memory.regret):
        gain = where(tried >> block, load(values, depth, block) - values[depth, FOLLOW], 0)
        trial = where(tried >> block, 1, 0)
        store(memory.regret, row, block, load(memory.regret, row, block) + gain)
        store(memory.average, row, block, load(memory.average, row, block) + trial)
        squares, moves = squares + total(gain * gain), moves + total(trial)
    if moves > 1:
        window = min(memory.average[row, FOLLOW], _SQUARES_WINDOW)
        memory.mass[row] += (squares / (moves - 1) - memory.mass[row]) / window


@step
def inherit(memory: Memory, row: int, parent: int, trials: float) -> None:
    memory.mass[row] = memory.mass[parent]
    share = min(trials / max(memory.average[parent, FOLLOW], 1.0), 1.0)
    for block in blocks_of(memory.regret):
        store(memory.regret, row, block, share * load(memory.regret, parent, block))
        store(memory.average, row, block, share * load(memory.average, parent, block))
