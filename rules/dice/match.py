"""A match of Liar's Dice, move by move.

Dice are rolled one at a time, seat by seat. An action is a move on the first round's ladder, so
it means the same bid all match, and the same as in OpenSpiel's `liars_dice`.
"""

import functools
from collections.abc import Collection
from typing import Any, NamedTuple, Self

from bluffkit.rules import dice, tally
from bluffkit.rules.dice import showdowns
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.rules.dice.words import CHALLENGE, call_names, spell_move, why_no_calza, why_not
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.errors import InputError, check_whole

_ROLLS = [[(face, 1 / sides) for face in range(sides)] for sides in range(dice.MAX_SIDES + 1)]


class Showdown(NamedTuple):
    hands: tuple[int, ...]
    bids: tuple[int, ...]  # as actions
    ending: int
    is_exact: bool = False  # the call was, and not a challenge
    caller: int = 0
    unseen: int = 0  # as in `DiceMatch`

    @property
    def losers(self) -> list[int]:
        seats = (seat for seat, hand in enumerate(self.hands) if hand)
        return [seat for seat in seats if showdowns.loss_of(self.ending, seat) > 0]

    @property
    def loser(self) -> int | None:
        """Of several, the one that made the bid or called it."""
        if len(self.losers) < 2:
            return next(iter(self.losers), None)
        held = tally.pack(map(bool, self.hands))
        return self.caller if self.caller in self.losers else tally.previous_seat(held, self.caller)


class DiceMatch(NamedTuple):
    rules: DiceRules
    first_ladder: dice.Ladder
    opening: dice.Position  # of this round
    position: dice.Position
    hands: tuple[int, ...]
    to_roll: int  # a tally by seat
    bids: tuple[int, ...]  # this round's, as actions
    past: tuple[Showdown, ...]
    unseen: int = 0  # a bit for each seat whose hand is made up, since only the count was noted

    @classmethod
    def begin(cls, rules: DiceRules, opener: int = 0) -> Self:
        start = dice.rewound(rules.start, opener)
        return cls(rules, start.ladder, start, start, (0,) * rules.players, start.dice, (), ())

    @property
    def turn(self) -> int:
        if not self.to_roll:
            return self.position.seat
        is_between = self.past and self.to_roll == self.position.dice
        is_over = is_between and (self.rules.single_round or dice.is_won(self.position))
        return TERMINAL if is_over else CHANCE

    @property
    def first_opening(self) -> dice.Position:
        if not self.past:
            return self.opening
        first = self.past[0]
        return dice.rewound(self.rules.start, (first.caller - len(first.bids)) % self.rules.players)

    @property
    def roller(self) -> int:
        """Whose die is rolled next."""
        return (self.to_roll & -self.to_roll).bit_length() - 1 >> 3

    @property
    def action_count(self) -> int:
        return dice.exact(self.first_ladder) + (self.rules.calza or self.rules.spot_on)

    def finished(self) -> "DiceMatch":
        """Without the round in play."""
        opening, hands = self.opening, (0,) * self.rules.players
        return self._replace(position=opening, hands=hands, to_roll=opening.dice, bids=())

    def action_of_move(self, move: int) -> int:
        return dice.translate(self.position.ladder, move, self.first_ladder)

    def move_of_action(self, action: int) -> int:
        return dice.translate(self.first_ladder, action, self.position.ladder)

    def legal_actions(self) -> list[int]:
        return list(_legal_actions(self.position.ladder, self.position.bid, self.first_ladder))

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return _ROLLS[self.first_ladder.sides].copy()

    def after(self, action: int) -> "DiceMatch":
        rules, first, opening, position, hands, to_roll, bids, past, unseen = self
        if not to_roll:
            if (raised := _after_raise(position, action, first)) is None:
                return self._after_call(action)
            position, bids = raised, (*bids, action)
        elif self.turn == TERMINAL:
            raise InputError("the match is over, so nobody can move")
        elif 0 <= action < first.sides:
            seat = self.roller
            hands = *hands[:seat], hands[seat] + tally.one(action + 1), *hands[seat + 1 :]
            to_roll -= tally.one(seat)
        else:
            raise InputError(f"a die with {rules.sides} sides cannot show {action + 1}")
        return DiceMatch._make(
            (rules, first, opening, position, hands, to_roll, bids, past, unseen)
        )

    def _after_call(self, action: int) -> "DiceMatch":
        if not 0 <= action < self.action_count:
            last = self.action_count - 1
            raise InputError(f"there is no action {action}: they run from 0 to {last}")
        check_call(self.position, call := self.move_of_action(action))
        is_exact = call == dice.exact(self.position.ladder)
        ending = showdowns.showdown(self.position, call, sum(self.hands))
        shown = Showdown(self.hands, self.bids, ending, is_exact, self.position.seat, self.unseen)
        position = showdowns.after_round(self.position, ending)
        hands, past = (0,) * len(self.hands), (*self.past, shown)
        return DiceMatch._make((*self[:2], position, position, hands, position.dice, (), past, 0))

    def returns(self) -> list[float]:
        if self.turn != TERMINAL:
            return [0.0] * self.rules.players
        seats, payoffs = range(self.rules.players), self.rules.payoffs
        if self.rules.single_round:
            return [payoffs[seat != self.past[0].loser] for seat in seats]
        return [payoffs[seat == self.position.seat] for seat in seats]

    def seen(self, seats: Collection[int], public: bool, recall: bool) -> dict[str, Any]:
        observation: dict[str, Any] = {
            "hands": [
                dice.faces_of(hand) if seat in seats else None
                for seat, hand in enumerate(self.hands)
            ]
        }
        if public:
            observation["dice"] = tally.unpack(self.position.dice, self.rules.players)
            observation["opener"] = self.opening.seat
            observation["turn"] = self.turn
            observation["bids"] = [self._spell(action) for action in self.bids]
            observation |= self._seen_ledger()
        if recall or self.turn == TERMINAL:
            past = self.past if recall else self.past[-1:]
            observation["past"] = [self._seen_past(shown, seats, public) for shown in past]
        return observation

    def _seen_ledger(self) -> dict[str, Any]:
        ledger, seen = self.position.ledger, dict[str, Any]()
        if self.rules.palifico:
            seen["palifico"] = bool(self.position.ladder.is_palifico)
            seen["palificos_due"] = tally.unpack(ledger.palificos, self.rules.players)
        if self.rules.calza:
            seen["calza_rounds"] = ledger.calzas
        if self.rules.lives:
            seen["lives"] = tally.unpack(ledger.lives, self.rules.players)
        return seen

    def _seen_past(self, shown: Showdown, seats: Collection[int], public: bool) -> dict[str, Any]:
        hands = [
            dice.faces_of(hand) if public or seat in seats else None
            for seat, hand in enumerate(shown.hands)
        ]
        if not public:
            return {"hands": hands}
        seen = {"hands": hands, "bids": [self._spell(a) for a in shown.bids], "loser": shown.loser}
        call = call_names(self.first_ladder)[1].replace(" ", "_")
        return seen | {call: shown.caller} if shown.is_exact else seen

    def _spell(self, action: int) -> list[int]:
        ladder = self.first_ladder
        return [dice.quantity_of(ladder, action), dice.face_of(ladder, action)]

    def describe_action(self, player: int, action: int) -> dict[str, Any]:
        if player == CHANCE:
            return {"type": "roll", "face": action + 1}
        if not dice.is_bid(self.first_ladder, action):
            return {"type": spell_move(self.first_ladder, action)}
        quantity, face = self._spell(action)
        return {"type": "bid", "quantity": quantity, "face": face}

    def action_of(self, description: dict[str, Any]) -> int:
        kind, calls = description.get("type"), call_names(self.first_ladder)
        if kind not in (("roll",) if self.turn == CHANCE else ("bid", *calls)):
            raise InputError(f"an action of type {kind!r} cannot be made now")
        if kind in calls:
            return dice.challenge(self.first_ladder) + calls.index(kind)
        check_whole("face", description.get("face"), 1, self.rules.sides)
        if kind == "roll":
            return int(description["face"]) - 1
        check_whole("quantity", description.get("quantity"), 1, self.first_ladder.dice)
        return dice.bid_of(self.first_ladder, description["quantity"], description["face"])

    def name_action(self, player: int, action: int) -> str:
        if player == CHANCE:
            return f"Roll {action + 1}"
        if not dice.is_bid(self.first_ladder, action):
            call = spell_move(self.first_ladder, action)
            return "Liar" if call == CHALLENGE else call.capitalize()
        return "{}-{}".format(*self._spell(action))


@functools.lru_cache(8192)
def _after_raise(position: dice.Position, action: int, first: dice.Ladder) -> dice.Position | None:
    """None if the action is no bid."""
    if not 0 <= action < dice.bid_count(first):
        return None
    spelled = dice.quantity_of(first, action), dice.face_of(first, action)
    return dice.after_bid(position, checked_raise(position, *spelled))


@functools.lru_cache(4096)
def _legal_actions(ladder: dice.Ladder, bid: int, first_ladder: dice.Ladder) -> tuple[int, ...]:
    moves = [0] * dice.MAX_MOVES
    count = dice.list_legal(ladder, bid, moves)
    return tuple(sorted(dice.translate(ladder, move, first_ladder) for move in moves[:count]))


def checked_raise(position: dice.Position, quantity: int, face: int) -> int:
    """The move for this bid, or an InputError that says why it cannot be made."""
    ladder = position.ladder
    check_whole("a bid's face", face, 1, ladder.sides)
    check_whole("a bid's quantity", quantity, 0, 9999)
    if not 1 <= quantity <= ladder.dice:
        raise InputError(why_not(ladder, position.bid, quantity, face))
    bid = dice.bid_of(ladder, quantity, face)
    if not dice.is_legal(ladder, position.bid, bid):
        raise InputError(why_not(ladder, position.bid, quantity, face))
    return bid


def check_call(position: dice.Position, call: int) -> None:
    if call >= dice.move_count(position.ladder):
        raise InputError(why_no_calza(position))
    if position.bid == dice.NO_BID:
        raise InputError("there is no bid to challenge: the opener must bid")
