"""The loop of self-play: its schedule, its running average and its checkpoint."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from bluffkit.runtime.archive import Arrays, require, under
from bluffkit.runtime.networks.layers import Layers, Matrix, own_threads
from bluffkit.runtime.networks.optimisers import Soap
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import Stop

_WARMING = 30  # updates


class Schedule(NamedTuple):
    shards: int  # of an update's games. It is fixed, so that no result depends on the threads
    steady: int  # updates, after which the rate falls
    slowing: float  # the power by which it does
    averaged: int  # the running average looks back over one in so many of the updates


class Learner(ABC):
    """Nothing in it depends on how long the solve will be, so any can be carried on."""

    schedule: ClassVar[Schedule]

    def __init__(self, layers: Layers, rates: Sequence[float], seed: int, workers: Workers) -> None:
        self.updates, self.average = 0, [layer.copy() for layer in layers]
        self._layers, self._rates, self._seed, self._workers = layers, rates, seed, workers
        self._optimisers = [Soap(layer) for layer in layers]

    @abstractmethod
    def _gradient(self, streams: list[int]) -> list[Matrix]:
        """Each layer's, from a shard of games on each of these random streams."""

    @abstractmethod
    def _own_arrays(self) -> Arrays:
        """Whatever else it keeps from one update to the next."""

    def train(self, until: int, stop: Stop) -> None:
        with own_threads():
            while self.updates < until and not stop():
                self._update()
                self.updates += 1

    def _update(self) -> None:
        done, (shards, steady, slowing, averaged) = self.updates, self.schedule
        draws = np.random.default_rng([self._seed, done])
        slopes = self._gradient(draws.integers(2**62, size=shards).tolist())
        pace = min((done + 1) / _WARMING, 1) * (1 + done / steady) ** -slowing

        def descend(index: int) -> None:
            layer, average = self._layers[index], self.average[index]
            self._optimisers[index].descend(layer, slopes[index], self._rates[index] * pace, done)
            average += min(averaged / (done + 1), 1) * (layer - average)

        self._workers.map(descend, range(len(slopes)))

    def _arrays(self) -> Arrays:
        arrays = self._own_arrays()
        for index, optimiser in enumerate(self._optimisers):
            weights = {"current": self._layers[index], "average": self.average[index]}
            arrays |= under(f"layer{index}", weights | vars(optimiser))
        return arrays

    def save(self) -> Arrays:
        return self._arrays() | {"updates": np.array([self.updates])}

    def restore(self, arrays: Arrays) -> None:
        for name, own in self._arrays().items():
            require(arrays[name].shape == own.shape, np.isfinite(arrays[name]))
            own[:] = arrays[name]
        self.updates = int(arrays["updates"][0])
        require(self.updates >= 0)
