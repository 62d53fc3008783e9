"""What every kind of table has in common."""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from bluffkit.rules.base import Rules
from bluffkit.rules.parameters import rules_of
from bluffkit.runtime.archive import Arrays, Format, write_archive
from bluffkit.runtime.errors import InputError

if TYPE_CHECKING:
    import pyspiel
    from open_spiel.python.policy import Policy

TABLE_FORMAT = Format("table", 3)
PLAIN_FORMAT = Format("table", 2)  # all but a packed file, so that older readers still take it
TABLE_FILE = "table.safetensors"
_ROUNDING = 1e-12  # bounds this close differ only by the order of additions


@dataclass(frozen=True)
class Bounds:
    """A figure known to lie between two numbers. `upper` is None if only `lower` is known."""

    lower: float
    upper: float | None

    @classmethod
    def between(cls, lower: float, upper: float, unit: float = 1.0) -> Self:
        assert lower < upper + 1e-4, (lower, upper)  # beyond even float32's rounding
        return cls(float(upper if upper - lower < _ROUNDING * unit else lower), float(upper))

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        return cls(float(saved["lower"]), None if saved["upper"] is None else float(saved["upper"]))

    @property
    def exact(self) -> bool:
        return self.lower == self.upper


class Advice(NamedTuple):
    """A table's answer: the chance of each move that it makes."""

    moves: dict[Any, float]
    fallback: bool  # the position is outside the table, so the answer comes from a fixed rule

    def draw(self, source: random.Random | None = None) -> Any:
        """One move, at random with these chances."""
        return (source or random).choices(list(self.moves), list(self.moves.values()))[0]


class Table(ABC):
    """A strategy for every seat of one game."""

    def __init__(self, game: str | Rules, abstraction: str) -> None:
        self.game, self.abstraction, self.rules = str(game), abstraction, rules_of(game)
        self.exploitability: Bounds | None = None
        self.value: Bounds | None = None
        self.solved_with: dict[str, Any] = {}

    @property
    @abstractmethod
    def kind(self) -> str:
        """How its rows are laid out."""

    def to_openspiel(self, game: "pyspiel.Game") -> "Policy":
        """The table as an OpenSpiel policy for the game that it was solved for."""
        from bluffkit.policies.openspiel import FunctionPolicy

        self._check_loaded(game)
        return FunctionPolicy(game, self.action_probabilities)

    def _check_loaded(self, game: "pyspiel.Game") -> None:
        from bluffkit.games.names import game_string, rules_of_game

        self.check_game(rules_of_game(game) or game_string(game))

    def check_game(self, game: str | Rules) -> None:
        """Raise InputError, naming the difference, unless the table is for this game."""
        ours, theirs = self.rules, rules_of(game)
        if ours is not None and theirs is not None and ours.name == theirs.name:
            for key, value in ours.essence.items():
                if value != theirs.essence[key]:
                    raise InputError(
                        f"the table was solved with {key}={value}, "
                        f"but this game has {key}={theirs.essence[key]}"
                    )
        elif str(game) != self.game:
            raise InputError(f"the table was solved for {self.game}, not for {game}")

    def save(self, path: str | Path) -> None:
        write_archive(Path(path), PLAIN_FORMAT, self.header(), self.to_arrays())

    def header(self) -> dict[str, Any]:
        rules = self.rules
        return {
            "kind": self.kind,
            "game": self.game,
            "rules_version": rules and rules.version,
            "abstraction": self.abstraction,
            "solved_with": self.solved_with,
            "exploitability": self.exploitability and vars(self.exploitability),
            "value": self.value and vars(self.value),
        }

    def describe_as(self, header: Mapping[str, Any]) -> None:
        """The reverse of `header`."""
        self.abstraction, self.solved_with = str(header["abstraction"]), dict(header["solved_with"])
        self.exploitability, self.value = (
            Bounds.from_json(header[name]) if header[name] else None
            for name in ("exploitability", "value")
        )

    @abstractmethod
    def to_arrays(self) -> Arrays: ...

    def packed_arrays(self) -> Arrays | None:
        """In a layout for a small download, if it has one."""
        return None

    @classmethod
    @abstractmethod
    def from_arrays(cls, game: Any, arrays: Arrays) -> Self:
        """Raises ValueError or KeyError on arrays that a kernel could not safely read."""

    @abstractmethod
    def action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        """Actions that are never taken may be left out."""
