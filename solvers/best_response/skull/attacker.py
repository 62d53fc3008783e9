"""Train the attacker's value network by Retrace (Munos et al. 2016), and play by it."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules import skull
from bluffkit.rules.base import Rules
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.rules.skull.words import match_seen, read_move
from bluffkit.runtime.networks.layers import Matrix
from bluffkit.runtime.networks.mlp import Mlp
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.attacker import FRESH, Attacker, Scores
from bluffkit.solvers.best_response.skull.backup import (
    Attack,
    Record,
    back_up,
    expand,
    new_attack,
    new_records,
)
from bluffkit.solvers.best_response.skull.inputs import input_count
from bluffkit.solvers.best_response.skull.matches import new_matches

_HIDDEN = (192, 192, 192)
_RATE, _EXPLORING, _LAMBDA, _WINDOW = 1.5e-3, 0.06, 0.85, 8
_SHARDS, _ROWS = 4, 60  # each shard is one thread's work; any table's seats divide its rows
_SCORING_STEPS = 6_000_000  # of single matches
_TREMBLE = 1e-3  # in a real match, where the policy may be only a model of the rivals
_FOREVER = 2**62
_NOTHING_SEEN = np.zeros(0, np.int64)


class SkullAttacker(Attacker):
    rules: SkullRules

    @staticmethod
    def usual_matches(rules: Rules) -> int:
        """A larger table's matches are longer, so these take about the same time."""
        return {2: 60_000, 3: 150_000, 4: 90_000, 5: 60_000, 6: 40_000}[rules.players]

    @staticmethod
    def is_small(rules: SkullRules) -> bool:
        return (rules.players, rules.flowers, rules.wins) == (2, 1, 1)

    def __init__(
        self, rules: SkullRules, policy: Any, matches: int | None, workers: Workers
    ) -> None:
        super().__init__(rules, matches, workers)
        sizes = input_count(rules.players), *_HIDDEN, skull.SECRETS
        self._policy, self._network = policy, Mlp(sizes, 0, rules.fair_share)
        # A short training needs its few matches one after another, to have any steps to learn in.
        rows = rules.players * min(
            max(self.matches // (16 * _SHARDS * rules.players), 1), _ROWS // rules.players
        )
        self._shards = [self._new_shard(rows, 0.0) for _ in range(_SHARDS)]
        self._deal(0, _FOREVER)

    def _new_shard(self, rows: int, tremble: float) -> tuple[Attack, Record]:
        attack = new_attack(new_matches(self.rules, self._policy, rows, tremble))
        return attack, new_records(attack, _WINDOW)

    def _deal(self, seed: int, matches: int) -> None:
        for index, (attack, _) in enumerate(self._shards):
            attack.stream[:] = np.random.default_rng([seed, index]).integers(
                _FOREVER, size=len(attack.stream)
            )
            attack.to_play[:], attack.possible[:], attack.correction[:], attack.scores[:] = (
                matches,
                0,
                0,
                0,
            )

    def _value_children(self, attack: Attack, seen: NDArray[np.int64]) -> None:
        count = expand(attack, seen)
        attack.children.values[:count] = self._network.chances(attack.children.inputs[:count])

    def _learn(self, pace: float) -> None:
        windows = self.workers.map(self._play_window, self._shards)
        inputs, targets, weights = (
            np.concatenate(part, axis=1).reshape(-1, part[0].shape[-1])
            for part in zip(*windows, strict=True)
        )
        rate = _RATE * pace
        for rows in np.split(self._draws.permutation(len(inputs)), _WINDOW):
            self._network.learn(inputs[rows], targets[rows], weights[rows], rate, self.workers)
        self.trained = sum(int(attack.scores[:, 0].sum()) for attack, _ in self._shards)

    def _play_window(self, shard: tuple[Attack, Record]) -> tuple[Matrix, Matrix, Matrix]:
        """Some steps, with each one's exact backup corrected by those that followed it."""
        attack, records = shard
        for time_ in range(_WINDOW):
            self._value_children(attack, _NOTHING_SEEN)
            back_up(attack, Record._make(array[time_] for array in records), _EXPLORING)
        for time_ in reversed(range(_WINDOW - 1)):
            surprise = records.target[time_ + 1] - records.drawn[time_]
            records.target[time_] += _LAMBDA * np.einsum(
                "rst,rt->rs", records.trace[time_], surprise
            )
        return records.inputs, records.target.clip(0, 1), records.is_possible

    def play_fresh(self, batch: int) -> tuple[Scores, float]:
        """Every row plays to the end, since stopping them together would favour short matches."""

        def play(shard: tuple[Attack, Record]) -> int:
            (attack, records), steps = shard, 0
            record = Record._make(array[0] for array in records)
            while playing := np.count_nonzero(attack.to_play):
                self._value_children(attack, _NOTHING_SEEN)
                back_up(attack, record, 0.0)
                steps += int(playing)
            return steps

        self._deal(FRESH + batch, 2)
        work = sum(self.workers.map(play, self._shards)) / _SCORING_STEPS
        return Scores().plus(
            np.vstack([attack.scores for attack, _ in self._shards]).sum(axis=0)
        ), work

    @functools.cached_property
    def _follower(self) -> tuple[Attack, Record]:
        return self._new_shard(1, _TREMBLE)

    def action(self, match: SkullMatch) -> int:
        (attack, records), seat = self._follower, match.turn
        attack.matches.attacker[0], attack.to_play[0], attack.possible[0] = seat, 1, 0
        self._value_children(
            attack,
            np.array([read_move(move).outcome for move in match_seen(match, seat)], np.int64),
        )
        attack.secret[0], attack.possible[0] = match.secret(seat), 1 << match.secret(seat)
        back_up(attack, Record._make(array[0] for array in records), 0.0)
        return int(attack.best[match.secret(seat)])
