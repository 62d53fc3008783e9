"""The parameters of our games: their limits, and the game strings that spell them."""

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from bluffkit.rules import dice, skull, tally
from bluffkit.rules.dice import Position
from bluffkit.runtime.errors import InputError, check_choice, check_whole, listed


@dataclass(frozen=True)
class Rules:
    """The parameters of one of our games. Constructing it checks them."""

    name: ClassVar[str]  # in OpenSpiel
    nickname: ClassVar[str]  # on the command line
    version: ClassVar[int]  # raised if the same parameters ever mean another game

    players: int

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
        return dataclasses.asdict(self)

    @property
    def payoffs(self) -> tuple[float, float]:
        """For losing and for winning."""
        return -1 / (self.players - 1), 1.0

    @property
    def essence(self) -> dict[str, Any]:
        """Equal for two sets of parameters that spell the same game."""
        return self.parameters

    @property
    def command(self) -> str:
        """As the command line takes it, with only what is not the default."""
        words, usual = [self.nickname], self.from_parameters({}).parameters
        for key, value in self.parameters.items():
            if value != usual[key]:
                words += [f"--{key.replace('_', '-')}", *[str(value)] * (value is not True)]
        return " ".join(words)

    def __str__(self) -> str:
        """The game string, with every parameter, as OpenSpiel writes it."""
        spelled = ",".join(f"{key}={value}" for key, value in sorted(self.parameters.items()))
        return f"{self.name}({spelled})"


@dataclass(frozen=True)
class DiceRules(Rules):
    name: ClassVar[str] = "bluffkit_liars_dice"
    nickname: ClassVar[str] = "dice"
    version: ClassVar[int] = 1

    players: int = 2
    dice: int = 5
    dice_by_seat: str = "even"
    sides: int = 6
    bidding: str = "face_first"
    wild: str = "none"
    single_round: bool = False

    def __post_init__(self) -> None:
        check_whole("players", self.players, 2, dice.MAX_PLAYERS)
        check_whole("dice", self.dice, 1, dice.MAX_DICE)
        check_whole("sides", self.sides, 2, dice.MAX_SIDES)
        check_choice("bidding", self.bidding, ("face_first", "quantity_first"))
        check_choice("wild", self.wild, ("none", "ones", "highest"))
        if not isinstance(self.single_round, bool):
            raise InputError(f"single_round must be true or false, not {self.single_round!r}")
        if self.dice_by_seat != "even":
            seat = f"[1-{dice.MAX_DICE}]"
            pattern = f"{seat}(v{seat}){{1,{dice.MAX_PLAYERS - 1}}}"
            if not re.fullmatch(pattern, str(self.dice_by_seat)):
                raise InputError(
                    f"dice_by_seat must be even, or 2 to {dice.MAX_PLAYERS} counts from 1 to "
                    f"{dice.MAX_DICE} joined by v, such as 5v3v4, not {self.dice_by_seat!r}"
                )
            object.__setattr__(self, "players", len(self.starting_dice))

    @property
    def starting_dice(self) -> list[int]:
        if self.dice_by_seat == "even":
            return [self.dice] * self.players
        return [int(count) for count in self.dice_by_seat.split("v")]

    @property
    def essence(self) -> dict[str, Any]:
        essence = self.parameters | {"dice": "v".join(map(str, self.starting_dice))}
        del essence["dice_by_seat"]
        return essence

    @property
    def payoffs(self) -> tuple[float, float]:
        """A single round has one loser, where a match has one winner."""
        lose, win = super().payoffs
        return (-win, -lose) if self.single_round else (lose, win)

    @property
    def start(self) -> Position:
        wild = {"none": dice.NO_WILD, "ones": 1, "highest": self.sides}[self.wild]
        ladder = dice.Ladder(0, self.sides, self.bidding == "face_first", wild)
        return dice.opening(ladder, tally.pack(self.starting_dice), 0)


@dataclass(frozen=True)
class SkullRules(Rules):
    name: ClassVar[str] = "bluffkit_skull"
    nickname: ClassVar[str] = "skull"
    version: ClassVar[int] = 1

    players: int = 3
    flowers: int = 3
    wins: int = 2

    def __post_init__(self) -> None:
        check_whole("players", self.players, 2, skull.MAX_PLAYERS)
        check_whole("flowers", self.flowers, 1, skull.MAX_DISCS - 1)
        check_whole("wins", self.wins, 1, skull.MAX_WINS)

    @property
    def start(self) -> skull.Standing:
        return skull.Standing(tally.pack([self.flowers + 1] * self.players), 0, 0, self.wins)


def heads_up(rules: Rules) -> Rules:
    """The game that is left to the last two players."""
    if isinstance(rules, DiceRules) and rules.dice_by_seat != "even":
        largest = sorted(rules.starting_dice)[-2:]
        return dataclasses.replace(rules, dice_by_seat="{}v{}".format(*largest))
    return dataclasses.replace(rules, players=2)


NICKNAMES: dict[str, type[Rules]] = {rules.nickname: rules for rules in (DiceRules, SkullRules)}
_GAMES = NICKNAMES | {rules.name: rules for rules in NICKNAMES.values()}


def parse_rules(game: str, /, **overrides: Any) -> Rules | None:
    """The rules that a nickname or game string stands for; None if the game is not ours."""
    name, bracket, rest = (part.strip() for part in game.partition("("))
    if name not in _GAMES:
        return None
    if bracket and not rest.endswith(")"):
        raise InputError(f"the game {game!r} lacks its closing bracket")
    parameters: dict[str, Any] = {}
    for item in filter(str.strip, rest[:-1].split(",")):
        key, equals, text = (part.strip() for part in item.partition("="))
        if not equals:
            raise InputError(f"write a game's parameters as name=value, not {item.strip()!r}")
        parameters[key] = _typed(text)
    return _GAMES[name].from_parameters(parameters | overrides)


def _typed(text: str) -> bool | int | str:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,18}", text) else text
