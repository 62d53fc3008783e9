"""A spot in Liar's Dice. The player is at seat 0, and those who are out have no seat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from bluffkit.play.dice_record import read_move
from bluffkit.play.dice_view import round_view
from bluffkit.play.narration import IllegalMove, Narrator, View
from bluffkit.play.spots import (
    Fields,
    Spot,
    read_number,
    read_numbers,
    read_switch,
    seat_labels,
)
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import showdowns
from bluffkit.rules.dice.match import DiceMatch, checked_raise
from bluffkit.rules.dice.openings import checked_lives
from bluffkit.rules.dice.words import (
    CHALLENGE,
    read_bids,
    read_hand,
    say_bid,
    spell_move,
)
from bluffkit.rules.parameters import DiceRules
from bluffkit.rules.referee import YOU
from bluffkit.runtime.errors import InputError, check_whole

_ANY_HAND = (4, 4, 2, 6, 1)


@dataclass(frozen=True)
class DiceSpot(Spot):
    FIELDS: ClassVar = ("hand", "others", "opener", "palifico", "lives")

    rules: DiceRules
    hand: tuple[int, ...]
    others: tuple[int, ...]
    opener: int
    palifico: bool
    lives: tuple[int, ...]  # the player's first; none if the rules have none
    earlier: DiceMatch | None = None  # the finished rounds, if the player is its seat 0

    @classmethod
    def in_match(cls, match: DiceMatch) -> Self:
        seat, counts = match.turn, tally.unpack(match.position.dice, match.rules.players)
        others = tuple(filter(None, counts[seat + 1 :] + counts[:seat]))
        lives = tally.unpack(match.position.ledger.lives, match.rules.players)
        return cls(
            match.rules,
            tuple(spell_move(match.first_ladder, action) for action in match.bids),
            tuple(dice.faces_of(match.hands[seat])),
            others,
            -len(match.bids) % (len(others) + 1),
            bool(match.position.ladder.is_palifico),
            tuple(filter(None, lives[seat:] + lives[:seat])),
            match.finished() if match.past and seat == YOU else None,
        )

    @classmethod
    def read(cls, rules: DiceRules, fields: Fields) -> Self:
        own, *rest = rules.starting_dice
        hand = read_hand(fields["hand"]) if "hand" in fields else _any_hand(rules, own)
        others, bids = read_numbers(fields, "others", rest), read_bids(fields.get("moves", ""))
        for face in hand:
            check_whole("a die", face, 1, rules.sides)
        check_whole("the number of other players", len(others), 1, rules.players - 1)
        counts = len(hand), *others
        for count in counts:
            check_whole("a player's number of dice", count, 1, max(rules.starting_dice))
        opener = read_number(fields, "opener", -len(bids) % len(counts))
        check_whole("opener", opener, 0, len(others))
        moves = tuple(f"{quantity}x{face}" for quantity, face in bids)
        palifico = read_switch(fields, "palifico", False)
        lives = read_numbers(fields, "lives", [rules.lives] * len(counts) * (rules.lives > 0))
        checked_lives(rules, len(counts), lives or None)
        spot = cls(rules, moves, tuple(hand), others, opener, palifico, lives)
        if palifico and not spot._can_be_palifico:
            raise InputError(
                "a palifico round needs that rule, three or more players, and an opener "
                "with one die"
            )
        return spot

    @property
    def setup(self) -> dict[str, Any]:
        given = "".join(map(str, self.hand)), self.others, self.opener, self.palifico
        setup = dict(zip(self.FIELDS, given, strict=False))
        return setup | {"lives": self.lives} if self.lives else setup

    @property
    def keywords(self) -> dict[str, Any]:
        given = {"hand": tuple(sorted(self.hand)), "others": self.others, "palifico": self.palifico}
        return (
            given
            | {"lives": self.lives or None}
            | ({"match": self.earlier} if self.earlier else {})
        )

    @property
    def scene(self) -> str:
        task = f"The bid was {say_bid(*self._bids[-1])}" if self.moves else "You were to open"
        return (
            f"You held {' '.join(map(str, self.hand))}, with {sum(self._counts)} dice in play"
            f"{', in a palifico round' * self.palifico}. {task}."
        )

    def view(self, names: Sequence[str] = ()) -> View:
        opening, *after = positions = self._positions()
        hands = [dice.hand_of(self.hand), *(None for _ in self.others)]
        view = round_view(opening, [position.bid for position in after], hands)
        narrator = Narrator(seat_labels(names, len(hands), YOU))
        log = [
            f"{narrator.says(position.bidder, 'bid', say_bid(*bid))}."
            for position, bid in zip(after, self._bids, strict=True)
        ]
        for seat, name in zip(view["seats"], narrator.names, strict=True):
            seat["name"] = name
        return view | {
            "you": YOU,
            "your_turn": positions[-1].seat == YOU,
            "log": log,
            "rounds": [log],
            "most_dice": max(self.rules.starting_dice),
            "can_be_palifico": self._can_be_palifico,
        }

    def named(self, names: Sequence[str]) -> list[str]:
        left = self.earlier and tally.seats_from(self.earlier.position.dice, YOU)
        return [names[seat] for seat in left or range(len(names))]

    def checked(self, move: str) -> str:
        position = self._positions()[-1]
        return spell_move(position.ladder, read_move(position, move))

    def habit_of(self, move: str, better: str) -> str:
        made, best = (read_bids(each) if each[0].isdigit() else [] for each in (move, better))
        if not made:
            verb = move if move == CHALLENGE else f"call {move}"
            return f"{verb} where {'a raise' if best else 'the other call'} is worth more"
        if not best:
            return "raise where a call is worth more"
        ((quantity, face),), ((best_quantity, best_face),) = made, best
        verb = "raise" if self.moves else "open"
        if face != best_face:
            return f"{verb} on the wrong face"
        return f"{verb} too {'high' if quantity > best_quantity else 'low'}"

    def played_out(self, match: DiceMatch, round_: int) -> Self:
        bids = match.past[round_].bids
        return replace(self, moves=tuple(spell_move(match.first_ladder, bid) for bid in bids))

    def for_mover(self) -> Self:
        counts = self._counts
        seat = (self.opener + len(self.moves)) % len(counts)
        if seat == YOU:
            return self
        hand, others = _any_hand(self.rules, counts[seat]), counts[seat + 1 :] + counts[:seat]
        opener = (self.opener - seat) % len(counts)
        lives = self.lives[seat:] + self.lives[:seat]
        return replace(
            self, hand=tuple(hand), others=others, opener=opener, lives=lives, earlier=None
        )

    def _positions(self) -> list[dice.Position]:
        """At the opening, and after each bid."""
        start, counts = self.rules.start, tally.pack(self._counts)
        ledger = start.ledger._replace(lives=tally.pack(self.lives))
        seen = [dice.opening_with(start.ladder, ledger, counts, self.opener, self.palifico)]
        for index, bid in enumerate(self._bids):
            try:
                seen.append(dice.after_bid(seen[-1], checked_raise(seen[-1], *bid)))
            except InputError as error:
                raise IllegalMove(index, error) from None
        return seen

    @property
    def _bids(self) -> list[tuple[int, int]]:
        return read_bids(",".join(self.moves))

    @property
    def _counts(self) -> tuple[int, ...]:
        return len(self.hand), *self.others

    @property
    def _can_be_palifico(self) -> bool:
        """Whether the opener's last loss could have brought one on."""
        start, counts = self.rules.start, tally.pack(self._counts) + tally.one(self.opener)
        before = dice.opening_with(start.ladder, start.ledger, counts, self.opener, 0)
        return bool(showdowns.after_round(before, self.opener).ladder.is_palifico)


def _any_hand(rules: DiceRules, count: int) -> list[int]:
    return sorted(min(face, rules.sides) for face in _ANY_HAND[:count])
