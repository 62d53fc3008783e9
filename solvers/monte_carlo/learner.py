"""Train a memory in epochs, with a discount after each, and write its strategy out as rows."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.layers import Abstraction
from bluffkit.policies.blueprint import HEAVIEST
from bluffkit.policies.blueprint_rows import BlueprintRows
from bluffkit.policies.rows import starts_of
from bluffkit.runtime.archive import Arrays, require, vector
from bluffkit.runtime.threads import Workers
from bluffkit.runtime.tickets import new_tickets
from bluffkit.solvers.engine import Stop, never
from bluffkit.solvers.monte_carlo import memory, sampling
from bluffkit.solvers.monte_carlo.game import SampledGame
from bluffkit.solvers.monte_carlo.memory import CODE_MASK, ROOT
from bluffkit.solvers.monte_carlo.sampling import Settings
from bluffkit.solvers.regret import Rule, discount_at

_RAREST_MOVE = 0.01  # a row leaves out the moves that it makes less often than this
# Epoch k ends after this times k squared iterations. What a standing is worth travels back about a
# round in each, so a long match needs many.
_EPOCH = 4
_A_CALL = 512  # matches for each thread; it keeps a kernel short enough for Ctrl-C and the clock
_ROW_ARRAYS = ("origin", "mass", "regret", "average")


class Learner:
    def __init__(
        self,
        new_game: Callable[[], SampledGame],
        abstraction: Abstraction,
        features: Mapping[str, int],
        settings: Settings,
        rule: Rule,
        workers: Workers,
    ) -> None:
        self.iterations, steps = 0, sum(map(len, abstraction.layers))
        self.memory = memory.new_memory(abstraction.plan(features)[:steps].copy(), new_game().slots)
        self.settings, self._rule, self._workers = settings, rule, workers
        self._buffers = [(new_game(), sampling.new_work(self.memory)) for _ in range(workers.count)]

    def warm_up(self) -> None:
        """Call every kernel once. A learner that has done this is spoiled for solving."""
        memory.enter_rows(self.memory, ROOT)
        self.train(_EPOCH, never)

    def train(self, until: int, stop: Stop) -> None:
        while self.iterations < until and not stop():
            epoch = math.isqrt(self.iterations // _EPOCH) + 1
            end = min(until, _EPOCH * epoch**2, self.iterations + _A_CALL * len(self._buffers))
            self._play(end)
            if end == _EPOCH * epoch**2:
                self._discount(epoch)

    def _discount(self, epoch: int) -> None:
        kept = (epoch / (epoch + 1)) ** self._rule.average_exponent
        regrets = discount_at(self._rule, epoch)
        memory.discount(self.memory, memory.rows_in(self.memory), regrets, regrets.positive, kept)
        memory.fade_samples(self.memory.worth)

    def _play(self, end: int) -> None:
        first, tickets = self.iterations, new_tickets()
        buffers = (sampling.Buffers(*own, self.memory, self.settings) for own in self._buffers)
        self._workers.map(lambda each: sampling.play_matches(each, first, end, tickets), buffers)
        self.iterations = end

    def rows(self) -> tuple[BlueprintRows, NDArray[np.float32]]:
        """The average strategy less its rarest moves, and each row's share of all decisions."""
        order, parents = self._breadth_first()
        average = self.memory.average[order, 1:].astype(np.float64)
        use = average.sum(axis=1)
        # A row that only the hero has met has regrets, but no average yet.
        average[use == 0] = np.maximum(self.memory.regret[order[use == 0], 1:], 0)
        largest = average.max(axis=1, keepdims=True)
        weights = np.rint(HEAVIEST * average / np.where(largest > 0, largest, 1))
        weights[weights < _RAREST_MOVE * weights.sum(axis=1, keepdims=True)] = 0
        owner, slot = np.nonzero(weights)
        rows = BlueprintRows(
            (self.memory.origin[order] & CODE_MASK).astype(np.uint32),
            1 + starts_of(parents, len(order)),
            starts_of(owner, len(order)),
            slot.astype(np.uint8),
            weights[owner, slot].astype(np.uint8),
        )
        return rows, (use / max(use.sum(), 1e-300)).astype(np.float32)

    def _breadth_first(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The rows in a table's order, and for all but the root, its parent's place in that."""
        waiting = memory.entered_rows(self.memory)
        place = np.full(len(self.memory.origin), -1)
        place[ROOT], levels = 0, [np.array([ROOT])]
        while len(levels[-1]):
            origin = self.memory.origin[waiting]
            is_next = place[origin >> 32] >= 0
            keys = (place[origin >> 32] << 32 | origin & CODE_MASK)[is_next]
            level = waiting[is_next][np.unique(keys, return_index=True)[1]]
            place[level] = sum(map(len, levels)) + np.arange(len(level))
            levels.append(level)
            waiting = waiting[~is_next]
        order = np.concatenate(levels)
        return order, place[self.memory.origin[order[1:]] >> 32]

    def _hashed(self) -> Arrays:
        return {
            "visits": self.memory.visits,
            "worth": self.memory.worth.reshape(-1),
        }

    def save(self) -> Arrays:
        rows = memory.rows_in(self.memory)
        arrays = {name: getattr(self.memory, name)[:rows] for name in _ROW_ARRAYS}
        for name, flat in self._hashed().items():  # which are mostly zeros in a small game
            places = np.flatnonzero(flat).astype(np.uint32)
            arrays |= {name: flat[places], f"{name}_places": places}
        return arrays | {"iterations": np.array([self.iterations])}

    def restore(self, arrays: Arrays) -> None:
        origin = vector(arrays, "origin", np.int64)
        rows = len(origin)
        require(1 <= rows <= memory.CAPACITY, origin >= 0, origin >> 32 < rows)
        for name in _ROW_ARRAYS:
            own = getattr(self.memory, name)[:rows]
            saved = arrays[name]
            if own.ndim == saved.ndim == 2:  # a checkpoint's rows may be padded further
                saved = saved[:, : own.shape[1]]
            require(saved.shape == own.shape, np.isfinite(saved))
            own[:] = saved
        for name, flat in self._hashed().items():
            require(np.isfinite(arrays[name]))
            places = vector(arrays, f"{name}_places", np.uint32)
            flat[places] = arrays[name]
        require(self.memory.average[:rows] >= 0, self.memory.mass[:rows] >= 0)
        self.iterations, self.memory.used[0] = int(arrays["iterations"][0]), rows
        memory.enter_rows(self.memory, rows)
