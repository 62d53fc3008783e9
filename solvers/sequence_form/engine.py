"""Tabular CFR for any game that fits in memory."""

import functools
from collections.abc import Callable

import numpy as np

from bluffkit.policies.sequence_table import SequenceTable
from bluffkit.policies.table import Table
from bluffkit.runtime.aligned import Vector, aligned
from bluffkit.runtime.archive import Arrays, require, vector
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import Engine, Measurement, Stop
from bluffkit.solvers.regret import RULES
from bluffkit.solvers.sequence_form import kernels, profile
from bluffkit.solvers.sequence_form.compile import SequenceForm
from bluffkit.solvers.sequence_form.kernels import Game, Solution
from bluffkit.solvers.sequence_form.tasks import for_iteration

# Measuring costs about two iterations, and on a tiny game Python's overhead counts for more.
_LEAST_ITERATIONS, _LEAST_WORK = 48, 2_000_000
_WORK_A_CALL = 50_000_000  # keeps the kernel short enough for Ctrl-C and the clock
_MOST_WORK = 200 * _WORK_A_CALL  # between measurements, at which a checkpoint can be written
_TARGET, _PRECISION = 0.001, 1e-14
_USUAL_STAKES = 1, 100  # beyond which the default target is scaled to a game's
_SAVED = ("regret", "strategy", "plan", "average")


class SequenceFormEngine(Engine):
    name = "sequence_form"
    abstraction = "none"
    # Predicting in full is far faster than DCFR in most games, but slower in poker and dice.
    default_algorithm = "pdcfr+(alpha=2,gamma=3,prediction=0.2)"
    measures_exactly = True

    def __init__(
        self, form: SequenceForm, algorithm: str, workers: Workers = profile.ALONE
    ) -> None:
        self.iterations = 0
        self._measured: tuple[int, Measurement] | None = None
        self._form, self._rule = form, RULES[algorithm]
        self._game, self._tasks = profile.game_of(form), for_iteration(form.layout)
        low, high = _USUAL_STAKES
        scale = min(max(1.0, form.stakes / high), form.stakes / low)
        self.default_target = float(f"{_TARGET * scale:.1g}")
        self.precision = _PRECISION * form.stakes
        self._work = int(form.offsets[-1]) + len(form.payoffs.pattern)
        self._assessor = profile.Assessor(form, workers)
        self._runs = [(game, self._first_solution()) for game in self._games()]

    def _games(self) -> list[Game]:
        """The games to be solved side by side."""
        return [self._game]

    def _weights(self) -> Vector:
        return self._runs[0][1].average

    def _first_solution(self) -> Solution:
        regret, average, values = (profile.in_slots(self._form, 0.0) for _ in range(3))
        weights = self._game.locked.clip(0) if len(self._game.locked) else average
        strategy, plan = self._assessor.strategy_and_plans(weights)
        return Solution(regret, strategy, plan, average, values)

    def warm_up(self) -> None:
        self._iterate(self.iterations)
        self.measure()

    def advance(self, most: int, stop: Stop) -> None:
        # Early on the steps are shorter, so that the curve has a beginning.
        usual = max(_LEAST_ITERATIONS, _LEAST_WORK // self._work, self.iterations // 25)
        longest = max(min(7 * self.iterations, _MOST_WORK // self._work), 1)
        goal = self.iterations + min(most, usual, longest)
        while self.iterations < goal:
            self._iterate(min(goal, self.iterations + max(_WORK_A_CALL // self._work, 1)))
            if stop():
                return

    def _iterate(self, last: int) -> None:
        first, tasks = self.iterations + 1, self._tasks
        for game, solution in self._runs:
            work = functools.partial(kernels.iterate, game, solution, self._rule, first, tasks)
            self._assessor.relay.run(work, tasks.phases, last + 1 - first)
        self.iterations = last

    def measure(self) -> Measurement:
        if self._measured is None or self._measured[0] != self.iterations:
            self._measured = self.iterations, self.measure_afresh()
        return self._measured[1]

    def measure_afresh(self) -> Measurement:
        return self._assessor.measure(self._game, self._weights())

    def table(self) -> SequenceTable:
        return self._table_of(self._weights())

    def snapshot(self) -> Callable[[], Table]:
        weights = aligned(len(self._weights()))
        weights[:] = self._weights()
        return functools.partial(self._table_of, weights)

    def _table_of(self, weights: Vector) -> SequenceTable:
        strategy, plans = self._assessor.strategy_and_plans(weights)
        return profile.to_table(self._form, self._game, strategy, plans)

    def certify(self, table: Table, interrupted: Stop, seconds: float) -> Measurement:
        return self.measure()  # the table holds these very float64 chances

    def save(self) -> Arrays:
        arrays: Arrays = {"iterations": np.array([self.iterations])}
        for index, (_, solution) in enumerate(self._runs):
            arrays |= {
                f"{name}{index}": getattr(solution, name)[self._form.slot] for name in _SAVED
            }
        return arrays

    def restore(self, arrays: Arrays) -> None:
        self.iterations, self._measured = int(arrays["iterations"][0]), None
        for index, (_, solution) in enumerate(self._runs):
            for name in _SAVED:
                saved = vector(arrays, f"{name}{index}", np.float64)
                require(len(saved) == len(self._form.slot), np.isfinite(saved))
                getattr(solution, name)[self._form.slot] = saved
