"""The engine: learn a network, beside a heads-up table for the last two players."""

from bluffkit.policies.dice.prospects import blank_prospects
from bluffkit.policies.game_table import GameTable
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.runtime.archive import Arrays, under, within
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.crowd import Crowd
from bluffkit.solvers.engine import Stop, never
from bluffkit.solvers.handover import HandoverEngine, NewDuel
from bluffkit.solvers.self_play.dice.learner import DiceLearner, new_learner

USUAL_UPDATES = 16_000


class DiceSelfPlayEngine(HandoverEngine):
    """An iteration is an update of the network."""

    name = "self_play"
    abstraction = "network"
    default_algorithm = "policy_gradient"
    first_attack = USUAL_UPDATES // 16  # so that no costly attack comes just before the last
    _rules: DiceRules

    def __init__(
        self,
        rules: DiceRules,
        crowd: Crowd,
        seed: int,
        workers: Workers,
        progress: Progress,
        new_duel: NewDuel,
    ) -> None:
        super().__init__(rules, USUAL_UPDATES, new_duel, workers, progress)
        self._crowd, self._seed = crowd, seed
        self._begin()

    def _begin(self) -> None:
        self._learner = new_learner(self._rules, self._duel, self._crowd, self._seed, self._workers)

    def _blank(self, seed: int, workers: Workers) -> DiceLearner:
        return DiceLearner(self._rules, self._fewest, blank_prospects(), self._crowd, seed, workers)

    def warm_up(self) -> None:
        self._blank(0, Workers(1)).train(1, never)
        super().warm_up()

    def train(self, goal: int, stop: Stop) -> None:
        self._learner.train(goal, stop)
        self.iterations = self._learner.updates

    def table(self) -> GameTable:
        return self._table_with(self._learner.blueprint(), self.abstraction)

    def _save(self) -> Arrays:
        return under("learner", self._learner.save())

    def _restore(self, arrays: Arrays) -> None:
        self._learner = self._blank(self._seed, self._workers)
        self._learner.restore(within("learner", arrays))
        self.iterations = self._learner.updates
