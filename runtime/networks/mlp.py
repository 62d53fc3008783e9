"""A multilayer perceptron whose outputs are chances, trained by Adam (Kingma and Ba 2015)."""

import math
from collections.abc import Sequence

import numpy as np

from bluffkit.runtime.networks.layers import Matrix, backward, forward, new_layers
from bluffkit.runtime.threads import Workers

_MOMENTUM, _SQUARES_KEPT = 0.9, 0.995
_PARTS = 2  # of a batch. The number is fixed, so that no sum depends on the threads


class Mlp:
    def __init__(self, sizes: Sequence[int], seed: int, first_chance: float) -> None:
        """Until it is trained, every output is `first_chance`."""
        layers = new_layers(sizes, seed, math.log(first_chance / (1 - first_chance)))
        self._weights, self._updates = np.concatenate(layers, axis=None), 0
        self._mean, self._squares = np.zeros((2, len(self._weights)), np.float32)
        parts = np.split(self._weights, np.cumsum([layer.size for layer in layers[:-1]]))
        self._layers = [part.reshape(like.shape) for part, like in zip(parts, layers, strict=True)]

    def chances(self, inputs: Matrix) -> Matrix:
        return chances_of(forward(self._layers, inputs)[-1])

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

    def _gradient(self, inputs: Matrix, targets: Matrix, weights: Matrix) -> Matrix:
        activations = forward(self._layers, inputs)
        errors = (chances_of(activations[-1]) - targets) * weights
        return np.concatenate(backward(self._layers, activations, errors), axis=None)


def chances_of(logits: Matrix) -> Matrix:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)
