"""A multilayer perceptron whose outputs are chances, trained by Adam."""

import math
from collections.abc import Sequence

import numpy as np

from bluffkit.runtime.networks.layers import Matrix, backward, forward, new_layers
from bluffkit.runtime.networks.optimisers import Adam
from bluffkit.runtime.threads import Workers

_PARTS = 2  # of a batch. The number is fixed, so that no sum depends on the threads


class Mlp:
    def __init__(self, sizes: Sequence[int], seed: int, first_chance: float) -> None:
        """Until it is trained, every output is `first_chance`."""
        layers = new_layers(sizes, seed, math.log(first_chance / (1 - first_chance)))
        self._weights, self._updates = np.concatenate(layers, axis=None), 0
        self._adam = Adam(self._weights)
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
        self._adam.descend(self._weights, gradient, rate, self._updates)
        self._updates += 1

    def _gradient(self, inputs: Matrix, targets: Matrix, weights: Matrix) -> Matrix:
        activations = forward(self._layers, inputs)
        errors = (chances_of(activations[-1]) - targets) * weights
        return np.concatenate(backward(self._layers, activations, errors), axis=None)


def chances_of(logits: Matrix) -> Matrix:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)
