"""Tabular CFR for any game that fits in memory."""

import numpy as np

from bluffkit.policies.sequence_table import SequenceTable
from bluffkit.policies.table import Table
from bluffkit.runtime.archive import Arrays, require, vector
from bluffkit.solvers.engine import Engine, Measurement, Stop
from bluffkit.solvers.regret import RULES
from bluffkit.solvers.sequence_form import kernels, profile
from bluffkit.solvers.sequence_form.compile import SequenceForm
from bluffkit.solvers.sequence_form.kernels import Seat, Solution, Vector

# Measuring costs about two iterations, and on a tiny game Python's overhead counts for more.
_LEAST_ITERATIONS, _LEAST_WORK = 48, 2_000_000
_WORK_A_CALL = 50_000_000  # keeps the kernel short enough for Ctrl-C and the clock
_SAVED = ("regret", "strategy", "plan", "average")


class SequenceFormEngine(Engine):
    name = "sequence_form"
    abstraction = "none"
    default_algorithm = "dcfr"
    default_target = 0.001
    precision = 1e-14
    measures_exactly = True

    def __init__(self, form: SequenceForm, algorithm: str) -> None:
        self.iterations = 0
        self._measured: tuple[int, Measurement] | None = None
        self._form, self._rule = form, RULES[algorithm]
        self._seats = profile.seats_of(form)
        self._work = int(form.offsets[-1]) + sum(len(payoffs.own) for payoffs in form.payoffs)
        self._runs = [(seats, self._first_solution()) for seats in self._games()]

    def _games(self) -> list[tuple[Seat, ...]]:
        """The games to be solved side by side."""
        return [self._seats]

    def _weights(self) -> Vector:
        return self._runs[0][1].average

    def _first_solution(self) -> Solution:
        size = self._form.offsets[-1]
        strategy, plan = profile.strategy_and_plans(self._seats, np.zeros(size))
        return Solution(np.zeros(size), strategy, plan, np.zeros(size), np.zeros(size))

    def warm_up(self) -> None:
        kernels.iterate(*self._runs[0], self._rule, 1, 0)
        self.measure()

    def advance(self, most: int, stop: Stop) -> None:
        # Early on the steps are shorter, so that the curve has a beginning.
        usual = max(_LEAST_ITERATIONS, _LEAST_WORK // self._work, self.iterations // 25)
        goal = self.iterations + min(most, usual, max(7 * self.iterations, 1))
        while self.iterations < goal:
            last = min(goal, self.iterations + max(_WORK_A_CALL // self._work, 1))
            for seats, solution in self._runs:
                kernels.iterate(seats, solution, self._rule, self.iterations + 1, last)
            self.iterations = last
            if stop():
                return

    def measure(self) -> Measurement:
        if self._measured is None or self._measured[0] != self.iterations:
            self._measured = self.iterations, self._measure()
        return self._measured[1]

    def _measure(self) -> Measurement:
        return profile.measure(self._form, self._seats, self._weights())

    def table(self) -> SequenceTable:
        return profile.to_table(self._form, self._seats, self._weights())

    def certify(self, table: Table, interrupted: Stop) -> Measurement:
        return self.measure()  # the table holds these very float64 chances

    def save(self) -> Arrays:
        arrays: Arrays = {"iterations": np.array([self.iterations])}
        for index, (_, solution) in enumerate(self._runs):
            arrays |= {f"{name}{index}": getattr(solution, name) for name in _SAVED}
        return arrays

    def restore(self, arrays: Arrays) -> None:
        self.iterations, self._measured = int(arrays["iterations"][0]), None
        for index, (_, solution) in enumerate(self._runs):
            for name in _SAVED:
                saved = vector(arrays, f"{name}{index}", np.float64)
                require(len(saved) == len(solution.regret), np.isfinite(saved))
                getattr(solution, name)[:] = saved
