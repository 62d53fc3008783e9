"""Solve heads-up Skull in ever finer sweeps, each of which gives a whole table and its bound."""

import functools

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import (
    FIXED,
    OPPONENT,
    OWNER,
    Graph,
    choices_of,
    round_graphs,
    standings_of,
)
from bluffkit.abstractions.subgame_keys import index_of_standing
from bluffkit.policies.skull.policy import SkullPolicy, likely_chances
from bluffkit.policies.skull.subgames import no_subgames
from bluffkit.policies.skull.table import SkullTable, checked_subgames
from bluffkit.policies.table import Table
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull import Standing
from bluffkit.runtime.archive import Arrays, require, under, within
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.belief_grid.plan import Fineness
from bluffkit.solvers.belief_grid.sweep import Sweep
from bluffkit.solvers.belief_grid.visits import visits_to
from bluffkit.solvers.best_response.skull_bound import NOBODY, Known, bound_table
from bluffkit.solvers.engine import MAX_ITERATIONS, Engine, Measurement, Stop, never
from bluffkit.solvers.regret import tuned

_AVERAGE_EXPONENT = 3.0
_DCFR_DISCOUNTS = {"positive_exponent": 3.0, "negative_exponent": 0.4}
_AVERAGE_FROM = 0.4  # earlier iterations would weigh little, and are far from the last
_SURPRISE = 0.02  # a model of the opponent is inexact, so every move of its is given some chance
# Multiples of 12 put 3/4, 2/3 and 1/2, the beliefs after a random loss, on the grid.
_SWEEPS = (
    Fineness(1, 20, 3e-3),
    Fineness(2, 40, 2e-3),
    Fineness(4, 80, 1e-3),
    Fineness(12, 3000, 1e-4, 1e-6),
    Fineness(24, 6000, 3e-5, 3e-7),
    Fineness(48, 14_000, 1e-5, 5e-8),
    Fineness(96, 40_000, 2e-6, 2e-8),
    Fineness(96, 200_000, 1e-6, 2e-9),
)
_MOST_STEPS = 96


def _fineness(sweep: int) -> Fineness:
    beyond = 2 ** max(sweep + 1 - len(_SWEEPS), 0)
    steps, iterations, tolerance, least_gain = _SWEEPS[min(sweep, len(_SWEEPS) - 1)]
    return Fineness(steps, iterations * beyond, tolerance / beyond, least_gain / beyond)


class BeliefGridEngine(Engine):
    """An iteration is a subgame.

    With an opponent it finds a restricted Nash response, as the other engines do. It knows that
    opponent by how it is likely to play each standing, and not by what it really remembers.
    """

    name = "belief_grid"
    enough_for_endings = 40_000
    abstraction = "belief_grid"
    default_algorithm = "dcfr"
    default_target = 0.01
    precision = 1e-4

    def __init__(
        self,
        rules: SkullRules,
        algorithm: str,
        workers: Workers,
        opponent: SkullPolicy | None = None,
        trust: float = 1.0,
    ) -> None:
        self.iterations = 0
        self._rules, self._workers = rules, workers
        # With one flower, the paper's own discounts do better.
        discounts = _DCFR_DISCOUNTS if algorithm == "dcfr" and rules.flowers > 1 else {}
        self._rule = tuned(
            algorithm, average_exponent=_AVERAGE_EXPONENT, delay=_AVERAGE_FROM, **discounts
        )
        self._opponent, self._trust = opponent, trust
        self._known = functools.cache(self._model_opponent)
        self.sweeps_done = 0
        self._subgames = no_subgames()
        self._sweep = self._new_sweep(_fineness(0))
        self._measurement = bound_table(rules, self._subgames, workers)
        self._conceded = 2.0  # by the best table, over both seats, to the opponent it is solved for
        self._last_gain = 2.0

    def _new_sweep(self, fineness: Fineness) -> Sweep:
        return Sweep(self._rules, fineness, self._rule, self._known, self._subgames)

    def _model_opponent(self, standing: Standing) -> Known:
        if self._opponent is None:
            return NOBODY
        graph = round_graphs(standing).opposing
        share = np.where(np.repeat(graph.key == FIXED, np.diff(graph.first_edge)), graph.share, 0.0)
        for fork, position, secret in choices_of(standing, OPPONENT):
            chances = likely_chances(self._opponent, position, secret)
            edges = range(graph.first_edge[fork], graph.first_edge[fork + 1])
            for edge in edges:
                modelled = chances.get(graph.action[edge], 0.0)
                share[edge] = modelled + _SURPRISE * (1 / len(edges) - modelled)
        return Known(share, _reach(graph, share), self._trust)

    def warm_up(self) -> None:
        tiny = SkullRules(players=2, flowers=1, wins=1)
        sweep = Sweep(tiny, _fineness(0), self._rule, lambda _: NOBODY, no_subgames())
        while not sweep.finished:
            sweep.advance(MAX_ITERATIONS, never, self._workers)
        visits_to(tiny, sweep.table(), lambda _: NOBODY)
        for level in standings_of(self._rules):
            for standing in level:
                round_graphs(standing)
                self._known(standing)

    def advance(self, most: int, stop: Stop) -> None:
        self.iterations += self._sweep.advance(most, stop, self._workers)
        if not self._sweep.finished:
            return
        grid = self._sweep.grid
        firsts = [
            grid.first_page[index_of_standing(self._rules.start, seat)]
            for seat in (OWNER, OPPONENT)
        ]
        conceded = float(grid.conceded[firsts, 0].sum())
        self._last_gain = abs(self._conceded - conceded)
        if conceded < self._conceded:
            self._conceded, self._subgames = conceded, self._sweep.table()
            self._measurement = bound_table(self._rules, self._subgames, self._workers)
        self.sweeps_done += 1
        self._sweep = self._new_sweep(_fineness(self.sweeps_done))

    def measure(self) -> Measurement:
        if self._opponent is None:
            return self._measurement
        # Nothing bounds what the best counter-strategy wins, so the last sweep's gain stands in.
        if self._trust:
            return self._measurement._replace(shortfall=self._last_gain, is_estimate=True)
        return self._measurement._replace(shortfall=self._measurement.gap)

    def is_spent(self, measurement: Measurement, improved_at: int) -> bool:
        return super().is_spent(measurement, improved_at) or self.sweeps_done >= len(_SWEEPS)

    def table(self) -> SkullTable:
        return SkullTable(self._rules, self._subgames)

    def certify(self, table: Table, interrupted: Stop, seconds: float) -> Measurement:
        return self.measure()  # each sweep's table is bounded as written

    def save(self) -> Arrays:
        return {
            "counts": np.array([self.iterations, self.sweeps_done]),
            "figures": np.array([self._conceded, self._last_gain]),
            "fineness": np.array(self._sweep.fineness),  # so that _SWEEPS is free to change
            **under("table", self._subgames._asdict()),
            **under("sweep", self._sweep.save()),
        }

    def restore(self, arrays: Arrays) -> None:
        self.iterations, self.sweeps_done = map(int, arrays["counts"])
        self._conceded, self._last_gain = map(float, arrays["figures"])
        steps, planned, tolerance, least_gain = arrays["fineness"].tolist()
        require(0 <= self.sweeps_done < 40, 1 <= steps <= _MOST_STEPS, planned >= 1, tolerance >= 0)
        require(least_gain == 0 or (least_gain > 0 and steps % 12 == 0))
        self._subgames = checked_subgames(within("table", arrays))
        self._measurement = bound_table(self._rules, self._subgames, self._workers)
        self._sweep = self._new_sweep(Fineness(int(steps), int(planned), tolerance, least_gain))
        self._sweep.restore(
            within("sweep", arrays), checked_subgames(within("sweep/pages", arrays))
        )


def _reach(graph: Graph, share: NDArray[np.float64]) -> NDArray[np.float64]:
    reach = np.zeros((graph.slots, 2))
    reach[0, 0] = reach[1, 1] = 1
    sources = np.repeat(graph.source, np.diff(graph.first_edge))
    for source, target, passed in zip(sources, graph.target, share, strict=True):
        reach[target] += passed * reach[source]
    return reach
