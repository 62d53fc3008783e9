"""What the two games' approximate best responses have in common."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

from bluffkit.networks.layers import own_threads
from bluffkit.policies.table import Bounds
from bluffkit.rules.base import Rules
from bluffkit.runtime.intervals import Z95
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import UNMEASURED, Deviation, Measurement, Stop

TRAINING, SCORING = "Training the attacker", "Scoring the attacker"
FRESH = 2026  # where the random streams for scoring begin; those for training are at 0
_PRECISION = 0.018  # of a fair share, at which the scoring stops
_FEWEST_MATCHES = 200  # for the normal approximation
_FINEST = 0.03  # of the gain, which it aims for as well while that takes little of the work
_CHEAP = 0.08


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
        return Z95 * math.sqrt(spread) / self.matches


class Attacker(ABC):
    """One seat, against a frozen policy at all the others."""

    def __init__(self, rules: Rules, matches: int | None, workers: Workers) -> None:
        """It trains on this many matches, and works harder or less in proportion to the usual."""
        self.rules, self.workers, self.matches = (
            rules,
            workers,
            matches or self.usual_matches(rules),
        )
        self.effort = self.matches / self.usual_matches(rules)

    @staticmethod
    @abstractmethod
    def usual_matches(rules: Rules) -> int: ...

    @abstractmethod
    def train(self, progress: Progress, stop: Stop) -> None: ...

    @abstractmethod
    def play_fresh(self, batch: int) -> tuple[Scores, float]:
        """Some matches in each seat. Also returns their work, as a share of a usual scoring's."""

    @abstractmethod
    def action(self, match: Any) -> int:
        """Its move in a real match, in which it is to move. It looks at no rival's secret."""

    def measure(self, progress: Progress, stop: Stop) -> Measurement:
        """Train, and then score. Payoffs add up to zero, so its mean payoff is its mean gain."""
        scores, spent, share = Scores(), 0.0, self.rules.fair_share
        with own_threads():
            self.train(progress, stop)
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
        low, rate, high = (
            min(max(scores.mean + side * scores.margin(share), 0.0), 1.0) for side in (-1, 0, 1)
        )
        return measurement_of_attack(
            self.rules, Deviation(rate, (low, high), share, self.matches, scores.matches)
        )


def measurement_of_attack(rules: Rules, found: Deviation) -> Measurement:
    return Measurement(Bounds(max(rules.payoff_at(found.ci95[0]), 0.0), None), None, deviator=found)
