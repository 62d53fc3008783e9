"""The few calls that every engine offers to the run loop."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from bluffkit.policies.table import Bounds, Table
from bluffkit.runtime.archive import Arrays
from bluffkit.solvers.regret import Rule

Stop = Callable[[], bool]

MAX_ITERATIONS = 10**15
# A solve with nothing else to end it has stalled once its iterations have grown this many times
# over without cutting the gap by a tenth.
_STALL_FACTOR, _STALL_MINIMUM = 4, 100_000


def never() -> bool:
    return False


@dataclass(frozen=True)
class Deviation:
    """How the attacker fared, at a table of some player."""

    win_rate: float
    ci95: tuple[float, float]
    fair_share: float
    training_games: int
    games: int  # fresh ones, on which it was scored
    modelled: bool = False  # the player could only be sampled, so it trained against a model


class Measurement(NamedTuple):
    """How good a strategy is, in the real game."""

    exploitability: Bounds
    value: Bounds | None  # of the game to seat 0, if it has two players and a constant sum
    gains: tuple[Bounds, ...] = ()  # what each seat could gain by deviating, where measured
    winnings: Bounds | None = None  # a counter-strategy's mean payoff, seats alternated
    # For a target to apply to: how far a counter-strategy is from the best for its dial, or the
    # top of the interval for what an attacker gains.
    shortfall: float | None = None
    deviator: Deviation | None = None
    is_estimate: bool = False  # the shortfall is no upper bound, so it cannot meet a target

    @property
    def gap(self) -> float:
        """What a target is compared with."""
        gap = self.exploitability.upper if self.shortfall is None else self.shortfall
        return float("inf") if gap is None else gap


UNMEASURED = Measurement(Bounds(0.0, None), None)


def measurement_of_duel(first: Bounds, second: Bounds) -> Measurement:
    """From each seat's chance to win a two-player game as a best responder."""
    assert first.upper is not None
    assert second.upper is not None
    return Measurement(
        Bounds.between(
            max(first.lower + second.lower - 1, 0.0), max(first.upper + second.upper - 1, 0.0)
        ),
        Bounds.between(1 - 2 * second.upper, 2 * first.upper - 1),
    )


class Engine(ABC):
    """A solve in progress. Results never depend on the clock, nor unless sampled on threads."""

    name: ClassVar[str]
    abstraction: ClassVar[str]
    default_algorithm: ClassVar[str]
    precision: ClassVar[float]  # below this, rounding outweighs more iterations
    closing_share = 0.0  # of a time limit, to be left for `certify`
    measures_exactly = False  # so that `certify` has nothing to add to `measure`

    default_target: float | None
    default_iterations: int | None = None
    iterations: int
    _rule: Rule

    def regret_rules(self) -> list[Rule]:
        """Those that it runs, with any tuning of its own."""
        return [self._rule]

    def is_spent(self, measurement: Measurement, improved_at: int) -> bool:
        """Whether more iterations are unlikely to be worth their time."""
        has_stalled = self.iterations > max(_STALL_FACTOR * improved_at, _STALL_MINIMUM)
        return has_stalled or measurement.gap < self.precision

    @abstractmethod
    def warm_up(self) -> None:
        """Compile or load every kernel, so that the clock counts only solving."""

    @abstractmethod
    def advance(self, most: int, stop: Stop) -> None:
        """Iterate until there is something new to measure, for at most `most` iterations."""

    @abstractmethod
    def measure(self) -> Measurement:
        """Quick bounds for the strategy that `table` would give."""

    @abstractmethod
    def table(self) -> Table: ...

    @abstractmethod
    def certify(self, table: Table, interrupted: Stop) -> Measurement:
        """The tightest bounds that we can prove for the table as it is written."""

    @abstractmethod
    def save(self) -> Arrays: ...

    @abstractmethod
    def restore(self, arrays: Arrays) -> None:
        """Raises ValueError or KeyError on arrays that a kernel could not safely use."""
