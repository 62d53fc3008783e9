"""What the parameters of each of our games have in common."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from bluffkit.rules.public import PublicGame
from bluffkit.rules.spec import GameSpec
from bluffkit.runtime.errors import InputError, listed


@dataclass(frozen=True)
class Rules(ABC):
    """The parameters of one of our games. Constructing it checks them."""

    name: ClassVar[str]  # in OpenSpiel
    nickname: ClassVar[str]  # on the command line
    version: ClassVar[int]  # raised if the same parameters ever mean another game
    spec: ClassVar[GameSpec]
    most_players: ClassVar[int]
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}  # more nicknames, with their defaults
    # Game strings leave these out at their defaults, since they are newer than stored strings.
    optional: ClassVar[tuple[str, ...]] = ()

    players: int

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def public_game(self) -> PublicGame: ...

    def first_match(self) -> Any:
        """A `Match`, of the game's own referee."""
        return self.spec.referee.begin(self)

    @property
    def hands_over(self) -> bool:
        """Whether a table has a heads-up part, to which it leaves the last two players."""
        return self.players > 2 and not self.is_one_round and self.spec.has("heads_up")

    @property
    def is_one_round(self) -> bool:
        return False

    @property
    def fair_share(self) -> float:
        """A player's win rate among equals."""
        return 1 - 1 / self.players if self.is_one_round else 1 / self.players

    @property
    def variant(self) -> dict[str, str]:
        """In a word each, the parameters for which a table cannot play another value."""
        return {
            key: str(value) if isinstance(value, str) else f"{value}-{key}"
            for key, value in self.parameters.items()
            if key != "players"
        }

    @property
    def table_seats(self) -> int:
        """How many the shipped table that plays this game is for."""
        return self.players

    def heads_up(self) -> Self:
        """The game that is left to the last two players."""
        return dataclasses.replace(self, players=2)

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, Any]) -> Self:
        known = [field.name for field in dataclasses.fields(cls)]
        for key in parameters:
            if key not in known:
                raise InputError(
                    f"{cls.nickname} has no parameter {key!r}; it takes {listed(known, 'and')}"
                )
        return cls(**parameters)

    @property
    def parameters(self) -> dict[str, Any]:
        return {
            field.name: getattr(self, field.name)
            for field in dataclasses.fields(self)
            if field.name not in self.optional or getattr(self, field.name) != field.default
        }

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        return {field.name: field.default for field in dataclasses.fields(cls)}

    @property
    def payoffs(self) -> tuple[float, float]:
        """For losing and for winning."""
        return -1 / (self.players - 1), 1.0

    def payoff_at(self, win_rate: float) -> float:
        lose, win = self.payoffs
        return lose + win_rate * (win - lose)

    @property
    def essence(self) -> dict[str, Any]:
        """Equal for two sets of parameters that spell the same game."""
        return self.parameters

    @property
    def command(self) -> str:
        """As the command line takes it, with only what is not the default."""
        words, usual = [self.nickname], self.defaults()
        for nickname, preset in self.presets.items():
            if preset.items() <= self.parameters.items():
                words, usual = [nickname], usual | dict(preset)
        for key, value in self.parameters.items():
            if value != usual[key]:
                words += [f"--{key.replace('_', '-')}", *[str(value)] * (value is not True)]
        return " ".join(words)

    def __str__(self) -> str:
        """The game string, with every parameter, as OpenSpiel writes it."""
        spelled = ",".join(f"{key}={value}" for key, value in sorted(self.parameters.items()))
        return f"{self.name}({spelled})"
