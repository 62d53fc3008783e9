"""The parameters of Liar's Dice, and their limits."""

import dataclasses
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from bluffkit.rules import dice, tally
from bluffkit.rules.base import Rules
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.spec import DICE
from bluffkit.runtime.errors import InputError, check_choice, check_whole

if TYPE_CHECKING:
    from bluffkit.rules.dice.public import PublicDice

_SPECIAL_RULES = ("palifico", "calza")
PERUDO = {"bidding": "perudo", "wild": "ones", "palifico": True}


@dataclass(frozen=True)
class DiceRules(Rules):
    name: ClassVar[str] = "bluffkit_liars_dice"
    nickname: ClassVar[str] = "dice"
    version: ClassVar[int] = 1
    spec: ClassVar = DICE
    most_players: ClassVar[int] = dice.MAX_PLAYERS
    presets: ClassVar = {"perudo": PERUDO}
    optional: ClassVar = _SPECIAL_RULES

    players: int = 2
    dice: int = 5
    dice_by_seat: str = "even"
    sides: int = 6
    bidding: str = "face_first"
    wild: str = "none"
    single_round: bool = False
    palifico: bool = False
    calza: bool = False

    def __post_init__(self) -> None:
        check_whole("players", self.players, 2, dice.MAX_PLAYERS)
        check_whole("dice", self.dice, 1, dice.MAX_DICE)
        check_whole("sides", self.sides, 2, dice.MAX_SIDES)
        check_choice("bidding", self.bidding, dice.ORDERS)
        check_choice("wild", self.wild, ("none", "ones", "highest"))
        for name in ("single_round", *_SPECIAL_RULES):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} must be true or false, not {getattr(self, name)!r}")
        if self.bidding == "perudo" and self.wild != "ones":
            raise InputError("bidding=perudo needs wild=ones: add that, or give perudo as the game")
        if self.calza and self.single_round:
            raise InputError("a single round must have a loser, so it cannot have calza")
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
        return essence | {name: name in self._special_rules for name in _SPECIAL_RULES}

    @property
    def _special_rules(self) -> list[str]:
        """Those that can come up."""
        can_arise = self.players > 2 and not self.single_round
        return [name for name in _SPECIAL_RULES if can_arise and getattr(self, name)]

    @property
    def payoffs(self) -> tuple[float, float]:
        """A single round has one loser, where a match has one winner."""
        lose, win = super().payoffs
        return (-win, -lose) if self.single_round else (lose, win)

    @property
    def start(self) -> Position:
        wild = {"none": dice.NO_WILD, "ones": 1, "highest": self.sides}[self.wild]
        ladder = dice.Ladder(0, self.sides, dice.ORDERS[self.bidding], wild)
        held, ledger = tally.pack(self.starting_dice), dice.NO_LEDGER
        if "palifico" in self._special_rules:
            due = tally.pack(count > 1 for count in self.starting_dice)
            ledger = ledger._replace(palificos=due, wild=wild)
        if "calza" in self._special_rules:
            ledger = ledger._replace(calzas=dice.CALZA_ROUNDS, full=held)
        return dice.opening_with(ladder, ledger, held, 0, 0)

    @property
    def title(self) -> str:
        wild = {"none": "nothing", "ones": "ones", "highest": f"{self.sides}s"}[self.wild]
        span = "one round" if self.single_round else "whole match"
        sides = "" if self.sides == 6 else f" with {self.sides} sides"
        held, special = f"{self.essence['dice']} dice{sides}", self._special_rules
        if self.bidding == "perudo":
            return ", ".join(["Perudo", held, *special, span])
        return ", ".join(["Liar's Dice", held, self.bidding, f"{wild} wild", *special, span])

    def public_game(self) -> "PublicDice":
        from bluffkit.rules.dice.public import public_dice  # the command's help needs no NumPy

        return public_dice(self.start)

    @property
    def is_one_round(self) -> bool:
        return self.single_round

    @property
    def variant(self) -> dict[str, str]:
        """A table for five dice each also plays any smaller start, and a single round."""
        free = ("dice", "dice_by_seat", "single_round", *["sides"] * (self.sides == 6))
        variant = super().variant
        variant = {key: variant[key] for key in variant if key not in (*free, *_SPECIAL_RULES)}
        special = {name: name for name in self._special_rules}
        return {"bidding": self.bidding, "wild": self.wild} | special | variant

    @property
    def table_seats(self) -> int:
        # For three under the plain rules, a sampled table is as good as the network.
        return self.players if self.players <= 2 + self.is_plain else dice.MAX_PLAYERS

    @property
    def is_plain(self) -> bool:
        """Whether it has the default order of bids, and neither of Perudo's special rules."""
        return self.bidding == "face_first" and not self._special_rules

    def heads_up(self) -> Self:
        largest = "{}v{}".format(*sorted(self.starting_dice)[-2:])
        seats = "even" if self.dice_by_seat == "even" else largest
        return dataclasses.replace(self, players=2, dice_by_seat=seats, calza=False)
