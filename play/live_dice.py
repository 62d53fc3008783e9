"""A person's match of Liar's Dice."""

from typing import cast

from bluffkit.play.dice_record import read_action
from bluffkit.play.dice_view import round_view, showdown_view
from bluffkit.play.live_match import LiveMatch
from bluffkit.play.narration import View
from bluffkit.rules import tally
from bluffkit.rules.dice.match import DiceMatch
from bluffkit.rules.dice.words import say_bid
from bluffkit.rules.referee import CHANCE, TERMINAL, YOU

_PALIFICO = "Palifico: {}. Ones are not wild, and nobody may change the face of the first bid."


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
        if self._match.position.ladder.is_palifico:
            opens = self._narrator.says(self._match.turn, "open", "with a last die")
            self._tell(_PALIFICO.format(opens))

    def _apply(self, action: int) -> None:
        before, seat, says = self._match, self._match.turn, self._narrator.says
        super()._apply(action)
        self._shown = before if self._is_showdown else self._match
        details = self._details()
        if shown := details["showdown"]:
            self._tell(shown["line"])
        else:
            is_spent = self._match.position.ladder.wild != before.position.ladder.wild
            said = says(seat, "bid", say_bid(*details["bid"]))
            self._tell(f"{said}.{' Ones are no longer wild.' * is_spent}")

    def _details(self) -> View:
        shown, is_over = self._shown, self._is_showdown
        hands = [hand if is_over or seat == YOU else None for seat, hand in enumerate(shown.hands)]
        view = round_view(shown.opening, list(map(shown.move_of_action, shown.bids)), hands)
        if not is_over:
            return view
        showdown = showdown_view(shown.rules, shown.position, self._match.past[-1], self._narrator)
        return view | {"turn": None, "calls": [], "showdown": showdown}

    def _read(self, text: str) -> int:
        return read_action(self._match, text)
