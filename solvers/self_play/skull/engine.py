"""The engine: train the networks, and fit a table to the policy network whenever one is wanted."""

from typing import cast

import numpy as np

from bluffkit.policies.skull.table import SkullTable, checked_subgames
from bluffkit.policies.solved import is_shipped, load_solved
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.runtime.archive import Arrays, require, under, within
from bluffkit.runtime.networks.layers import own_threads
from bluffkit.runtime.progress import Progress, silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.attacked import AttackedEngine
from bluffkit.solvers.engine import Stop, never
from bluffkit.solvers.self_play.skull.distilling import Fit, distil
from bluffkit.solvers.self_play.skull.learner import SkullLearner

PER_UPDATE = 64  # iterations
USUAL_ITERATIONS = 640_000
_EXAMPLES, _FEWEST_EXAMPLES, _MOST_EXAMPLES = 12, 5_000, 12_000_000  # the first for each iteration


class SkullSelfPlayEngine(AttackedEngine):
    """An iteration is 32 public states, so that it costs about as much as a sampled match."""

    name = "self_play"
    abstraction = "ranges"
    default_algorithm = "policy_gradient"
    closing_share = 0.35  # fitting the table takes a sixth as long as the training
    first_attack = USUAL_ITERATIONS // 64
    _rules: SkullRules

    def __init__(self, rules: SkullRules, seed: int, workers: Workers, progress: Progress) -> None:
        super().__init__(rules, USUAL_ITERATIONS, workers, progress)
        self._game = rules.public_game()
        self.learner = SkullLearner(self._game, seed, workers)
        self._endings = SkullTable.blank(rules).subgames
        if rules.players > 2 and is_shipped(rules.heads_up()):
            self._endings = cast(SkullTable, load_solved(rules.heads_up())).subgames
        self._fitted: dict[int, SkullTable] = {}

    def warm_up(self) -> None:
        here = Workers(1)
        learner = SkullLearner(self._game, 0, here)
        learner.train(1, never)
        distil(self._game, learner.policy, 2, Fit(1), here, silent)

    def train(self, goal: int, stop: Stop) -> None:
        self.learner.train(-(-goal // PER_UPDATE), stop)
        self.iterations = min(PER_UPDATE * self.learner.updates, goal)

    def table(self) -> SkullTable:
        if self.iterations not in self._fitted:
            fit = Fit(min(max(_EXAMPLES * self.iterations, _FEWEST_EXAMPLES), _MOST_EXAMPLES))
            fewest, policy = 3 if len(self._endings.own_belief) else 2, self.learner.policy
            with own_threads():
                trees = distil(self._game, policy, fewest, fit, self._workers, self._progress)
            self._fitted = {self.iterations: SkullTable(self._rules, self._endings, trees)}
            self._fitted[self.iterations].abstraction = self.abstraction
        return self._fitted[self.iterations]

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
