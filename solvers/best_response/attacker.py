"""What the two games' approximate best responses have in common."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

import numpy as np

from bluffkit.policies.table import Bounds
from bluffkit.rules.base import Rules
from bluffkit.runtime.intervals import Z95
from bluffkit.runtime.jit import working_seconds
from bluffkit.runtime.networks.layers import own_threads
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import UNMEASURED, Deviation, Measurement, Stop

TRAINING, SCORING = "Training the attacker", "Scoring the attacker"
FRESH = 2026  # where the random streams for scoring begin; those for training are at 0
_PRECISION = 0.018  # of a fair share, at which the scoring stops
_FEWEST_MATCHES, _FEWEST_IF_LATE = 200, 40  # below the first, the normal margin is widened
_FINEST = 0.03  # of the gain, which it aims for as well while that takes little of the work
_CHEAP = 0.08
_CLOSE = 0.02  # bounds that are proved this close need no help from a sample
_TRAINING_SHARE = 0.6  # of a limit on its time


class Scores(NamedTuple):
    """Of fresh matches. Each has an unbiased score for the attacker's win."""

    matches: int = 0
    total: float = 0.0
    squares: float = 0.0

    def plus(self, other: Iterable[float]) -> "Scores":
        matches, total, squares = other
        return Scores(
            self.matches + int(matches), self.total + float(total), self.squares + float(squares)
        )

    @property
    def mean(self) -> float:
        return self.total / self.matches

    def margin(self, fair_share: float) -> float:
        """At 95%. One more match, off by twice the gain, keeps a lucky run from seeming sure."""
        spread = max(self.squares - self.total * self.mean, 0.0) + 4 * (self.mean - fair_share) ** 2
        return Z95 * math.sqrt(spread * max(_FEWEST_MATCHES / self.matches, 1)) / self.matches


class Attacker(ABC):
    """One seat, against a frozen policy at all the others."""

    proves: ClassVar[bool] = False

    def __init__(self, rules: Rules, matches: int | None, workers: Workers) -> None:
        """It trains on this many matches, and works harder or less in proportion to the usual."""
        self.rules, self.workers, self.matches = (
            rules,
            workers,
            matches or self.usual_matches(rules),
        )
        self.effort, self.trained = self.matches / self.usual_matches(rules), 0
        self._draws = np.random.default_rng(0)

    @staticmethod
    @abstractmethod
    def usual_matches(rules: Rules) -> int: ...

    @staticmethod
    @abstractmethod
    def is_small(rules: Any) -> bool:
        """Whether the exact figure is quick to find: by `prove`, or else in sequence form."""

    def prove(self, progress: Progress, stop: Stop) -> Bounds | None:
        """Bounds from a walk, where one can be afforded, with work in proportion to its own."""
        return None

    @abstractmethod
    def _learn(self, pace: float) -> None:
        """From a few more matches, which it adds to `trained`, at this share of its first rate."""

    @abstractmethod
    def play_fresh(self, batch: int) -> tuple[Scores, float]:
        """Some matches in each seat. Also returns their work, as a share of a usual scoring's."""

    @abstractmethod
    def action(self, match: Any) -> int:
        """Its move in a real match, in which it is to move. It looks at no rival's secret."""

    def train(self, progress: Progress, stop: Stop, seconds: float = math.inf) -> None:
        started, done = working_seconds(), 0.0
        while done < 1 and not stop():
            progress(TRAINING, f"{self.trained:,} of {self.matches:,} matches", done)
            self._learn(1.01 - done)
            late = (working_seconds() - started) / max(seconds, 1e-9) if self.trained else 0.0
            done = max(self.trained / self.matches, late)

    def measure(self, progress: Progress, stop: Stop, seconds: float = math.inf) -> Measurement:
        """Train, and then score. Payoffs add up to zero, so its mean payoff is its mean gain."""
        scores, spent, share = Scores(), 0.0, self.rules.fair_share
        deadline = working_seconds() + seconds
        with own_threads():
            self.train(progress, stop, _TRAINING_SHARE * seconds)
            for batch in itertools.count():
                if stop():
                    return UNMEASURED
                progress(SCORING, f"{scores.matches:,} matches", min(spent, 1.0))
                more, work = self.play_fresh(batch)
                scores, spent = scores.plus(more), spent + work / min(self.effort, 1.0)
                finer = max(_FINEST * abs(scores.mean - share), _PRECISION * share / 10)
                enough = min(_PRECISION * share, finer if spent < _CHEAP else 1.0)
                is_precise = scores.margin(share) <= enough
                if scores.matches >= _FEWEST_MATCHES and (spent >= 1 or is_precise):
                    break
                if scores.matches >= _FEWEST_IF_LATE and working_seconds() > deadline:
                    break
        low, rate, high = (
            min(max(scores.mean + side * scores.margin(share), 0.0), 1.0) for side in (-1, 0, 1)
        )
        trained = min(self.trained, self.matches)
        found = Deviation(rate, (low, high), share, trained, scores.matches)
        return measurement_of_attack(self.rules, found, trained / self.usual_matches(self.rules))


def measurement_of_attack(rules: Rules, found: Deviation, effort: float) -> Measurement:
    lower = max(rules.payoff_at(found.ci95[0]), 0.0)
    return Measurement(Bounds(lower, None), None, deviator=found, effort=effort)


def new_attacker(rules: Rules, policy: Any, matches: int | None, workers: Workers) -> Attacker:
    attacker: Attacker = rules.spec.attacker(rules, policy, matches, workers)
    return attacker


def usual_matches(rules: Rules) -> int:
    return int(rules.spec.attacker.usual_matches(rules))


def with_bounds(attacked: Measurement, proved: Bounds | None) -> Measurement:
    if proved is None or proved.upper is None:
        return attacked
    lower = proved.lower
    if proved.upper - lower > _CLOSE:
        lower = min(max(lower, attacked.exploitability.lower), proved.upper)
    return attacked._replace(exploitability=Bounds(lower, proved.upper))
