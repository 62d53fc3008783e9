"""Solve a heads-up dice match by giving each round the work that the match needs from it."""

import functools
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import (
    EXCESS_CHANCES,
    OPENER,
    RESPONDER,
    ROLES,
    Place,
    Seat,
    Stakes,
    chances_in_match,
    first_place,
    importance_of,
    rounds_of,
    stakes_at,
    start_of,
)
from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.dice.table_policy import trie_policy
from bluffkit.policies.table import Bounds, Table
from bluffkit.rules import dice
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.archive import Arrays, require, under, vector, within
from bluffkit.runtime.threads import ALONE, Placed, Workers
from bluffkit.solvers.best_response.heads_up_dice.exploit import exploit_dice
from bluffkit.solvers.bid_tree.lone import LoneSolver
from bluffkit.solvers.bid_tree.round import RoundSolver
from bluffkit.solvers.bid_tree.small import SmallSolver, is_small
from bluffkit.solvers.bid_tree.tree import make_deal
from bluffkit.solvers.engine import Engine, Measurement, Stop, measurement_of_duel, never
from bluffkit.solvers.regret import Rule, tuned

# A growing tree must forget its early self much faster than a fixed one. Once it has settled,
# forgetting its regrets would only make it swing.
_AVERAGE_EXPONENT, _DISCOUNTS = 24.0, {"positive_exponent": 1.07, "until": 1000.0}
_SMALL_AVERAGE_EXPONENT, _SMALL_DISCOUNTS = 5.0, {"positive_exponent": 1.2}
# A round that the match never reaches is still solved, for front-ends that start elsewhere.
_LEAST_IMPORTANCE = 0.01
# A floor comes down once the two trees' own gaps are this share of their round's. An old tree takes
# long to recover from that, so the share falls with the iterations.
_CRAMPED, _YOUNG, _CRAMPED_WHEN_OLD = 0.8, 1000, 0.3
_WAVE = 0.5  # rounds at least this urgent, relative to the most urgent, are worked on together


def _tuned_rule(algorithm: str, average: float, discounts: dict[str, float]) -> Rule:
    return tuned(algorithm, average_exponent=average, **discounts if algorithm == "dcfr" else {})


def growing_rule(algorithm: str) -> Rule:
    return _tuned_rule(algorithm, _AVERAGE_EXPONENT, _DISCOUNTS)


class _Order(NamedTuple):
    until: int  # iterations
    loosen_at: int | None
    stakes: tuple[NDArray[np.float64], float] | None  # new ones, and their drift


def _work_on(
    solver: RoundSolver, order: _Order, stop: Stop, workers: Workers = ALONE
) -> dict[str, Any]:
    """Returns what has changed, for the engine's own copy if that is another."""
    if order.stakes is not None:
        solver.restake(*order.stakes)
    if solver.iterations == order.loosen_at and not stop():
        solver.loosen()
        solver.iterate(solver.iterations + 1, never, workers)  # so that it loosens only once
    solver.iterate(order.until, stop, workers)
    return {name: getattr(solver, name) for name in (*solver.REPORTED, "stakes")}


def _save(solver: RoundSolver, _: object) -> Arrays:
    return solver.save()


class BidTreeEngine(Engine):
    """An iteration is one of CFR in each round of the current wave."""

    name = "bid_tree"
    enough_for_endings = 6_000
    abstraction = "bid_tree"
    default_algorithm = "dcfr"
    default_target = 0.01
    precision = 2e-6

    def __init__(self, rules: DiceRules, algorithm: str, workers: Workers) -> None:
        self.iterations = 0
        self._rules, self._workers = rules, workers
        self._losses_vary = dice.has_varied_losses(rules.start.ladder)
        self._new_stakes: dict[
            RoundSolver, tuple[NDArray[np.float64], float]
        ] = {}  # as a wave begins
        self._rule = growing_rule(algorithm)
        self._small_rule = _tuned_rule(algorithm, _SMALL_AVERAGE_EXPONENT, _SMALL_DISCOUNTS)
        self._solver_of = self._make_solvers()
        self.solvers = list(dict.fromkeys(self._solver_of.values()))
        self._placed = {solver: Placed(solver) for solver in self.solvers}
        self._loosening = np.zeros(len(self.solvers), np.bool_)  # [solver] as its wave begins
        self._wave_start = np.full(len(self.solvers), -1)  # [solver] its iterations; -1 if idle

    def _make_solvers(self) -> Mapping[Seat, RoundSolver]:
        solvers: dict[Seat, RoundSolver] = {}
        for round_ in rounds_of(self._rules):
            start = start_of(self._rules, round_)
            pair: list[RoundSolver]
            if is_small(start.ladder):
                pair = [SmallSolver(start, self._small_rule)] * 2
            else:
                pair = [LoneSolver(start, role, self._rule) for role in ROLES]
            solvers |= {(round_, role): pair[role] for role in ROLES}
        return solvers

    @property
    def work(self) -> int:
        return sum(solver.work for solver in self.solvers)

    def regret_rules(self) -> list[Rule]:
        used = {solver.rule for solver in self.solvers}
        return [rule for rule in dict.fromkeys((self._rule, self._small_rule)) if rule in used]

    def warm_up(self) -> None:
        tiny = DiceRules(dice=1, sides=3)
        RoundSolver(make_deal(tiny.start), self._rule).warm_up()
        if any(isinstance(solver, SmallSolver) for solver in self.solvers):
            SmallSolver(tiny.start, self._rule).iterate(1, never)
        exploit_dice(tiny, trie_policy({}), self._workers)

    def advance(self, most: int, stop: Stop) -> None:
        if np.all(self._wave_start < 0):
            self._plan_wave()
        starts = {
            solver: start
            for solver, start in zip(self.solvers, self._wave_start.tolist(), strict=True)
            if start >= 0
        }
        length = min(solver.next_check(start) - start for solver, start in starts.items())
        done = min(solver.iterations - start for solver, start in starts.items())
        goal = min(done + most, length)
        orders = {
            solver: _Order(
                starts[solver] + goal,
                starts[solver] if loosens else None,
                self._new_stakes.pop(solver, None),
            )
            for solver, loosens in zip(self.solvers, self._loosening, strict=True)
            if solver in starts
        }
        wave = sorted(starts, key=lambda solver: -solver.size)
        job = functools.partial(_work_on, stop=never)
        if self._workers.is_local:
            job = functools.partial(_work_on, stop=stop, workers=self._workers)
        placed = [self._placed[solver] for solver in wave]
        reports = self._workers.visit(job, placed, [orders[solver] for solver in wave])
        for solver, report in zip(wave, reports, strict=True):
            vars(solver).update(report)

        reached = min(goal, *(solver.iterations - start for solver, start in starts.items()))
        self.iterations += reached - done
        if reached == length:
            self._wave_start[:] = -1

    def _plan_wave(self) -> None:
        """A gap falls as a power of the work put in, so the next work pays best where the gap
        is largest for the work so far.
        """
        importance: dict[RoundSolver, float] = defaultdict(float)
        for seat, share in self._importance().items():
            importance[self._solver_of[seat]] += share
        cramps, lags = self._cramps(), self._review_stakes()
        urgency = np.array(
            [
                max(importance[solver], _LEAST_IMPORTANCE)
                * (max(solver.gap, cramp, 1e-12) + lags.get(solver, 0.0))
                / (solver.work + 1e4)
                for solver, cramp in zip(self.solvers, cramps, strict=True)
            ]
        )
        self._loosening = np.array(cramps) > 0
        starts = [solver.iterations for solver in self.solvers]
        self._wave_start = np.where(urgency >= _WAVE * urgency.max(), starts, -1)

    def _review_stakes(self) -> dict[RoundSolver, float]:
        """Work out what each round should now play for. Returns how far it lags behind that."""
        if not self._losses_vary:
            return {}
        likely, most, lags = self._likely_chances(), self._most_chances(), {}
        for (round_, _), solver in self._solver_of.items():
            own = [stakes_at(self._rules, likely, (round_, OPENER))]
            own += [stakes_at(self._rules, most, (round_, 1 - role)) for role in ROLES]
            stakes = np.array([each.payoffs for each in own])
            moved = np.abs(stakes - (stakes if solver.stakes is None else solver.stakes))
            drift, *lag = moved[:, :, 0].mean(axis=1) @ EXCESS_CHANCES
            self._new_stakes[solver] = stakes, float(drift)
            lags[solver] = drift + sum(lag[role] for role in solver.roles)
        return lags

    def _cramps(self) -> list[float]:
        """[solver] its round's gap, if most of that comes from the bids that are barred."""
        cramps = dict.fromkeys(self.solvers, 0.0)
        for round_ in rounds_of(self._rules):
            first, second = (self._solver_of[round_, role] for role in ROLES)
            gap = first.conceded[OPENER] + second.conceded[RESPONDER] - 1
            youth = _YOUNG / max(first.iterations, second.iterations, _YOUNG)
            share = max(_CRAMPED * youth, _CRAMPED_WHEN_OLD)
            if first is not second and first.gap + second.gap < share * gap:
                likelier = max(first, second, key=lambda solver: solver.promise(gap))
                cramps[likelier] = gap * (likelier.floor > 0)
        return list(cramps.values())

    def _importance(self) -> dict[Seat, float]:
        """How much a seat's chance in its round moves the match, averaged over the first seats."""
        starts = (first_place(self._rules, role) for role in ROLES)
        return importance_of(self._rules, self._likely_chances(), self._likely_payoff, starts)

    def _likely_payoff(self, seat: Seat) -> float:
        """The middle of what is known."""
        own, other = ((seat[0], role) for role in (seat[1], 1 - seat[1]))
        facing = self._solver_of[other if self._losses_vary else own]
        return (1 - self._solver_of[own].conceded[own[1]] + facing.conceded[other[1]]) / 2

    def _likely_chances(self) -> dict[Place, float]:
        def blend(seat: Seat, stakes: Stakes) -> float:
            payoff, won, lost = self._likely_payoff(seat), stakes.chances[0], stakes.chances[-1]
            return lost + min(max(payoff, 0.0), 1.0) * (won - lost)

        return chances_in_match(self._rules, blend)

    def _conceded(self, seat: Seat) -> float:
        """The most that a best response gets against the table at this seat."""
        solver = self._solver_of[seat]
        return (solver.bounds if self._losses_vary else solver.conceded)[seat[1]]

    def _most_chances(self) -> dict[Place, float]:
        """A best response's. Where losses vary, a round's stakes always run from 0 to 1."""

        def at_most(seat: Seat, stakes: Stakes) -> float:
            won, lost = stakes.chances[0], stakes.chances[-1]
            # Against a poor table it can pay to lose a round.
            return lost + self._conceded((seat[0], 1 - seat[1])) * max(won - lost, 0.0)

        return chances_in_match(self._rules, at_most)

    def measure(self) -> Measurement:
        chances = self._most_chances()
        first, second = (chances[first_place(self._rules, role)] for role in ROLES)
        return measurement_of_duel(Bounds(0.0, first), Bounds(0.0, second))

    def table(self) -> DiceTable:
        tries = {seat: solver.tries[seat[1]] for seat, solver in self._solver_of.items()}
        return DiceTable(self._rules, tries)

    def certify(self, table: Table, interrupted: Stop, seconds: float) -> Measurement:
        assert isinstance(table, DiceTable)
        return exploit_dice(self._rules, trie_policy(table.tries), self._workers)

    def save(self) -> Arrays:
        arrays: Arrays = {
            "iterations": np.array([self.iterations]),
            "wave": self._wave_start,
            "loosening": self._loosening,
        }
        placed = list(self._placed.values())
        for index, saved in enumerate(self._workers.visit(_save, placed, self._loosening)):
            arrays |= under(f"tree{index}", saved)
        return arrays | under("table", self.table().to_arrays())

    def restore(self, arrays: Arrays) -> None:
        self._wave_start, self._loosening = arrays["wave"], vector(arrays, "loosening", np.bool_)
        require(self._wave_start.shape == self._loosening.shape == (len(self.solvers),))
        self.iterations = int(arrays["iterations"][0])
        for index, solver in enumerate(self.solvers):
            solver.restore(within(f"tree{index}", arrays))
        table = DiceTable.from_arrays(self._rules, within("table", arrays))
        for seat, trie in table.tries.items():
            self._solver_of[seat].tries[seat[1]] = trie
