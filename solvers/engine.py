"""The few calls that every engine offers to the run loop."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from bluffkit.policies.table import Bounds, Table
from bluffkit.runtime.archive import Arrays
from bluffkit.solvers.regret import Rule

Stop = Callable[[], bool]

MAX_ITERATIONS = 10**15
# A solve with nothing else to end it has stalled once its iterations have grown this many times
# over without cutting the gap by a tenth.
_STALL_FACTOR, _STALL_MINIMUM = 4, 100_000
_ATTACK_SPACING = 4  # as a factor of the iterations


def never() -> bool:
    return False


def next_attack(first: int, after: int) -> int:
    """The iteration at which an engine that has no exact measure is next attacked."""
    while first <= after:
        first *= _ATTACK_SPACING
    return first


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
    effort: float = 1.0  # the attacker's training, as a share of its usual

    @property
    def gap(self) -> float:
        """What a target is compared with."""
        gap = self.exploitability.upper if self.shortfall is None else self.shortfall
        return float("inf") if gap is None else gap

    @property
    def caveat(self) -> str | None:
        """Why an attack's lower bound may flatter the strategy more than any such bound can."""
        causes = []
        if self.effort < 1:
            causes.append(f"had only {100 * self.effort:.2g}% of its usual training")
        if self.deviator is not None and self.deviator.modelled:
            causes.append("knew the player only from watching it, which hides its rare lines")
        why = f"It {' and '.join(causes)}." if causes else "It is no perfect opponent."
        if self.exploitability == Bounds(0.0, None):
            if not self.effort:
                return "Nothing was proved: the strategy was not measured."
            return f"Nothing was proved: the attacker found no gain, which may be its fault. {why}"
        is_weak = causes and self.exploitability.upper is None
        return f"This is a weakened attack, and a full one may win more. {why}" if is_weak else None

    def beats(self, later: "Measurement") -> bool:
        """Whether its table is shown to be better than one that was measured after it."""
        if self.exploitability.upper is not None:
            return not self.is_estimate and self.gap < later.gap
        if self.deviator is None or later.deviator is None:
            return False
        # A lighter attack finds less in any table.
        return self.effort >= later.effort and self.deviator.ci95[1] < later.deviator.ci95[0]

    def to_json(self) -> dict[str, Any]:
        return {**json.loads(json.dumps(self._asdict(), default=vars))}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        names, found = ("exploitability", "value", "winnings"), saved["deviator"]
        parts: dict[str, Any] = {n: saved[n] and Bounds.from_json(saved[n]) for n in names}
        parts["gains"] = tuple(map(Bounds.from_json, saved["gains"]))
        parts["deviator"] = found and Deviation(**found | {"ci95": tuple(found["ci95"])})
        return cls(**saved | parts)


UNMEASURED = Measurement(Bounds(0.0, None), None, effort=0.0)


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
    enough_for_endings: ClassVar[int]  # iterations, for the last two players of a larger table
    precision: float  # below this, rounding outweighs more iterations
    closing_share = 0.0  # of a time limit, to be left for `certify`; with any, that is slow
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

    def row_count(self) -> int | None:
        """Of an abstraction, so far."""
        return None

    def wants_certifying(self) -> bool:
        """Whether the curve is due a point that only `certify` can give."""
        return False

    def snapshot(self) -> Callable[[], Table]:
        """Gives the table as it is now, however the solve has gone on."""
        table = self.table()
        return lambda: table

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
    def certify(self, table: Table, interrupted: Stop, seconds: float) -> Measurement:
        """The tightest bounds that we can prove for the table as it is written.

        An attacker keeps to about these seconds. A proof takes as long as it must.
        """

    @abstractmethod
    def save(self) -> Arrays: ...

    @abstractmethod
    def restore(self, arrays: Arrays) -> None:
        """Raises ValueError or KeyError on arrays that a kernel could not safely use."""
