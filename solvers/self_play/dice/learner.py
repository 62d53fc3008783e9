"""The dice network's gradient, from batches of rounds."""

from typing import Any

import numpy as np

from bluffkit.abstractions.dice_inputs import INPUTS, WIDTH, height_at
from bluffkit.policies.dice.network import DEPTH, ROWS, NetworkBlueprint, layers_in
from bluffkit.policies.dice.prospects import Prospects, blank_prospects
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.runtime.aligned import zero_rows
from bluffkit.runtime.archive import Arrays
from bluffkit.runtime.networks.layers import Matrix, backward, forward, new_layers
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.heads_up_dice.duel import fill_duels
from bluffkit.solvers.crowd import Crowd
from bluffkit.solvers.handover import fewest_players
from bluffkit.solvers.self_play.dice.gradient import ROWS_FILLED, Settings, new_buffers
from bluffkit.solvers.self_play.dice.rounds import Game, play_rounds
from bluffkit.solvers.self_play.learner import Learner, Schedule

_SHARDS, _STATES = 2, 32  # each shard is one job's rounds
_RATE, _STEADY = 4e-3, 3_000  # the second in updates
_LAST_LAYER = 4.3  # times the rate, since scores span many doublings
_HEAT, _COOLING, _COOLING_POWER = 35 / 9, 300, 0.3  # the first entropy over the last; in updates
_GREED, _RESPONDING = 22.0, 0.2  # as in `Settings`
# The entropy and the pull. A single round has exact payoffs, so it needs less smoothing.
_IN_A_MATCH, _IN_A_ROUND = (0.005, 0.015), (0.001, 0.03)
_CAUTION = 2.0  # doublings for each height above the expected count, before any training


class DiceLearner(Learner):
    schedule = Schedule(_SHARDS, _STEADY, slowing=0.6, averaged=12)

    def __init__(
        self,
        rules: DiceRules,
        fewest: int,
        prospects: Prospects,
        crowd: Crowd,
        seed: int,
        workers: Workers,
    ) -> None:
        self._game, self._prospects = Game(rules.start, rules.single_round, fewest), prospects
        network, average = zero_rows(ROWS, WIDTH), zero_rows(ROWS, WIDTH)
        network[:] = np.vstack(new_layers((INPUTS, *[WIDTH] * (DEPTH + 1)), seed, 0.0))
        network[-1] = [-_CAUTION * max(height_at(place), 0) for place in range(WIDTH)]
        super().__init__(layers_in(network), [_RATE] * DEPTH + [_LAST_LAYER * _RATE], seed, workers)
        average[:], self.average = network, layers_in(average)
        self._buffers = [
            new_buffers(network, average, prospects, crowd, rules.start.ladder, _STATES)
            for _ in range(_SHARDS)
        ]

    def _gradient(self, streams: list[int]) -> list[Matrix]:
        done, (entropy, pull) = (
            self.updates,
            _IN_A_ROUND if self._game.single_round else _IN_A_MATCH,
        )
        entropy *= max(_HEAT * (1 + done / _COOLING) ** -_COOLING_POWER, 1)
        # No round follows a single one, and prospects that are moved toward nothing diverge.
        prospect_rate = 0.0 if self._game.single_round else 0.03 / (1 + done / _STEADY) ** 0.5
        settings = Settings(entropy, pull, _GREED, _RESPONDING, prospect_rate)
        self._workers.map(
            lambda job: play_rounds(job[0], self._game, settings, _STATES, job[1]),
            zip(self._buffers, streams, strict=True),
        )
        batch = [own.batch for own in self._buffers]
        inputs = np.concatenate([own.inputs[: own.filled[ROWS_FILLED]] for own in batch])
        errors = np.concatenate([own.errors[: own.filled[ROWS_FILLED]] for own in batch])
        return backward(self._layers, forward(self._layers, inputs), errors / (_SHARDS * _STATES))

    def _own_arrays(self) -> Arrays:
        return self._prospects._asdict()

    def blueprint(self) -> NetworkBlueprint:
        weight, strength = np.vstack(self.average), self._prospects.strength
        return NetworkBlueprint(
            self._game.fewest, weight.astype(np.float16), strength.astype(np.float16)
        )


def new_learner(
    rules: DiceRules, duel: Any, crowd: Crowd, seed: int, workers: Workers
) -> DiceLearner:
    """One that hands over to this heads-up table, if the game needs one."""
    prospects, fewest = blank_prospects(), fewest_players(rules)
    if fewest > 2:
        fill_duels(rules.heads_up(), duel.heads_up_policy, prospects.duel)
    return DiceLearner(rules, fewest, prospects, crowd, seed, workers)
