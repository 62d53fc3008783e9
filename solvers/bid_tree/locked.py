"""Solve heads-up dice with some rows fixed."""

from collections.abc import Mapping

from bluffkit.abstractions.rounds import Seat
from bluffkit.policies.export.records import Record
from bluffkit.policies.table import Bounds, Table
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.bid_tree.engine import BidTreeEngine
from bluffkit.solvers.bid_tree.locks import rows_by_round
from bluffkit.solvers.bid_tree.round import RoundSolver
from bluffkit.solvers.engine import Measurement, Stop


class LockedEngine(BidTreeEngine):
    """Its value and its shortfall are in the game where nobody may depart from the fixed rows."""

    def __init__(
        self, rules: DiceRules, algorithm: str, workers: Workers, records: list[Record]
    ) -> None:
        self._fixed = rows_by_round(rules, records)
        super().__init__(rules, algorithm, workers)

    def _make_solvers(self) -> Mapping[Seat, RoundSolver]:
        solvers = super()._make_solvers()
        for solver, round_ in {solver: seat[0] for seat, solver in solvers.items()}.items():
            if round_ in self._fixed:
                solver.lock(self._fixed[round_])
        return solvers

    def measure(self) -> Measurement:
        bound = super().measure()
        return Measurement(Bounds(0.0, None), bound.value, shortfall=bound.exploitability.upper)

    def certify(self, table: Table, interrupted: Stop, seconds: float) -> Measurement:
        real = super().certify(table, interrupted, seconds).exploitability
        return self.measure()._replace(exploitability=real)
