"""The parameters of Liar's Dice, and their limits."""

import dataclasses
import functools
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from bluffkit.rules import dice, tally
from bluffkit.rules.base import Rules
from bluffkit.rules.dice import Position, showdowns
from bluffkit.rules.dice.spec import DICE
from bluffkit.runtime.errors import InputError, check_choice, check_whole

if TYPE_CHECKING:
    pass

PERUDO: dict[str, Any] = {"bidding": "perudo", "wild": "ones", "palifico": True}
BLUFF: dict[str, Any] = {
    "bidding": "bluff",
    "wild": "highest",
    "penalty": "difference",
    "opener": "winner",
}
DAHUA: dict[str, Any] = {"bidding": "ones_high", "wild": "ones_until_bid", "single_round": True}
_WILDS = ("none", "ones", "highest", "ones_until_bid")
_NEEDS_WILD = {"perudo": "ones", "bluff": "highest"}  # by the order of bids
_FOR_A_TABLE = ("palifico", "calza")  # they never come up between two players
_HOUSE_RULES = (*_FOR_A_TABLE, "spot_on", "penalty", "lives", "opener")


@dataclass(frozen=True)
class DiceRules(Rules):
    name: ClassVar[str] = "bluffkit_liars_dice"
    nickname: ClassVar[str] = "dice"
    version: ClassVar[int] = 1
    spec: ClassVar = DICE
    most_players: ClassVar[int] = dice.MAX_PLAYERS
    presets: ClassVar = {"perudo": PERUDO, "bluff": BLUFF, "dahua": DAHUA}
    optional: ClassVar = _HOUSE_RULES

    players: int = 2
    dice: int = 5
    dice_by_seat: str = "even"
    sides: int = 6
    bidding: str = "face_first"
    wild: str = "none"
    single_round: bool = False
    palifico: bool = False
    calza: bool = False
    spot_on: bool = False
    penalty: str = "one"
    lives: int = 0
    opener: str = showdowns.LOSER

    def __post_init__(self) -> None:
        check_whole("players", self.players, 2, dice.MAX_PLAYERS)
        check_whole("dice", self.dice, 1, dice.MAX_DICE)
        check_whole("sides", self.sides, 2, dice.MAX_SIDES)
        check_choice("bidding", self.bidding, dice.ORDERS)
        check_choice("wild", self.wild, _WILDS)
        check_choice("penalty", self.penalty, showdowns.PENALTIES)
        check_whole("lives", self.lives, 0, dice.MAX_LIVES)
        check_choice("opener", self.opener, showdowns.OPENERS)
        for name in ("single_round", "spot_on", *_FOR_A_TABLE):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} must be true or false, not {getattr(self, name)!r}")
        if self.dice_by_seat != "even":
            seat = f"[1-{dice.MAX_DICE}]"
            pattern = f"{seat}(v{seat}){{1,{dice.MAX_PLAYERS - 1}}}"
            if not re.fullmatch(pattern, str(self.dice_by_seat)):
                raise InputError(
                    f"dice_by_seat must be even, or 2 to {dice.MAX_PLAYERS} counts from 1 to "
                    f"{dice.MAX_DICE} joined by v, such as 5v3v4, not {self.dice_by_seat!r}"
                )
            object.__setattr__(self, "players", len(self.starting_dice))
        self._check_together()

    def _check_together(self) -> None:
        if (wild := _NEEDS_WILD.get(self.bidding, self.wild)) != self.wild:
            name = self.bidding
            raise InputError(
                f"bidding={name} needs wild={wild}: add that, or give {name} as the game"
            )
        if self.calza and self.spot_on:
            raise InputError("calza and spot_on are two rules for the same call, so choose one")
        if self.palifico and self.lives:
            raise InputError(
                "palifico is for a player's last die, and with lives nobody loses dice; "
                "give --no-palifico, or palifico=false"
            )
        if self.single_round and self.calza:
            raise InputError("a single round must have a loser, so it cannot have calza")
        if self.single_round and self.lives:
            raise InputError("a single round ends at its first loss, so it cannot have lives")
        if self.single_round and self.players > 2 and (self.spot_on or self.penalty != "one"):
            rule = "spot_on" if self.spot_on else f"penalty={self.penalty}"
            raise InputError(f"a single round has one loser, and under {rule} several can lose")

    @property
    def starting_dice(self) -> list[int]:
        if self.dice_by_seat == "even":
            return [self.dice] * self.players
        return [int(count) for count in self.dice_by_seat.split("v")]

    @property
    def essence(self) -> dict[str, Any]:
        essence = self.parameters | {"dice": "v".join(map(str, self.starting_dice))}
        del essence["dice_by_seat"]
        return essence | {name: self.defaults()[name] for name in _HOUSE_RULES} | self._house_rules

    @property
    def _house_rules(self) -> dict[str, Any]:
        """Those that are set, and that can come up."""
        idle = {*_FOR_A_TABLE * (self.players == 2)}
        idle |= {*_FOR_A_TABLE, "penalty", "opener"} if self.single_round else set()
        given = self.parameters
        return {name: given[name] for name in _HOUSE_RULES if name in given and name not in idle}

    @property
    def _house_words(self) -> dict[str, str]:
        words = {"lives": f"{self.lives} lives", "opener": f"{self.opener} opens"}
        words |= {"spot_on": "spot on", "penalty": f"lose the {self.penalty}"}
        return {name: words.get(name, name) for name in self._house_rules}

    @property
    def payoffs(self) -> tuple[float, float]:
        """A single round has one loser, where a match has one winner."""
        lose, win = super().payoffs
        return (-win, -lose) if self.single_round else (lose, win)

    @functools.cached_property
    def start(self) -> Position:
        """The rules as data, which is all that the referee, the engines and the players read."""
        given, held = self._house_rules, tally.pack(self.starting_dice)
        wild = {"none": dice.NO_WILD, "highest": self.sides}.get(self.wild, 1)
        house = {
            dice.FLEETING: wild * (self.wild == "ones_until_bid"),
            dice.BOTH_CALLS: self.spot_on,
            dice.CHALLENGE_VERDICTS: list(showdowns.PENALTIES).index(given.get("penalty", "one")),
            dice.EXACT_VERDICTS: list(showdowns.EXACT_CALLS).index("spot on") * self.spot_on,
            dice.OPENS: showdowns.OPENERS.index(given.get("opener", showdowns.LOSER)),
        }
        packed = sum(value * tally.one(slot) for slot, value in house.items())
        ladder = dice.Ladder(0, self.sides, dice.ORDERS[self.bidding], wild, house=packed)
        ledger = dice.Ledger(lives=tally.pack([self.lives] * self.players))
        if "palifico" in given:
            due = tally.pack(count > 1 for count in self.starting_dice)
            ledger = ledger._replace(palificos=due, wild=wild)
        if "calza" in given:
            ledger = ledger._replace(calzas=dice.CALZA_ROUNDS, full=ledger.lives or held)
        return dice.opening_with(ladder, ledger, held, 0, 0)

    @property
    def title(self) -> str:
        words = {"none": "nothing wild", "ones": "ones wild", "highest": f"{self.sides}s wild"}
        wild = words.get(self.wild, "ones wild until bid")
        span = "one round" if self.single_round else "whole match"
        sides = "" if self.sides == 6 else f" with {self.sides} sides"
        held, house = f"{self.essence['dice']} dice{sides}", self._house_words.values()
        if self.bidding in _NEEDS_WILD:
            return ", ".join([self.bidding.capitalize(), held, *house, span])
        return ", ".join(["Liar's Dice", held, self.bidding, wild, *house, span])

    def public_game(self) -> Any:
        from bluffkit.rules.dice.public import public_dice  # the command's help needs no NumPy

        return public_dice(self.start)

    @property
    def is_one_round(self) -> bool:
        return self.single_round

    @property
    def variant(self) -> dict[str, str]:
        """A table for five dice each also plays any smaller start, and most play a single round."""
        free = ("dice", "dice_by_seat", "single_round", *["sides"] * (self.sides == 6))
        rest = {k: word for k, word in super().variant.items() if k not in (*free, *_HOUSE_RULES)}
        house = {name: words.replace(" ", "_") for name, words in self._house_words.items()}
        variant = {"bidding": self.bidding, "wild": self.wild} | house | rest
        is_dahua = DAHUA.items() <= self.parameters.items()
        if self.lives or is_dahua:  # their tables have only the round that is played
            held = (self.heads_up() if len({*self.starting_dice}) == 1 else self).essence["dice"]
            variant["dice"] = held + "-one_round" * is_dahua
        return variant

    @property
    def table_seats(self) -> int:
        return 2 if self.players == 2 else dice.MAX_PLAYERS

    def heads_up(self) -> Self:
        largest = "{}v{}".format(*sorted(self.starting_dice)[-2:])
        seats = "even" if self.dice_by_seat == "even" else largest
        return dataclasses.replace(self, players=2, dice_by_seat=seats, calza=False)
