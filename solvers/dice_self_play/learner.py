"""Train the scores in batches of matches, keep their running average, and write that out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.dice_move_features import CALL_LAYERS, COUNTS, HEIGHTS, RAISE_LAYERS
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.dice.prospects import Prospects, blank_prospects
from bluffkit.policies.dice.scores import DOUBLING, Layers, ScoreBlueprint
from bluffkit.policies.dice.table_policy import trie_policy
from bluffkit.rules import tally
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.runtime.archive import Arrays, require, vector
from bluffkit.runtime.threads import Workers
from bluffkit.runtime.tickets import new_tickets
from bluffkit.solvers.best_response.heads_up_dice.duel import fill_duels
from bluffkit.solvers.dice_self_play.gradient import Settings, new_buffers
from bluffkit.solvers.dice_self_play.matches import Matches, play_matches
from bluffkit.solvers.dice_self_play.nodes import new_deck, new_model
from bluffkit.solvers.engine import Stop
from bluffkit.solvers.handover import fewest_players

LAYERS = RAISE_LAYERS, CALL_LAYERS
_BATCH = 100  # matches; it keeps a kernel short enough for Ctrl-C and the clock
_AVERAGE_EVERY, _AVERAGE_EXPONENT = 5, 6  # batches; the k-th of those has the weight k^e
_FIRST_ENTROPY, _COOLING = 0.03, 2_000  # the last in matches
# The last entropy, and the toll on safe raises. With less of either, the rounds of a match go in
# cycles, or run longer than the features can follow. A small game has an equilibrium to find.
_IN_A_MATCH, _OTHERWISE = (0.009, 0.03), (0.002, 0.0)
_SPARRING = 0.15  # the weight of a round against the bots
# Bids. Clues must settle long before the scores do, which are learned in terms of them.
_CLUE_MEMORY = 200
_SHORT_STARTS = 0.15  # the share of matches in which all begin with fewer dice
_SLIGHT = 2  # a score no further than this from 0 is stored as 0


class Learner:
    def __init__(
        self,
        rules: DiceRules,
        fewest: int,
        prospects: Prospects,
        partner: DicePolicy | None,
        seed: int,
        workers: Workers,
        layers: Layers = LAYERS,
    ) -> None:
        self.iterations, self.prospects = 0, prospects
        self._rules, self._fewest, self._seed, self._workers = rules, fewest, seed, workers
        self.layers, self._model = layers, new_model(layers)
        self._average = np.zeros((len(self._model.reach), HEIGHTS, COUNTS), np.float32)
        # Between two there is an equilibrium to find, which sparring would only spoil.
        self.sparring = _SPARRING if partner is not None and fewest > 2 else 0.0
        deck, partner = new_deck(rules.start.ladder), partner or trie_policy({})
        self._buffers = [
            new_buffers(self._model, deck, prospects, partner, rules.sides)
            for _ in range(workers.count)
        ]

    def train(self, until: int, stop: Stop) -> None:
        while self.iterations < until and not stop():
            batch, done = divmod(self.iterations, _BATCH)
            self._play(batch, self._starts(batch)[done : until - batch * _BATCH])
            times, left = divmod(self.iterations, _BATCH * _AVERAGE_EVERY)
            if left == 0:
                average = self._average[: self._model.used[0]]
                share = 1 - (1 - 1 / times) ** (_AVERAGE_EXPONENT + 1)
                average += np.float32(share) * (self._blocks(self._model.logit) - average)

    def _play(self, batch: int, starts: NDArray[np.int64]) -> None:
        rules, tickets, age = self._rules, new_tickets(), 1 + batch * _BATCH / _COOLING
        least, toll = _IN_A_MATCH if self._fewest > 2 else _OTHERWISE
        entropy = max(_FIRST_ENTROPY * age**-0.8, least)
        settings = Settings(
            self._seed, entropy, 0.03 / age**0.5, self.sparring, _CLUE_MEMORY * age**2, toll
        )
        matches = Matches(rules.start, rules.single_round, self._fewest, starts, self.iterations)
        self._workers.map(lambda own: play_matches(own, matches, settings, tickets), self._buffers)
        self.iterations += len(starts)

    def _starts(self, batch: int) -> NDArray[np.int64]:
        """A table also answers for fewer players and fewer dice, so it trains on those too."""
        rules, draws = self._rules, np.random.default_rng([self._seed, batch])
        if rules.single_round:
            return np.full(_BATCH, rules.start.dice)
        seats = draws.integers(self._fewest, rules.players + 1, _BATCH)
        fewer = draws.integers(1, max(rules.starting_dice) + 1, _BATCH)
        most = np.where(draws.random(_BATCH) < _SHORT_STARTS, fewer, COUNTS)
        held = np.minimum(rules.starting_dice, most[:, None])
        held *= np.arange(rules.players) < seats[:, None]
        return np.array([tally.pack(own) for own in held.tolist()])

    def _blocks(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """A view of those in use, as [block, height, dice that count]."""
        return rows.reshape(-1, HEIGHTS, rows.shape[1])[: self._model.used[0], :, :COUNTS]

    def blueprint(self) -> ScoreBlueprint:
        model, code = self._model, np.flatnonzero(self._model.block)
        has_average = self.iterations >= _BATCH * _AVERAGE_EVERY
        logits = (self._average if has_average else self._blocks(model.logit))[model.block[code]]
        score = np.rint(DOUBLING * logits).astype(np.int16)
        score[np.abs(score) <= _SLIGHT] = 0
        reach = model.reach[model.block[code]]
        reach *= len(self.layers[0].layers) / max(float(reach.sum()), 1.0)
        clues = np.rint(model.clues).clip(-127, 127).astype(np.int8)
        strength = self.prospects.strength.astype(np.float16)
        blueprint = ScoreBlueprint(
            self.layers, self._fewest, code.astype(np.uint32), score, reach, clues, strength
        )
        return blueprint.keeping(np.count_nonzero(score, axis=(1, 2)) > 0)

    def save(self) -> Arrays:
        model = self._model
        return self.prospects._asdict() | {
            "iterations": np.array([self.iterations]),
            "block": model.block,
            "clues": model.clues,
            "samples": model.samples,
            "logit": self._blocks(model.logit),
            "squares": self._blocks(model.squares),
            "average": self._average[: model.used[0]],
            "reach": model.reach[: model.used[0]],
        }

    def restore(self, arrays: Arrays) -> None:
        model, block = self._model, vector(arrays, "block", np.int32)
        model.used[0], self.iterations = len(arrays["reach"]), int(arrays["iterations"][0])
        unmade = np.count_nonzero(block == 0)
        require(self.iterations >= 0, 1 <= model.used[0] <= len(model.reach) - unmade)
        require(block >= 0, block < model.used[0], arrays["squares"] >= 0, arrays["samples"] >= 0)
        for name, own in self.save().items():
            require(arrays[name].shape == own.shape, np.isfinite(arrays[name]))
            own[:] = arrays[name]


def new_learner(
    rules: DiceRules, duel: Any, seed: int, workers: Workers, partner: DicePolicy | None = None
) -> Learner:
    """One that hands over to this heads-up table, if the game needs one."""
    prospects, fewest = blank_prospects(), fewest_players(rules)
    if fewest > 2:
        fill_duels(rules.heads_up(), duel._heads_up_policy, prospects.duel)
    return Learner(rules, fewest, prospects, partner, seed, workers)
