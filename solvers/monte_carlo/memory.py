"""A learner's memory: rows that split as they are used, and the worth of standings.

Threads share it with no locks. A lost update is only a little more noise.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.layers import NO_ROW
from bluffkit.runtime.aligned import LANES, LaneRows, padded, zero_rows
from bluffkit.runtime.jit import as_index, kernel, step
from bluffkit.runtime.lanes import load, store, where
from bluffkit.runtime.random import mix
from bluffkit.runtime.tickets import next_ticket
from bluffkit.solvers.monte_carlo.game import FINENESSES, Keys
from bluffkit.solvers.regret import Discount, flushed, updated

ROOT = 0
CAPACITY = 2**19  # rows
CODE_MASK = 2**32 - 1  # of an origin
_STANDINGS = 2**17  # at each fineness
_AMOUNT, _SAMPLES = range(2)
_DOUBT = 25  # samples, for each step of fineness
_SAMPLES_KEPT = 0.85  # after an epoch
_ROW_BITS = 24
_ROW_MASK = (1 << _ROW_BITS) - 1
_TINY = 1e-20  # anything smaller counts as zero


class Memory(NamedTuple):
    plan: NDArray[np.int64]  # as in Abstraction.plan, with no padding
    used: NDArray[np.int64]  # [1] rows
    lookup: NDArray[np.int64]  # a hash table of rows, each under the high bits of its key
    visits: NDArray[np.uint16]  # by hash, to the rows that do not exist yet
    origin: NDArray[np.int64]  # [row] its parent, and in the low 32 bits its code
    key: NDArray[np.int64]  # [row] a hash of its code and its ancestors'
    mass: NDArray[np.float32]  # [row] the weight of its updates
    regret: LaneRows  # [row, column]
    average: LaneRows  # [row, column]
    worth: NDArray[np.float32]  # [fineness, hash, 2] a standing's amounts add up to its worth


def new_memory(plan: NDArray[np.int64], slots: int) -> Memory:
    """Rows take up room only once they are used."""
    width = padded(1 + slots)
    return Memory(
        plan,
        np.ones(1, np.int64),
        np.zeros(2 * CAPACITY, np.int64),
        np.zeros(8 * CAPACITY, np.uint16),
        np.zeros(CAPACITY, np.int64),
        np.zeros(CAPACITY, np.int64),
        np.zeros(CAPACITY, np.float32),
        zero_rows(CAPACITY, width),
        zero_rows(CAPACITY, width),
        np.zeros((FINENESSES, _STANDINGS, 2), np.float32),
    )


def rows_in(memory: Memory) -> int:
    return min(int(memory.used[0]), CAPACITY)


@step
def blocks_of(rows: LaneRows) -> range:
    return range(0, rows.shape[1], LANES)


@step
def columns_above(rows: LaneRows, row: int, least: float) -> int:
    """A bit for each."""
    columns = 0
    for block in blocks_of(rows):
        columns |= as_index(load(rows, row, block) > least) << block
    return columns


@step
def find(memory: Memory, features: NDArray[np.int64]) -> tuple[int, int]:
    """The deepest row for these features, and the origin of the next deeper, or NO_ROW."""
    row = code = key = ROOT
    for place in range(len(memory.plan)):
        code = code * memory.plan[place, 1] + features[memory.plan[place, 0]]
        if memory.plan[place, 2]:
            # A key comes from the features alone, so the layers' cache misses can overlap.
            key = mix(key, code)
            child = memory.lookup[_place_of(memory, key)] & _ROW_MASK
            if child == ROOT:
                return row, row << 32 | code
            row, code = child, 0
    return row, NO_ROW


@step
def _place_of(memory: Memory, key: int) -> int:
    """Where in the hash table the row is, or would go."""
    last = len(memory.lookup) - 1
    place = key & last
    while memory.lookup[place] and (memory.lookup[place] ^ key) >> _ROW_BITS:
        place = place + 1 & last
    return int(place)


@step
def row_if_due(memory: Memory, origin: int, patience: int) -> int:
    """Count a visit to a missing row. After enough of them, returns a new row to be entered."""
    place = mix(1, origin) & len(memory.visits) - 1
    memory.visits[place] += 1
    is_first_layer = origin >> 32 == ROOT
    if not is_first_layer and memory.visits[place] < patience:
        return NO_ROW
    memory.visits[place] = 0
    row = next_ticket(memory.used)
    if row >= CAPACITY:
        return NO_ROW
    memory.origin[row] = origin
    return int(row)


@step
def enter(memory: Memory, row: int) -> None:
    origin = memory.origin[row]
    key = memory.key[row] = mix(memory.key[origin >> 32], origin & CODE_MASK)
    place = _place_of(memory, key)
    if not memory.lookup[place]:  # two threads may have made the same row
        memory.lookup[place] = key & ~_ROW_MASK | row


@kernel
def enter_rows(memory: Memory, rows: int) -> None:
    """Of a row that two threads both made, the first takes over what either one was used for."""
    for row in range(ROOT + 1, rows):
        parent = memory.origin[row] >> 32
        if parent != ROOT:
            memory.origin[row] = _entered(memory, parent) << 32 | memory.origin[row] & CODE_MASK
        enter(memory, row)
        first = _entered(memory, row)
        if first != row:
            if memory.mass[row] > memory.mass[first]:
                memory.mass[first] = memory.mass[row]
                for block in blocks_of(memory.regret):
                    store(memory.regret, first, block, load(memory.regret, row, block))
                    store(memory.average, first, block, load(memory.average, row, block))
            memory.mass[row] = 0


@step
def _entered(memory: Memory, row: int) -> int:
    """The row that is found under this one's key."""
    return as_index(memory.lookup[_place_of(memory, memory.key[row])] & _ROW_MASK)


def entered_rows(memory: Memory) -> NDArray[np.int64]:
    return np.sort(memory.lookup[memory.lookup != 0] & _ROW_MASK)


@kernel
def discount(memory: Memory, rows: int, regrets: Discount, mass: float, average: float) -> None:
    for row in range(rows):
        memory.mass[row] *= mass
        for block in blocks_of(memory.regret):
            regret = updated(load(memory.regret, row, block), 0.0, regrets)
            kept = load(memory.average, row, block) * average
            store(memory.regret, row, block, flushed(regret, _TINY))
            store(memory.average, row, block, where(kept > _TINY, kept, 0))


@kernel
def fade_samples(worth: NDArray[np.float32]) -> None:
    for fineness in range(FINENESSES):
        for place in range(_STANDINGS):
            if worth[fineness, place, _SAMPLES] > _TINY:
                worth[fineness, place, _SAMPLES] *= _SAMPLES_KEPT


@step
def worth_of(memory: Memory, keys: Keys) -> float:
    worth = 0.0
    for fineness, key in enumerate(keys):
        worth += memory.worth[fineness, mix(0, key) % _STANDINGS, _AMOUNT]
    return worth


@step
def learn_worth(memory: Memory, keys: Keys, found: float) -> None:
    """The coarsest key follows the running mean. The finer ones need evidence to depart from it."""
    error = found - worth_of(memory, keys)
    for fineness, key in enumerate(keys):
        entry = memory.worth[fineness, mix(0, key) % _STANDINGS]
        entry[_SAMPLES] += 1
        entry[_AMOUNT] += error / (entry[_SAMPLES] + 0.1 + _DOUBT * fineness)
