"""Solve a heads-up dice match by giving each round the work that the match needs from it."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from bluffkit.abstractions.bid_trie import OPENER, RESPONDER
from bluffkit.abstractions.rounds import (
    Seat,
    chances_after,
    chances_in_match,
    first_seat,
    rounds_of,
    seat_after,
    seats_of,
    start_of,
)
from bluffkit.bots.dice_players import table_player
from bluffkit.lookup.dice_table import DiceTable
from bluffkit.lookup.table import Bounds, Table
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.archive import Arrays, require, under, within
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.bid_tree.round import CHECK_EVERY, RoundSolver
from bluffkit.solvers.bid_tree.tree import make_deal
from bluffkit.solvers.dice_response.exploit import exploit_dice
from bluffkit.solvers.engine import Engine, Measurement, Stop, measurement_of_duel
from bluffkit.solvers.regret import RULES, Rule

# A growing tree must forget its early self much faster than a fixed one.
_AVERAGE_EXPONENT = 14.0
_DCFR_ALPHA, _DCFR_BETA = 1.07, 0.15
# A round that the match never reaches is still solved, for front-ends that start elsewhere.
_LEAST_IMPORTANCE = 0.01
_WAVE = 0.5  # rounds at least this urgent, relative to the most urgent, are worked on together


def _tuned_rule(algorithm: str) -> Rule:
    rule = RULES[algorithm]._replace(average_exponent=_AVERAGE_EXPONENT)
    if algorithm == "dcfr":
        return rule._replace(positive_exponent=_DCFR_ALPHA, negative_exponent=_DCFR_BETA)
    return rule


class BidTreeEngine(Engine):
    """An iteration is one of CFR in each round of the current wave."""

    name = "bid_tree"
    abstraction = DiceTable.abstraction
    default_algorithm = "dcfr"
    default_target = 0.01
    precision = 2e-6

    def __init__(self, rules: DiceRules, algorithm: str, workers: Workers) -> None:
        self.iterations = 0
        self._rules, self._rule, self._workers = rules, _tuned_rule(algorithm), workers
        self._solver_of = self._make_solvers()
        self._solvers = list(dict.fromkeys(self._solver_of.values()))
        self._wave_start = np.full(len(self._solvers), -1)  # [solver] its iterations; -1 if idle

    def _make_solvers(self) -> Mapping[Seat, RoundSolver]:
        solvers = {
            round_: RoundSolver(make_deal(start_of(self._rules, round_)), self._rule)
            for round_ in rounds_of(self._rules)
        }
        return {seat: solvers[seat[0]] for seat in seats_of(self._rules)}

    def warm_up(self) -> None:
        tiny = DiceRules(dice=1, sides=3)
        RoundSolver(make_deal(tiny.start), self._rule).warm_up()
        exploit_dice(tiny, table_player({}), self._workers)

    def advance(self, most: int, stop: Stop) -> None:
        done = self.iterations % CHECK_EVERY
        if np.all(self._wave_start < 0):
            self._plan_wave()
        goal = min(done + most, CHECK_EVERY)
        goals = {
            solver: int(start) + goal
            for solver, start in zip(self._solvers, self._wave_start, strict=True)
            if start >= 0
        }
        wave = sorted(goals, key=lambda solver: -solver.size)
        # A tree that outweighs its share of the rest gets every thread to itself.
        while (
            wave
            and wave[0].can_share
            and (wave[0].size * self._workers.count > sum(solver.size for solver in wave))
        ):
            wave[0].iterate(goals[wave[0]], stop, self._workers)
            del wave[0]
        self._workers.map(lambda solver: solver.iterate(goals[solver], stop, None), wave)

        behind = max(goals[solver] - solver.iterations for solver in goals)
        self.iterations += goal - done - max(behind, 0)
        if goal == CHECK_EVERY and behind <= 0:
            self._wave_start[:] = -1

    def _plan_wave(self) -> None:
        """A gap falls as a power of the work put in, so the next work pays best where the gap
        is largest for the work so far.
        """
        importance: dict[RoundSolver, float] = defaultdict(float)
        for seat, share in self._importance().items():
            importance[self._solver_of[seat]] += share
        urgency = np.array(
            [
                max(importance[solver], _LEAST_IMPORTANCE)
                * max(solver.gap, 1e-12)
                / (solver.work + 1e4)
                for solver in self._solvers
            ]
        )
        starts = [solver.iterations for solver in self._solvers]
        self._wave_start = np.where(urgency >= _WAVE * urgency.max(), starts, -1)

    def _importance(self) -> dict[Seat, float]:
        """How much a seat's chance in its round moves the match, averaged over the first seats."""
        in_round = self._chance_in_round
        chances = chances_in_match(
            self._rules, lambda seat, won, lost: lost + in_round(seat) * (won - lost)
        )
        reach: dict[Seat | None, float] = defaultdict(float)
        reach.update({first_seat(self._rules, role): 0.5 for role in (OPENER, RESPONDER)})
        importance = {}
        for seat in reversed(chances):
            reach[seat_after(self._rules, seat, True)] += reach[seat] * in_round(seat)
            reach[seat_after(self._rules, seat, False)] += reach[seat] * (1 - in_round(seat))
            won, lost = chances_after(self._rules, chances, seat)
            importance[seat] = reach[seat] * abs(won - lost)
        return importance

    def _chance_in_round(self, seat: Seat) -> float:
        """The middle of what is known."""
        conceded = self._solver_of[seat].conceded
        return (1 - conceded[seat[1]] + conceded[1 - seat[1]]) / 2

    def _conceded(self, seat: Seat) -> float:
        """The most that a best response wins against the table at this seat."""
        return self._solver_of[seat].conceded[seat[1]]

    def measure(self) -> Measurement:
        def at_most(seat: Seat, won: float, lost: float) -> float:
            # Against a poor table it can pay to lose a round.
            return lost + self._conceded((seat[0], 1 - seat[1])) * max(won - lost, 0.0)

        chances = chances_in_match(self._rules, at_most)
        first, second = (chances[first_seat(self._rules, role)] for role in (OPENER, RESPONDER))
        return measurement_of_duel(Bounds(0.0, first), Bounds(0.0, second))

    def table(self) -> DiceTable:
        tries = {seat: solver.tries[seat[1]] for seat, solver in self._solver_of.items()}
        return DiceTable(self._rules, tries)

    def certify(self, table: Table) -> Measurement:
        assert isinstance(table, DiceTable)
        return exploit_dice(self._rules, table_player(table._tries), self._workers)

    def save(self) -> Arrays:
        arrays: Arrays = {"iterations": np.array([self.iterations]), "wave": self._wave_start}
        for index, solver in enumerate(self._solvers):
            arrays |= under(f"tree{index}", solver.save())
        return arrays | under("table", self.table()._to_arrays())

    def restore(self, arrays: Arrays) -> None:
        self.iterations, self._wave_start = int(arrays["iterations"][0]), arrays["wave"]
        require(self._wave_start.shape == (len(self._solvers),))
        for index, solver in enumerate(self._solvers):
            solver.restore(within(f"tree{index}", arrays))
        table = DiceTable._from_arrays(str(self._rules), within("table", arrays))
        for seat, trie in table._tries.items():
            self._solver_of[seat].tries[seat[1]] = trie
