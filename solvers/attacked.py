"""An engine with no exact measure of its own, whose tables are measured by the attacker."""

import math
import time
from abc import abstractmethod
from typing import ClassVar

from bluffkit.games.loading import load_game
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.table import Table
from bluffkit.rules.base import Rules
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.attacker import (
    new_attacker,
    usual_matches,
    with_bounds,
)
from bluffkit.solvers.engine import UNMEASURED, Engine, Measurement, Stop, next_attack
from bluffkit.solvers.sequence_form import profile

_FIRST_EFFORT, _LEAST_EFFORT = 0.01, 0.25  # of the attacker's usual: at all, and to end a solve
LONGEST = 4  # times the usual, for a solve with only a target
_STEP = 2.0  # seconds between reports


class AttackedEngine(Engine):
    first_attack: ClassVar[int]  # iterations
    default_target = None
    closing_share = 0.2

    def __init__(self, rules: Rules, usual: int, workers: Workers, progress: Progress) -> None:
        self._rules, self._workers, self._progress = rules, workers, progress
        self.iterations = self._measured_at = 0
        self.default_iterations = self._usual = usual
        self._measured = UNMEASURED

    @abstractmethod
    def train(self, goal: int, stop: Stop) -> None: ...

    def advance(self, most: int, stop: Stop) -> None:
        """Where it pauses changes nothing, so it goes by the clock, for the checkpoint's sake."""
        pause = time.monotonic() + _STEP
        goal = min(self.iterations + most, next_attack(self.first_attack, self.iterations))
        self.train(goal, lambda: stop() or time.monotonic() > pause)

    def is_spent(self, measurement: Measurement, improved_at: int) -> bool:
        return self.iterations >= LONGEST * self._usual

    def wants_certifying(self) -> bool:
        return self.iterations == next_attack(self.first_attack, self.iterations - 1)

    def measure(self) -> Measurement:
        return self._measured

    def certify(self, table: Table, interrupted: Stop, seconds: float) -> Measurement:
        if self._measured_at != self.iterations:
            self._attack(table, interrupted, seconds)
        return self._measured if self._measured_at == self.iterations else UNMEASURED

    def _attack(self, table: Table, stop: Stop, seconds: float) -> None:
        """The attacker's training keeps in step with the table's, up to its usual."""
        assert isinstance(table, GameTable)
        rules, effort = self._rules, min(self.iterations / self._usual, 1.0)
        if rules.spec.attacker is None:
            if not stop():
                self._measured, self._measured_at = self._walk(table), self.iterations
            return
        matches = math.ceil(max(effort, _FIRST_EFFORT) * usual_matches(rules))
        attacker = new_attacker(rules, table.policy, matches, self._workers)
        measured = attacker.measure(self._progress, stop, seconds)
        if measured.deviator is None:
            return
        if attacker.is_small(rules):
            proved = attacker.prove(self._progress, stop)
            if proved is None and not stop():
                proved = self._walk(table).exploitability
            measured = with_bounds(measured, proved)
        # An attacker with little training finds little in any table, which is no reason to stop.
        if measured.exploitability.upper is None and measured.effort >= _LEAST_EFFORT:
            assert measured.deviator is not None
            most = max(rules.payoff_at(measured.deviator.ci95[1]), 0.0)
            measured = measured._replace(shortfall=most, is_estimate=True)
        self._measured, self._measured_at = measured, self.iterations

    def _walk(self, table: Table) -> Measurement:
        game = load_game(self._rules)
        return profile.walk(game, table.to_openspiel(game), self._progress)
