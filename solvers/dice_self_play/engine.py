"""The engine: learn the scores of moves, beside a heads-up table for the last two players."""

from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.dice.prospects import blank_prospects
from bluffkit.policies.dice.scores import ScoreBlueprint
from bluffkit.policies.game_table import GameTable
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.runtime.archive import Arrays, under, within
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.dice_self_play.learner import Learner, new_learner
from bluffkit.solvers.engine import Measurement, Stop, never
from bluffkit.solvers.handover import HandoverEngine, NewDuel

USUAL_MATCHES = 24_000
_LONGEST = 4  # times the usual, for a solve with only a target


class DiceSelfPlayEngine(HandoverEngine):
    """An iteration is a match, played until two are left."""

    name = "self_play"
    abstraction = "scores"
    default_algorithm = "policy_gradient"
    first_attack = USUAL_MATCHES // 16  # so that no costly attack comes just before the last
    _rules: DiceRules

    def __init__(
        self,
        rules: DiceRules,
        partner: DicePolicy,
        seed: int,
        new_duel: NewDuel,
        workers: Workers,
        progress: Progress,
    ) -> None:
        super().__init__(rules, USUAL_MATCHES, new_duel, workers, progress)
        self._partner, self._seed = partner, seed
        self._begin()

    def _begin(self) -> None:
        self._learner = new_learner(
            self._rules, self._duel, self._seed, self._workers, self._partner
        )

    def warm_up(self) -> None:
        Learner(self._rules, self._fewest, blank_prospects(), self._partner, 0, Workers(1)).train(
            1, never
        )
        super().warm_up()

    def _train(self, goal: int, stop: Stop) -> None:
        self._learner.train(goal, stop)
        self.iterations = self._learner.iterations

    def is_spent(self, measurement: Measurement, improved_at: int) -> bool:
        return self.iterations >= _LONGEST * USUAL_MATCHES

    def table(self) -> GameTable:
        return self._table_with(self._learner.blueprint(), self.abstraction)

    def _save(self) -> Arrays:
        # The scores keep their layers, even if a later version has others.
        blueprint = self._learner.blueprint()
        empty = blueprint.keeping(blueprint.reach < 0)
        return under("layers", empty.to_arrays()) | under("learner", self._learner.save())

    def _restore(self, arrays: Arrays) -> None:
        layers = ScoreBlueprint.from_arrays(within("layers", arrays)).layers
        self._learner = Learner(
            self._rules,
            self._fewest,
            blank_prospects(),
            self._partner,
            self._seed,
            self._workers,
            layers,
        )
        self._learner.restore(within("learner", arrays))
        self.iterations = self._learner.iterations
