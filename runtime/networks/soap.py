"""SOAP (Vyas et al. 2024): Adam, in the eigenbases of each layer's gradients."""

import math
from typing import NamedTuple

import numpy as np

from bluffkit.runtime.networks.layers import Matrix

_MOMENTUM, _SQUARES_KEPT, _SPREAD_KEPT = 0.9, 0.98, 0.95
_MEASURE_EVERY, _TURN_EVERY = 4, 32  # steps


class Moments(NamedTuple):
    """One layer's. `mean` and `squares` are in the bases."""

    mean: Matrix
    squares: Matrix
    left_spread: Matrix
    right_spread: Matrix
    left_basis: Matrix
    right_basis: Matrix


def new_moments(layer: Matrix) -> Moments:
    spreads = [np.zeros((size, size), np.float32) for size in layer.shape]
    bases = [np.eye(size, dtype=np.float32) for size in layer.shape]
    return Moments(np.zeros_like(layer), np.zeros_like(layer), *spreads, *bases)


def descend(layer: Matrix, gradient: Matrix, moments: Moments, rate: float, done: int) -> None:
    """One step, after `done` others."""
    mean, squares, left_spread, right_spread, left, right = moments
    if done % _MEASURE_EVERY == 0:
        for spread, side in ((left_spread, gradient), (right_spread, gradient.T)):
            # The floors keep a dead unit's sums from becoming denormal numbers, which are slow.
            spread += (1 - _SPREAD_KEPT) * (side @ side.T + 1e-25 - spread)
    if done % _TURN_EVERY == 0:
        plain_mean = left @ mean @ right.T
        for spread, basis in ((left_spread, left), (right_spread, right)):
            basis[:] = np.linalg.eigh(spread.astype(np.float64))[1]
            basis[np.abs(basis) < 1e-8] = 0
        mean[:] = left.T @ plain_mean @ right
    turned = left.T @ gradient @ right
    mean += (1 - _MOMENTUM) * (turned + 1e-20 - mean)
    squares += (1 - _SQUARES_KEPT) * (turned * turned + 1e-18 - squares)
    rate *= math.sqrt(1 - _SQUARES_KEPT ** (done + 1)) / (1 - _MOMENTUM ** (done + 1))
    layer -= rate * (left @ np.clip(mean / np.sqrt(squares), -2, 2) @ right.T)
