"""A person's match of Liar's Dice."""

import functools
from collections.abc import Callable
from typing import cast

from bluffkit.play.advice import AdviceResult, dice_advice
from bluffkit.play.live_match import YOU, LiveMatch, View
from bluffkit.policies.dice.table import DiceTable
from bluffkit.rules import dice, tally
from bluffkit.rules.dice.match import DiceMatch, checked_raise
from bluffkit.rules.dice.words import read_bids, read_call, say_bid, spell_move
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.errors import InputError


class LiveDice(LiveMatch):
    def _begin(self) -> None:
        self._step()

    @property
    def _match(self) -> DiceMatch:
        return cast(DiceMatch, self._state.match)

    @property
    def _is_showdown(self) -> bool:
        return self._match.turn in (CHANCE, TERMINAL)

    @property
    def is_your_turn(self) -> bool:
        return self._match.turn == YOU

    @property
    def is_out(self) -> bool:
        return not tally.count(self._match.position.dice, YOU)

    @property
    def winner(self) -> int | None:
        payoffs = self._match.returns()
        return payoffs.index(max(payoffs)) if self._match.turn == TERMINAL else None

    @property
    def _round(self) -> int:
        return len(self._match.past) + (not self._is_showdown)

    def _step(self) -> None:
        if self._match.turn != CHANCE:
            self._apply(self._next_action())
            return
        while self._match.turn == CHANCE:
            super()._apply(self._next_action())
        self._shown = self._match

    def _apply(self, action: int) -> None:
        before, position = self._match, self._match.position
        super()._apply(action)
        self._shown = before if self._is_showdown else self._match
        if not self._is_showdown:
            self.log.append(self._says(position.seat, "bid", say_bid(*self._bids()[-1])) + ".")
            return
        shown = self._showdown()
        count = say_bid(shown["count"], shown["face"])
        self.log.append(
            f"{self._says(position.seat, 'call', 'liar')}: {count} on the table. "
            f"{self._says(shown['loser'], 'lose', 'a die')}."
        )

    def _bids(self) -> list[tuple[int, int]]:
        return [(quantity, face) for quantity, face in self._shown.seen([], True, False)["bids"]]

    def _showdown(self) -> View:
        position, hands = self._shown.position, self._shown.hands
        quantity, face = self._bids()[-1]
        return {
            "quantity": quantity,
            "face": face,
            "count": dice.matches(position.ladder, sum(hands), face),
            "counting": sorted({face, position.ladder.wild} - {dice.NO_WILD}),
            "challenger": position.seat,
            "loser": self._match.past[-1].loser,
        }

    def _details(self) -> View:
        shown, everyone = self._shown, range(self._rules.players)
        seen, ladder = (
            shown.seen(everyone if self._is_showdown else [YOU], True, False),
            shown.position.ladder,
        )
        seats = [
            {"dice": seen["dice"][seat], "hand": seen["hands"][seat], "bids": []}
            for seat in everyone
        ]
        seat = shown.opening.seat
        for bid in seen["bids"]:
            seats[seat]["bids"].append(bid)
            seat = tally.next_seat(shown.position.dice, seat)
        faces = range(1, ladder.sides + 1)
        least = [dice.least_quantity(ladder, shown.position.bid, face) for face in faces]
        return {
            "seats": seats,
            "turn": None if self._is_showdown else seen["turn"],
            "bid": seen["bids"][-1] if seen["bids"] else None,
            "bidder": shown.position.bidder,
            "dice": ladder.dice,
            "least": [quantity if quantity <= ladder.dice else None for quantity in least],
            "showdown": self._showdown() if self._is_showdown else None,
            "out": self.is_out,
        }

    def _read(self, text: str) -> tuple[int, str]:
        match, move = self._match, read_call(self._match.position.ladder, text)
        if move is None:
            bids = read_bids(text)
            if len(bids) != 1:
                raise InputError('make one bid, as in 3x4 or "3 fours", or say liar')
            move = checked_raise(match.position, *bids[0])
        match.after(match.action_of_move(move))  # which says why not, if it is illegal
        return match.action_of_move(move), spell_move(match.position.ladder, move)

    def _advice(self) -> Callable[[], AdviceResult]:
        counts = tally.unpack(self._match.position.dice, self._rules.players)
        hand, others = dice.faces_of(self._match.hands[YOU]), list(filter(None, counts[YOU + 1 :]))
        return functools.partial(
            dice_advice, cast(DiceTable, self._adviser), hand, others, self._bids()
        )
