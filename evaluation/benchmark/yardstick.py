"""Y, the time that OpenSpiel's C++ CFR+ needs on this machine to solve `liars_dice` to 1e-4."""

import functools

import pyspiel

from bluffkit.evaluation.benchmark.timing import seconds_for

ITERATIONS = 1170
ITERATIONS_A_SAMPLE = 4


class Yardstick:
    """Sampled between our own timings, since a shared machine's speed drifts."""

    def __init__(self) -> None:
        self.samples: list[float] = []

    def sample(self) -> float:
        iteration = seconds_for(self._solver.evaluate_and_update_policy, ITERATIONS_A_SAMPLE)
        self.samples.append(ITERATIONS * iteration)
        return self.samples[-1]

    @functools.cached_property
    def _solver(self) -> pyspiel.CFRPlusSolver:
        solver = pyspiel.CFRPlusSolver(pyspiel.load_game("liars_dice"))
        solver.evaluate_and_update_policy()  # the first is slower, and would flatter us
        return solver
