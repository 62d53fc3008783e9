"""The engine: train the networks, of which the policy is the table."""

import functools
from typing import cast

import numpy as np

from bluffkit.policies.skull.table import SkullTable, checked_subgames
from bluffkit.policies.solved import is_shipped, load_solved
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.runtime.archive import Arrays, require, under, within
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.attacked import AttackedEngine
from bluffkit.solvers.crowd import Crowd
from bluffkit.solvers.engine import Stop, never
from bluffkit.solvers.self_play.skull.learner import SkullLearner

PER_UPDATE = 64  # iterations
USUAL_ITERATIONS = 640_000


class SkullSelfPlayEngine(AttackedEngine):
    """An iteration is 32 public states, so that it costs about as much as a sampled match."""

    name = "self_play"
    abstraction = "ranges"
    default_algorithm = "policy_gradient"
    first_attack = USUAL_ITERATIONS // 64
    _rules: SkullRules

    def __init__(
        self, rules: SkullRules, crowd: Crowd, seed: int, workers: Workers, progress: Progress
    ) -> None:
        super().__init__(rules, USUAL_ITERATIONS, workers, progress)
        self._endings, fewest = SkullTable.blank(rules).subgames, 2
        if rules.players > 2 and is_shipped(rules.heads_up()):
            self._endings, fewest = cast(SkullTable, load_solved(rules.heads_up())).subgames, 3
        self._new_learner = functools.partial(SkullLearner, rules.public_game(), fewest, crowd)
        self.learner = self._new_learner(seed, workers)

    def warm_up(self) -> None:
        self._new_learner(0, Workers(1)).train(1, never)

    def train(self, goal: int, stop: Stop) -> None:
        self.learner.train(-(-goal // PER_UPDATE), stop)
        self.iterations = min(PER_UPDATE * self.learner.updates, goal)

    def table(self) -> SkullTable:
        table = SkullTable(self._rules, self._endings, self.learner.blueprint())
        table.abstraction = self.abstraction
        return table

    def save(self) -> Arrays:
        arrays = under("endings", self._endings._asdict()) | under("learner", self.learner.save())
        return arrays | {"iterations": np.array([self.iterations])}

    def restore(self, arrays: Arrays) -> None:
        self.iterations, self._endings = (
            int(arrays["iterations"][0]),
            checked_subgames(within("endings", arrays)),
        )
        self.learner.restore(within("learner", arrays))
        require(self.learner.updates == -(-self.iterations // PER_UPDATE))
