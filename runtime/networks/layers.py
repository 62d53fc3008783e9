"""A multilayer perceptron's forward and backward passes. A layer is [input, then bias; output]."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float32]
Layers: TypeAlias = Sequence[Matrix]


@functools.cache
def _thread_pools() -> Any:
    import threadpoolctl  # reading a table does not need it

    return threadpoolctl.ThreadpoolController()  # which takes a while to find them


@contextmanager
def own_threads() -> Iterator[None]:
    """BLAS's threads would only fight with ours, and sum in another order."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


def new_layers(sizes: Sequence[int], seed: int, first_logit: float) -> list[Matrix]:
    """Until they are trained, every output is `first_logit`."""
    layers = [np.zeros((a + 1, b), np.float32) for a, b in itertools.pairwise(sizes)]
    draws = np.random.default_rng(seed)
    for layer in layers[:-1]:
        layer[:-1] = draws.normal(0, math.sqrt(2 / len(layer)), layer[:-1].shape)
    layers[-1][-1] = first_logit
    return layers


def forward(layers: Layers, inputs: Matrix) -> list[Matrix]:
    """The inputs, each hidden layer's activations, and the logits."""
    activations = [inputs]
    for layer in layers:
        sums = activations[-1] @ layer[:-1]
        sums += layer[-1]
        activations.append(sums if layer is layers[-1] else np.maximum(sums, 0, out=sums))
    return activations


def backward(layers: Layers, activations: Sequence[Matrix], errors: Matrix) -> list[Matrix]:
    """Each layer's gradient, from that of the logits."""
    slopes = [np.empty_like(layer) for layer in layers]
    for layer, slope, below in reversed(list(zip(layers, slopes, activations, strict=False))):
        np.matmul(below.T, errors, out=slope[:-1])
        slope[-1] = errors.sum(axis=0)
        if layer is not layers[0]:
            errors = errors @ layer[:-1].T
            errors *= below > 0
    return slopes
