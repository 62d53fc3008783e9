"""Train the network on batches of rounds, and keep its running average."""

from typing import Any, NamedTuple

import numpy as np

from bluffkit.abstractions.dice_inputs import INPUTS, WIDTH, height_at
from bluffkit.policies.dice.network import DEPTH, ROWS, NetworkBlueprint, layers_in
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.dice.prospects import Prospects, blank_prospects
from bluffkit.policies.dice.table_policy import trie_policy
from bluffkit.rules import dice, tally
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.runtime.aligned import zero_rows
from bluffkit.runtime.archive import Arrays, require
from bluffkit.runtime.networks.layers import backward, forward, new_layers, own_threads
from bluffkit.runtime.networks.soap import Moments, descend, new_moments
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.heads_up_dice.duel import fill_duels
from bluffkit.solvers.dice_self_play.gradient import ROWS_FILLED, Settings, new_buffers
from bluffkit.solvers.dice_self_play.rounds import Game, play_rounds
from bluffkit.solvers.engine import Stop
from bluffkit.solvers.handover import fewest_players

_SHARDS, _STATES = 2, 32  # each shard is one job's rounds
_RATE, _WARMING, _STEADY, _SLOWING = 4e-3, 30, 3_000, 0.6  # the middle two in updates
_LAST_LAYER = 4.3  # times the rate, since scores span many doublings
_HEAT, _COOLING, _COOLING_POWER = 35 / 9, 300, 0.3  # the first entropy over the last; in updates
_GREED = 22.0
_CAUTION = 2.0  # doublings for each height above the expected count, before any training
_AVERAGED = 12  # the running average looks back over about this fraction of the updates


class _Plan(NamedTuple):
    """As in `Settings`. With less entropy or penalty, small errors grow in the replies."""

    last_entropy: float
    safe_raise_penalty: float
    jump_penalty: float
    sparring: float
    responding: float = 0.2


def _plan_for(game: Game, can_spar: bool) -> _Plan:
    ladder = game.start.ladder
    # These two have an equilibrium to find, which sparring would spoil.
    if tally.occupied(game.start.dice) == 2:
        return _Plan(0.006, 0.0, 0.0, 0.0)
    if game.single_round:
        return _Plan(0.002, 0.0, 0.0, 0.0, responding=0.0)
    if dice.resets_quantity(ladder):  # so rounds are short
        return _Plan(0.004, 0.0, 0.0, 0.2 * can_spar)
    if ladder.wild == dice.NO_WILD:
        return _Plan(0.009, 0.02, 0.0, 0.2 * can_spar)
    # With no penalty on jumps, a large table lets wild overbids pass, which no stranger would.
    return _Plan(0.009, 0.02, 0.015, 0.12 * can_spar)


class Learner:
    """An iteration is an update. Nothing depends on how many there will be."""

    def __init__(
        self,
        rules: DiceRules,
        fewest: int,
        prospects: Prospects,
        partner: DicePolicy | None,
        seed: int,
        workers: Workers,
    ) -> None:
        self.iterations, self._prospects, self._seed, self._workers = 0, prospects, seed, workers
        self._game = Game(rules.start, rules.single_round, fewest)
        self._network = zero_rows(ROWS, WIDTH)
        self._network[:] = np.vstack(new_layers((INPUTS, *[WIDTH] * (DEPTH + 1)), seed, 0.0))
        self._network[-1] = [-_CAUTION * max(height_at(place), 0) for place in range(WIDTH)]
        self._average, self._layers = self._network.copy(), layers_in(self._network)
        self._moments = [new_moments(layer) for layer in self._layers]
        self._plan = _plan_for(self._game, partner is not None)
        self._buffers = [
            new_buffers(self._network, prospects, partner or trie_policy({}), rules.sides, _STATES)
            for _ in range(_SHARDS)
        ]

    def train(self, until: int, stop: Stop) -> None:
        with own_threads():
            while self.iterations < until and not stop():
                self._play()
                self._update()
                self.iterations += 1

    def _play(self) -> None:
        done, (entropy, safe_raise_penalty, jump_penalty, sparring, responding) = (
            self.iterations,
            self._plan,
        )
        entropy *= max(_HEAT * (1 + done / _COOLING) ** -_COOLING_POWER, 1)
        prospect_rate = 0.03 / (1 + done / _STEADY) ** 0.5
        settings = Settings(
            entropy, safe_raise_penalty, jump_penalty, _GREED, responding, sparring, prospect_rate
        )
        keys = np.random.default_rng([self._seed, done]).integers(2**62, size=_SHARDS).tolist()
        self._workers.map(
            lambda job: play_rounds(job[0], self._game, settings, _STATES, job[1]),
            zip(self._buffers, keys, strict=True),
        )

    def _update(self) -> None:
        done, batch = self.iterations, [own.batch for own in self._buffers]
        inputs = np.concatenate([own.inputs[: own.filled[ROWS_FILLED]] for own in batch])
        errors = np.concatenate([own.errors[: own.filled[ROWS_FILLED]] for own in batch])
        slopes = backward(self._layers, forward(self._layers, inputs), errors / (_SHARDS * _STATES))
        rate = _RATE * min((done + 1) / _WARMING, 1) * (1 + done / _STEADY) ** -_SLOWING
        for layer, slope, moments in zip(self._layers, slopes, self._moments, strict=True):
            pace = _LAST_LAYER if layer is self._layers[-1] else 1.0
            descend(layer, slope, moments, rate * pace, done)
        self._average += min(_AVERAGED / (done + 1), 1) * (self._network - self._average)

    def blueprint(self) -> NetworkBlueprint:
        weight, strength = self._average, self._prospects.strength
        return NetworkBlueprint(
            self._game.fewest, weight.astype(np.float16), strength.astype(np.float16)
        )

    def _arrays(self) -> Arrays:
        arrays = self._prospects._asdict() | {"network": self._network, "average": self._average}
        for index, moments in enumerate(self._moments):
            arrays |= {f"layer{index}/{name}": getattr(moments, name) for name in Moments._fields}
        return arrays

    def save(self) -> Arrays:
        return self._arrays() | {"iterations": np.array([self.iterations])}

    def restore(self, arrays: Arrays) -> None:
        for name, own in self._arrays().items():
            require(arrays[name].shape == own.shape, np.isfinite(arrays[name]))
            own[:] = arrays[name]
        self.iterations = int(arrays["iterations"][0])
        require(self.iterations >= 0)


def new_learner(
    rules: DiceRules, duel: Any, seed: int, workers: Workers, partner: DicePolicy | None = None
) -> Learner:
    """One that hands over to this heads-up table, if the game needs one."""
    prospects, fewest = blank_prospects(), fewest_players(rules)
    if fewest > 2:
        fill_duels(rules.heads_up(), duel.heads_up_policy, prospects.duel)
    return Learner(rules, fewest, prospects, partner, seed, workers)
