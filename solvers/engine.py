"""The few calls that every engine offers to the run loop."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple

from bluffkit.lookup.table import Bounds, Table
from bluffkit.runtime.archive import Arrays

Stop = Callable[[], bool]


class Measurement(NamedTuple):
    """How good a strategy is, in the real game."""

    exploitability: Bounds
    value: Bounds | None  # of the game to seat 0, if it has two players and a constant sum
    gains: tuple[Bounds, ...] = ()  # what each seat could gain by deviating, where measured
    # For a counter-strategy:
    winnings: Bounds | None = None  # its mean payoff against its opponent, seats alternated
    shortfall: float | None = None  # how far it is from the best for its dial

    @property
    def gap(self) -> float:
        """What a target is compared with."""
        gap = self.exploitability.upper if self.shortfall is None else self.shortfall
        return float("inf") if gap is None else gap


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
    """A solve in progress. Its results depend on neither the threads nor the clock."""

    name: ClassVar[str]
    abstraction: ClassVar[str]
    default_algorithm: ClassVar[str]
    precision: ClassVar[float]  # below this, rounding outweighs more iterations

    default_target: float
    iterations: int

    def is_spent(self, measurement: Measurement) -> bool:
        """Whether more iterations are unlikely to be worth their time."""
        return measurement.gap < self.precision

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
    def certify(self, table: Table) -> Measurement:
        """The tightest bounds that we can prove for the table as it is written."""

    @abstractmethod
    def save(self) -> Arrays: ...

    @abstractmethod
    def restore(self, arrays: Arrays) -> None:
        """Raises ValueError or KeyError on arrays that a kernel could not safely use."""
