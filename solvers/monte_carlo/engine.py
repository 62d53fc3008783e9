"""Solve multiplayer play by Monte Carlo CFR over an abstraction."""

import functools

import numpy as np

from bluffkit.abstractions.layers import EVERY, Abstraction
from bluffkit.abstractions.own import for_rules
from bluffkit.policies.blueprint import Blueprint
from bluffkit.policies.blueprint_rows import no_rows
from bluffkit.policies.game_table import GameTable
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.archive import Arrays, under, within
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.progress import SIZE, Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.attacked import LONGEST
from bluffkit.solvers.crowd import Crowd
from bluffkit.solvers.engine import Measurement, Stop
from bluffkit.solvers.handover import HandoverEngine, NewDuel
from bluffkit.solvers.monte_carlo.defaults import Defaults
from bluffkit.solvers.monte_carlo.learner import Learner
from bluffkit.solvers.monte_carlo.memory import CAPACITY, rows_in
from bluffkit.solvers.regret import RULES, discount_at, tuned


class MonteCarloEngine(HandoverEngine):
    """An iteration is a match, in each round of which every player has a turn as the hero."""

    name = "monte_carlo"
    abstraction = "fine"
    first_attack = 4_000

    def __init__(
        self,
        rules: Rules,
        algorithm: str,
        name: str,
        abstraction: Abstraction,
        seed: int,
        new_duel: NewDuel,
        crowd: Crowd,
        workers: Workers,
        progress: Progress,
    ) -> None:
        self._defaults: Defaults = rules.spec.sampling
        self._name, self._features = name, rules.spec.features.FEATURES
        super().__init__(rules, self._defaults.default_matches(rules), new_duel, workers, progress)
        if (rule := RULES[algorithm]).predictive:
            raise InputError("a predictive algorithm needs exact regrets, so it cannot be sampled")
        self._abstraction = for_rules(rules, abstraction)
        self._rule = tuned(
            algorithm, average_exponent=rule.average_exponent + self._defaults.forgetting
        )
        self._seed, self._crowd = seed, crowd
        self._begin()

    def _begin(self) -> None:
        self._learner = self._new_learner()

    def _new_learner(self) -> Learner:
        table = self._duel.policy
        is_plus = discount_at(self._rule, 1).negative == 0
        settings = self._defaults.settings._replace(
            seed=self._seed, fewest=self._fewest, drops_negatives=is_plus, trust=self._crowd.trust
        )
        if (
            self._abstraction.action_set == EVERY
        ):  # nothing is forgotten, so plain external sampling is sound
            settings = settings._replace(patience=1, inheritance=0.0, least_interest=1.0, stray=0.0)
        arguments = self._rules, table, self._crowd, self._abstraction
        new_game = functools.partial(self._defaults.new_game, *arguments)
        return Learner(
            new_game, self._abstraction, self._features, settings, self._rule, self._workers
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
        super().warm_up()

    def train(self, goal: int, stop: Stop) -> None:
        was_full = rows_in(self._learner.memory) == CAPACITY
        self._learner.train(goal, stop)
        self.iterations = self._learner.iterations
        if not was_full and rows_in(self._learner.memory) == CAPACITY:
            self._progress(SIZE, f"all {CAPACITY:,} rows are in use, so no more will split", None)

    def row_count(self) -> int:
        return rows_in(self._learner.memory) - 1  # the root plays nothing

    def is_spent(self, measurement: Measurement, improved_at: int) -> bool:
        return self.iterations >= LONGEST * self._defaults.usual_matches(self._rules)

    def table(self) -> GameTable:
        rows, use = self._learner.rows()
        reach = (Blueprint.REACH_UNIT * use).astype(np.float16)
        blueprint = Blueprint(self._abstraction, self._features, self._fewest, rows, reach)
        return self._table_with(blueprint, self._name)

    def _save(self) -> Arrays:
        # The rows keep their layers, even if a later version gives the name to others.
        empty = Blueprint(
            self._abstraction,
            self._features,
            self._fewest,
            no_rows(),
            np.zeros(1, np.float16),
        )
        return under("layers", empty.to_arrays()) | under("learner", self._learner.save())

    def _restore(self, arrays: Arrays) -> None:
        self._abstraction = Blueprint.from_arrays(
            within("layers", arrays), self._features
        ).abstraction
        for_rules(self._rules, self._abstraction)  # which checks it
        self._begin()
        self._learner.restore(within("learner", arrays))
        self.iterations = self._learner.iterations
