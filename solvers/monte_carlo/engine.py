"""Solve multiplayer play by self-play, once the heads-up table that it hands over to is ready."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bluffkit.abstractions import dice_features
from bluffkit.policies.blueprint import Blueprint
from bluffkit.policies.blueprint_rows import no_rows
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.kinds import TABLES
from bluffkit.policies.solved import is_shipped, load_solved
from bluffkit.policies.table import Table
from bluffkit.rules import dice
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from bluffkit.runtime.archive import Arrays, under, within
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.progress import SIZE, Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.attacked import AttackedEngine
from bluffkit.solvers.engine import MAX_ITERATIONS, Engine, Measurement, Stop
from bluffkit.solvers.monte_carlo.defaults import DEFAULTS
from bluffkit.solvers.monte_carlo.game import Fixed
from bluffkit.solvers.monte_carlo.learner import Learner, Sparring
from bluffkit.solvers.monte_carlo.memory import CAPACITY, rows_in
from bluffkit.solvers.regret import RULES, Rule, discount_at, tuned

_MOST_DUEL_ITERATIONS = {DiceRules: 3_000, SkullRules: 40_000}
_LONGEST = 4  # times the usual matches, for a solve with only a target


class MonteCarloEngine(AttackedEngine):
    """An iteration is a match, in each round of which every player has a turn as the hero."""

    name = "monte_carlo"
    abstraction = "fine"
    first_attack = 4_000

    def __init__(
        self,
        rules: Rules,
        algorithm: str,
        abstraction: str,
        seed: int,
        new_duel: Callable[[Rules], Engine],
        partners: Sequence[Any],
        workers: Workers,
        progress: Progress,
    ) -> None:
        self._defaults, self._name = DEFAULTS[type(rules)], abstraction
        super().__init__(rules, self._defaults.default_matches(rules), workers, progress)
        self._abstraction, rule = self._defaults.abstractions[abstraction], RULES[algorithm]
        self._rule = tuned(
            algorithm, average_exponent=rule.average_exponent + self._defaults.forgetting
        )
        self._seed, self._partners = seed, partners
        _check_fit(rules, rule, self._abstraction.every_move)
        self._fewest = 2 if rules.players == 2 or rules.is_one_round else 3
        self._duel_engine: Engine | None = None
        self._duel = TABLES[type(rules)]._blank(rules)
        if self._fewest > 2 and is_shipped(rules.heads_up()):
            self._duel = load_solved(rules.heads_up())
        elif self._fewest > 2:
            self._duel_engine = new_duel(rules.heads_up())
            self._take_duel(self._duel_engine.table())
        self._learner = self._new_learner()

    def _take_duel(self, table: Table) -> None:
        assert isinstance(table, GameTable)
        self._duel = table

    def _new_learner(self) -> Learner:
        table, every_move = (
            self._duel._policy,
            self._abstraction.every_move,
        )
        is_plus = discount_at(self._rule, 1).negative == 0
        settings = self._defaults.settings._replace(
            seed=self._seed, fewest=self._fewest, drops_negatives=is_plus
        )
        if every_move:  # nothing is forgotten, so plain external sampling is sound
            settings = settings._replace(patience=1, inheritance=0.0, least_interest=1.0, stray=0.0)
        own_game, *others = (
            functools.partial(
                self._defaults.new_game,
                self._rules,
                Fixed(table, partner, place > 0),
                self._abstraction,
            )
            for place, partner in enumerate((self._partners[0], *self._partners))
        )
        ratio = self._defaults.sparring(self._rules) if self._fewest > 2 and not every_move else 0
        return Learner(
            own_game,
            self._abstraction,
            self._defaults.features,
            settings,
            self._rule,
            self._workers,
            Sparring(others, ratio) if ratio else None,
        )

    def warm_up(self) -> None:
        size = sum(array.nbytes for array in self._learner.memory)
        self._progress(
            SIZE,
            f"the {self._name} abstraction has {len(self._abstraction.layers)} layers, and grows "
            f"to at most {CAPACITY:,} rows in {size / 1e9:.2f} GB",
            None,
        )
        self._new_learner().warm_up()
        if self._duel_engine is not None:
            self._duel_engine.warm_up()

    def advance(self, most: int, stop: Stop) -> None:
        if self._duel_engine is not None:
            self._advance_duel(self._duel_engine, stop)
        else:
            super().advance(most, stop)

    def _train(self, goal: int, stop: Stop) -> None:
        was_full = rows_in(self._learner.memory) == CAPACITY
        self._learner.train(goal, stop)
        self.iterations = self._learner.iterations
        if not was_full and rows_in(self._learner.memory) == CAPACITY:
            self._progress(SIZE, f"all {CAPACITY:,} rows are in use, so no more will split", None)

    def _advance_duel(self, engine: Engine, stop: Stop) -> None:
        engine.advance(MAX_ITERATIONS, stop)
        gap = engine.measure().gap
        self._progress("Solving the heads-up game", f"exploitability {gap:.3g}", None)
        self._take_duel(engine.table())
        is_long = engine.iterations >= _MOST_DUEL_ITERATIONS[type(self._rules)]
        if gap <= (engine.default_target or 0) or is_long:
            self._duel_engine, self._learner = None, self._new_learner()

    def is_spent(self, measurement: Measurement, improved_at: int) -> bool:
        return self.iterations >= _LONGEST * self._defaults.usual_matches(self._rules)

    def table(self) -> GameTable:
        rows, use = self._learner.rows()
        reach = (Blueprint.REACH_UNIT * use).astype(np.float16)
        blueprint = Blueprint(self._abstraction, self._defaults.features, self._fewest, rows, reach)
        table = self._duel._with_blueprint(self._rules, blueprint)
        table.abstraction = self._name
        return table

    def save(self) -> Arrays:
        if self._duel_engine is not None:
            return under("duel_engine", self._duel_engine.save())
        # The rows keep their layers, even if a later version gives the name to others.
        empty = Blueprint(
            self._abstraction,
            self._defaults.features,
            self._fewest,
            no_rows(),
            np.zeros(1, np.float16),
        )
        arrays = under("duel", self._duel._to_arrays()) | under("layers", empty.to_arrays())
        return arrays | under("learner", self._learner.save())

    def restore(self, arrays: Arrays) -> None:
        if within("duel_engine", arrays):
            if self._duel_engine is not None:  # unless a heads-up table has shipped since
                self._duel_engine.restore(within("duel_engine", arrays))
                self._take_duel(self._duel_engine.table())
            return
        self._abstraction = Blueprint.from_arrays(
            within("layers", arrays), self._defaults.features
        ).abstraction
        _check_fit(self._rules, self._rule, self._abstraction.every_move)
        if self._fewest > 2:
            self._duel = self._duel._from_arrays(self._rules.heads_up(), within("duel", arrays))
        self._duel_engine, self._learner = None, self._new_learner()
        self._learner.restore(within("learner", arrays))
        self.iterations = self._learner.iterations


def _check_fit(rules: Rules, rule: Rule, every_move: bool) -> None:
    if rule.predictive:
        raise InputError("a predictive algorithm needs exact regrets, so it cannot be sampled")
    if every_move and isinstance(rules, DiceRules):
        bids = dice.bid_count(rules.start.ladder)
        if bids > dice_features.MOST_BIDS:
            raise InputError(
                f"the exact abstraction is for at most {dice_features.MOST_BIDS} bids, and this "
                f"game has {bids}; try fewer dice or sides"
            )
