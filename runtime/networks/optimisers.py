"""Adam (Kingma and Ba 2015), and SOAP (Vyas et al. 2024): Adam in each layer's own eigenbases.

The floors in both keep a dead unit's sums from decaying into denormal numbers, which are slow.
"""

import math

import numpy as np

from bluffkit.runtime.networks.layers import Matrix

_MOMENTUM = 0.9
_ADAM_SQUARES_KEPT, _SOAP_SQUARES_KEPT, _SPREAD_KEPT = 0.995, 0.98, 0.95
_MEASURE_EVERY, _TURN_EVERY = 4, 32  # steps


def _unbiased(rate: float, squares_kept: float, done: int) -> float:
    return rate * (math.sqrt(1 - squares_kept ** (done + 1)) / (1 - _MOMENTUM ** (done + 1)))


class Adam:
    def __init__(self, weights: Matrix) -> None:
        self.mean, self.squares = np.zeros_like(weights), np.zeros_like(weights)

    def descend(self, weights: Matrix, gradient: Matrix, rate: float, done: int) -> None:
        """One step, after `done` others."""
        self.mean += (1 - _MOMENTUM) * (gradient - self.mean)
        self.squares += (1 - _ADAM_SQUARES_KEPT) * (gradient * gradient + 1e-16 - self.squares)
        self.mean[np.abs(self.mean) < 1e-20] = 0
        weights -= _unbiased(rate, _ADAM_SQUARES_KEPT, done) * self.mean / np.sqrt(self.squares)


class Soap(Adam):
    """For one layer. `mean` and `squares` are in the bases. Its attributes are all its state."""

    def __init__(self, weights: Matrix) -> None:
        super().__init__(weights)
        self.left_spread, self.right_spread = (np.zeros((n, n), np.float32) for n in weights.shape)
        self.left_basis, self.right_basis = (np.eye(n, dtype=np.float32) for n in weights.shape)

    def descend(self, weights: Matrix, gradient: Matrix, rate: float, done: int) -> None:
        mean, squares, left, right = self.mean, self.squares, self.left_basis, self.right_basis
        if done % _MEASURE_EVERY == 0:
            for spread, side in ((self.left_spread, gradient), (self.right_spread, gradient.T)):
                spread += (1 - _SPREAD_KEPT) * (side @ side.T + 1e-25 - spread)
        if done % _TURN_EVERY == 0:
            plain_mean = left @ mean @ right.T
            for spread, basis in ((self.left_spread, left), (self.right_spread, right)):
                basis[:] = np.linalg.eigh(spread.astype(np.float64))[1]
                basis[np.abs(basis) < 1e-8] = 0
            mean[:] = left.T @ plain_mean @ right
        turned = left.T @ gradient @ right
        mean += (1 - _MOMENTUM) * (turned + 1e-20 - mean)
        squares += (1 - _SOAP_SQUARES_KEPT) * (turned * turned + 1e-18 - squares)
        step = left @ np.clip(mean / np.sqrt(squares), -2, 2) @ right.T
        weights -= _unbiased(rate, _SOAP_SQUARES_KEPT, done) * step
