"""The attacker of Liar's Dice. It learns what standings are worth, and searches in each round."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.dice.policy import DicePolicy, see_past
from bluffkit.policies.table import Bounds
from bluffkit.rules import dice, tally
from bluffkit.rules.base import Rules
from bluffkit.rules.dice import showdowns
from bluffkit.rules.dice.match import DiceMatch
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.runtime.networks.layers import Matrix
from bluffkit.runtime.networks.mlp import Mlp
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.attacker import FRESH, Attacker, Scores
from bluffkit.solvers.best_response.dice.bounds import bound_dice
from bluffkit.solvers.best_response.dice.matches import (
    DEPARTURES,
    Effort,
    Rounds,
    move_after,
    play_rounds,
)
from bluffkit.solvers.best_response.dice.rivals import is_tracked
from bluffkit.solvers.best_response.dice.search import Search, new_search
from bluffkit.solvers.best_response.dice.standings import (
    PRESENT,
    UNDECIDED,
    describe_endings,
    input_count,
    row_of,
)
from bluffkit.solvers.engine import Stop

_HIDDEN, _RATE, _MINIBATCH = (64, 64), 4e-3, 256
_LAMBDA, _PASSES = 0.5, 3
_SHARDS, _ROWS = 4, 48  # each shard is one thread's work
_FOLLOWING = Effort(0, 12)
_ROLLOUTS, _FEWEST_ROLLOUTS = 18_000, 300  # for a move; the first over the number of players
_MOST_EFFORT = 8.0  # beyond which only the training grows
_ESTIMATING = 1 / 40  # of those, for an advantage
_SCORING_WORK, _PILOT = 600_000_000, 3  # the pilot is in batches
_SMALL_TABLE = 6  # dice, with which a walk's bounds all but meet
_NETWORK_COST = 20  # of asking a student, against asking a table


class _Played(NamedTuple):
    won: NDArray[np.float64]  # [match]
    noise: NDArray[np.float64]  # [match, 2] with a mean of 0: all, and weighted by the dice left
    gains: NDArray[np.float64]  # [departure]
    inputs: Matrix  # [round, input]
    targets: Matrix  # [round, 1] as in TD(lambda), with no round's luck in them


class DiceAttacker(Attacker):
    rules: DiceRules
    proves = True

    @staticmethod
    def usual_matches(rules: Rules) -> int:
        return 10_000

    @staticmethod
    def is_small(rules: DiceRules) -> bool:
        return sum(rules.starting_dice) <= _SMALL_TABLE and not rules.start.ledger.calzas

    def prove(self, progress: Progress, stop: Stop) -> Bounds | None:
        """With calza the standings form cycles."""
        rules, policy = self.rules, self._policy
        fits = self.is_small(rules) or (rules.players == 3 and not rules.start.ledger.calzas)
        if not (fits and policy.is_exact()):
            return None
        return bound_dice(rules, policy, self.effort, self.workers, progress, stop)

    def __init__(
        self, rules: DiceRules, policy: DicePolicy, matches: int | None, workers: Workers
    ) -> None:
        super().__init__(rules, matches, workers)
        self._policy, cost = policy, _NETWORK_COST if policy.adapts() else 1
        self._network = Mlp((input_count(rules.players), *_HIDDEN, 1), 0, rules.fair_share)
        self._shards = [new_search(rules, policy) for _ in range(_SHARDS)]
        effort = min(self.effort, _MOST_EFFORT)
        rollouts = max(int(_ROLLOUTS * effort / cost / rules.players), _FEWEST_ROLLOUTS)
        self._searching = Effort(rollouts, max(int(_ESTIMATING * rollouts), 20))
        self._scoring_work = _SCORING_WORK * max(effort, 1.0) / cost
        self._scored: list[_Played] = []

    def _learn(self, pace: float) -> None:
        """In matches in which it follows the policy, which are far quicker than its own."""
        rows = self.rules.players * max(min(self.matches // 100, _ROWS) // self.rules.players, 1)
        played = self._play((0, self.trained), rows, _FOLLOWING)
        order = self._draws.permutation(_PASSES * len(played.inputs)) // _PASSES
        for batch in np.array_split(order, 1 + len(order) // _MINIBATCH):
            inputs, targets = played.inputs[batch], played.targets[batch]
            self._network.learn(inputs, targets, np.ones_like(targets), _RATE * pace)
        self.trained += len(played.won)

    def play_fresh(self, batch: int) -> tuple[Scores, float]:
        before = self._work()
        played = self._play((FRESH, batch), self.rules.players, self._searching)
        scores = played.won - played.noise @ self._slopes()
        self._scored.append(played._replace(inputs=played.inputs[:0]))
        found = Scores(len(scores), float(scores.sum()), float(scores @ scores))
        return found, (self._work() - before) / self._scoring_work

    def _slopes(self) -> NDArray[np.float64]:
        """Of the result on each kind of luck. They come from earlier matches, so they add no bias.

        The network knows only what following is worth. To the attacker, early luck is worth more
        against a strong player, and far less against a weak one.
        """
        if not is_tracked(self._policy):
            return np.zeros(2)
        if len(self._scored) < _PILOT:
            return np.array([1.0, 0.0])
        won, noise = (np.concatenate([each[field] for each in self._scored]) for field in (0, 1))
        return np.asarray(np.linalg.lstsq(noise - noise.mean(axis=0), won - won.mean())[0])

    @property
    def gains(self) -> dict[str, float]:
        """What each kind of departure from the policy has brought, in fair shares a match."""
        matches = sum(len(played.won) for played in self._scored)
        sums = np.sum([played.gains for played in self._scored], axis=0)
        return dict(zip(DEPARTURES, (sums / matches / self.rules.fair_share).tolist(), strict=True))

    def _work(self) -> int:
        return sum(int(search.walk.rivals.work[0]) for search in self._shards)

    def _play(self, seed: tuple[int, int], matches: int, effort: Effort) -> _Played:
        """This many in each shard. One that adapts has room for only one match at a time."""

        def play(index: int) -> list[_Played]:
            noise = np.random.default_rng([*seed, index]).integers(2**62, size=matches)
            seats = np.arange(matches) % self.rules.players
            together = np.array_split(np.arange(matches), matches if self._policy.adapts() else 1)
            search = self._shards[index]
            return [self._play_out(search, seats[rows], noise[rows], effort) for rows in together]

        parts = [each for shard in self.workers.map(play, range(_SHARDS)) for each in shard]
        played = _Played._make(map(np.concatenate, zip(*parts, strict=True)))
        # Which seat it has is luck too.
        _, worth, _ = self._appraise(self._openings(np.arange(self.rules.players)))
        by_seat = np.resize(worth[:, PRESENT] - worth[:, PRESENT].mean(), len(played.noise))
        gains = played.gains.reshape(-1, len(DEPARTURES)).sum(axis=0)
        return played._replace(noise=played.noise + by_seat[:, None], gains=gains)

    def _play_out(
        self, search: Search, seats: NDArray[np.int64], keys: NDArray[np.int64], effort: Effort
    ) -> _Played:
        opening_of, rows = self._openings(seats), np.arange(len(seats))
        won, noise, gains = (
            np.zeros(len(seats)),
            np.zeros((len(seats), 2)),
            np.zeros(len(DEPARTURES)),
        )
        scratch = np.zeros(tally.SLOTS, np.int64), np.zeros(dice.MAX_MOVES, np.int64)
        met: list[tuple[Any, ...]] = []
        while len(rows):
            inputs, worth, goes_on = self._appraise(opening_of)
            ending, expected = np.zeros(len(rows), np.int64), np.zeros(len(rows))
            rounds = Rounds(opening_of, keys[rows], worth, ending, expected, gains, *scratch)
            play_rounds(search, rounds, self.rules.start, effort)
            drawn = np.arange(len(rows)), ending
            won[rows] = worth[drawn]
            left = max(1 - len(met) / tally.total(dice.stock_of(self.rules.start)), 0)
            noise[rows] += np.outer(worth[drawn] - expected, (1, left))
            met.append((rows, inputs[:, PRESENT], expected, worth[drawn]))
            rows, opening_of = rows[goes_on[drawn]], opening_of[goes_on[drawn]]
        later, targets = won.copy(), []
        for rows, _, expected, drawn_worth in reversed(met):
            later[rows] = expected + _LAMBDA * (later[rows] - drawn_worth)
            targets.append(later[rows, None].astype(np.float32))
        inputs = np.concatenate([each[1] for each in reversed(met)])
        return _Played(won, noise, gains, inputs, np.concatenate(targets))

    def _openings(self, seats: NDArray[np.int64]) -> NDArray[np.int64]:
        start = self.rules.start
        return np.array([row_of(start, seat) for seat in seats], np.int64)

    def _appraise(
        self, opening_of: NDArray[np.int64]
    ) -> tuple[Matrix, NDArray[np.float64], NDArray[np.bool_]]:
        """[row, ending or PRESENT] the inputs, the worth, and whether the match goes on."""
        worth = np.zeros((len(opening_of), showdowns.ending_count(self.rules.start.ladder) + 1))
        inputs = np.zeros((*worth.shape, input_count(self.rules.players)), np.float32)
        describe_endings(opening_of, self.rules.start, self.rules.single_round, inputs, worth)
        goes_on = worth == UNDECIDED
        worth[goes_on] = self._network.chances(inputs[goes_on])[:, 0]
        return inputs, worth, goes_on

    def action(self, match: DiceMatch) -> int:
        search, opening = self._shards[0], match.opening
        see_past(search.walk.rivals.stack.policy, match)
        _, worth, _ = self._appraise(np.array([row_of(opening, match.turn)]))
        bids = np.array([match.move_of_action(action) for action in match.bids], np.int64)
        hand, effort = match.hands[match.turn], self._searching.search
        return match.action_of_move(move_after(search, opening, worth[0], bids, hand, effort))
