"""A multilayer perceptron whose outputs are chances, trained by Adam (Kingma and Ba 2015)."""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from bluffkit.runtime.threads import Workers

Matrix: TypeAlias = NDArray[np.float32]
_MOMENTUM, _SQUARES_KEPT = 0.9, 0.995
_PARTS = 2  # of a batch. The number is fixed, so that no sum depends on the threads


@contextmanager
def own_threads() -> Iterator[None]:
    """BLAS's threads would only fight with ours, and sum in another order."""
    with threadpool_limits(1, user_api="blas"):
        yield


class Mlp:
    def __init__(self, sizes: Sequence[int], seed: int, first_chance: float) -> None:
        """Until it is trained, every output is `first_chance`."""
        self._shapes = [(inputs + 1, outputs) for inputs, outputs in itertools.pairwise(sizes)]
        self._weights, self._mean, self._squares = np.zeros(
            (3, sum(map(math.prod, self._shapes))), np.float32
        )
        self.layers, self._updates = self._split(self._weights), 0  # [input, then bias; output]
        draws = np.random.default_rng(seed)
        for layer in self.layers[:-1]:
            layer[:-1] = draws.normal(0, math.sqrt(2 / len(layer)), layer[:-1].shape)
        self.layers[-1][-1] = math.log(first_chance / (1 - first_chance))

    def chances(self, inputs: Matrix) -> Matrix:
        return self._forward(inputs)[-1]

    def learn(
        self,
        inputs: Matrix,
        targets: Matrix,
        weights: Matrix,
        rate: float,
        workers: Workers | None = None,
    ) -> None:
        """One step down the cross-entropy, in which each output counts by its weight."""
        parts = zip(
            *(np.array_split(rows, _PARTS) for rows in (inputs, targets, weights)), strict=True
        )
        sums = (workers.map if workers else map)(lambda part: self._gradient(*part), parts)
        gradient = np.sum(list(sums), axis=0) / len(inputs)
        self._updates += 1
        self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
        # The floor keeps a dead unit's sums from decaying into denormal numbers, which are slow.
        self._squares += (1 - _SQUARES_KEPT) * (gradient * gradient + 1e-16 - self._squares)
        self._mean[np.abs(self._mean) < 1e-20] = 0
        rate *= math.sqrt(1 - _SQUARES_KEPT**self._updates) / (1 - _MOMENTUM**self._updates)
        self._weights -= rate * self._mean / np.sqrt(self._squares)

    def _split(self, flat: Matrix) -> list[Matrix]:
        ends = itertools.accumulate(map(math.prod, self._shapes))
        return [
            flat[end - math.prod(shape) : end].reshape(shape)
            for shape, end in zip(self._shapes, ends, strict=True)
        ]

    def _forward(self, inputs: Matrix) -> list[Matrix]:
        activations = [inputs]
        for layer in self.layers:
            sums = activations[-1] @ layer[:-1]
            sums += layer[-1]
            if layer is self.layers[-1]:
                sums[:] = 0.5 + 0.5 * np.tanh(sums / 2)
            activations.append(np.maximum(sums, 0, out=sums))
        return activations

    def _gradient(self, inputs: Matrix, targets: Matrix, weights: Matrix) -> Matrix:
        *activations, chances = self._forward(inputs)
        flat, error = np.empty_like(self._weights), (chances - targets) * weights
        for layer, slope, below in reversed(
            list(zip(self.layers, self._split(flat), activations, strict=True))
        ):
            np.matmul(below.T, error, out=slope[:-1])
            slope[-1] = error.sum(axis=0)
            if below is not inputs:
                error = error @ layer[:-1].T
                error *= below > 0
        return flat
