"""A match with a person at seat 0, which goes on a step at a time."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from bluffkit.bots.players import resolve_players
from bluffkit.games.loading import load_game
from bluffkit.play.advice import AdviceResult
from bluffkit.play.opponents import STYLES, seat_names
from bluffkit.policies.solved import not_shipped
from bluffkit.policies.table import Table
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.errors import InputError

YOU = 0
View = dict[str, Any]  # plain data, with nothing in it that the person could not see


class LiveMatch(ABC):
    def __init__(
        self,
        rules: Rules,
        opponents: Sequence[str],
        adviser: Table | None,
        name: str = "You",
        seed: int | None = None,
    ) -> None:
        game, self._draws = load_game(rules), random.Random(seed)
        if len(opponents) != rules.players - 1:
            raise InputError(f"this game needs {rules.players - 1} opponents, not {len(opponents)}")
        self._state, self._rules, self._adviser = game.new_initial_state(), rules, adviser
        self._opponents, self.names = list(opponents), [name, *seat_names(opponents)]
        self._bots = {
            seat: player.new_bot(seat, self._draws.getrandbits(62))
            for seat, player in enumerate(resolve_players(opponents, game), YOU + 1)
        }
        self.steps = 0
        self.log: list[str] = []
        self._made: list[tuple[int, str, Callable[[], AdviceResult]]] = []
        self._begin()

    def view(self) -> View:
        styles = STYLES[self._rules.nickname]
        details = self._details()
        for seat, player in enumerate([None, *self._opponents]):
            details["seats"][seat] |= {"name": self.names[seat], "style": styles.get(player or "")}
        return details | {
            "game": self._rules.nickname,
            "rules": self._rules.parameters,
            "opponents": self._opponents,
            "step": self.steps,
            "round": self._round,
            "your_turn": self.is_your_turn,
            "winner": self.winner,
            "has_hints": self._adviser is not None,
            "log": self.log[-12:],
        }

    def play(self, text: str) -> None:
        if not self.is_your_turn:
            raise InputError("it is not your turn")
        action, spelled = self._read(text)
        if len(self._state.legal_actions()) > 1:
            self._made.append((self._round, spelled, self._advice()))
        self._apply(action)
        self.steps += 1

    def step(self) -> None:
        """Let one thing happen that is not the person's move."""
        if self.is_your_turn or self.winner is not None:
            raise InputError("it is your turn" if self.is_your_turn else "the match is over")
        self._step()
        self.steps += 1

    def skip_to_end(self) -> None:
        if not self.is_out:
            raise InputError("you can skip to the end only once you are out")
        while self.winner is None:
            self.step()

    def hint(self) -> AdviceResult:
        self._check_adviser()
        if not self.is_your_turn:
            raise InputError("it is not your turn")
        return self._advice()()

    def review(self) -> list[dict[str, Any]]:
        """The person's moves beside the table's mix, wherever they had a choice and it has one."""
        self._check_adviser()
        if self.winner is None:
            raise InputError("the review comes after the match")
        advised = ((round_, move, advice()) for round_, move, advice in self._made)
        return [
            {"round": round_, "situation": advice.position, "move": move, "mix": advice.moves}
            for round_, move, advice in advised
            if not advice.fallback
        ]

    def _check_adviser(self) -> None:
        if self._adviser is None:
            raise not_shipped(self._rules)

    def _next_action(self) -> int:
        """Chance's or a bot's."""
        if self._state.is_chance_node():
            return int(self._draws.choices(*zip(*self._state.chance_outcomes(), strict=True))[0])
        return int(self._bots[self._state.current_player()].step(self._state))

    def _apply(self, action: int) -> None:
        mover = self._state.current_player()
        for seat, bot in self._bots.items():
            if seat != mover:
                bot.inform_action(self._state, mover, action)
        self._state.apply_action(action)

    def _says(self, seat: int, verb: str, rest: str = "") -> str:
        is_you = seat == YOU and self.names[YOU] == "You"
        ending = "" if is_you else "es" if verb.endswith("s") else "s"
        return f"{self.names[seat]} {verb}{ending} {rest}".strip()

    @property
    @abstractmethod
    def is_your_turn(self) -> bool: ...

    @property
    @abstractmethod
    def is_out(self) -> bool: ...

    @property
    @abstractmethod
    def winner(self) -> int | None: ...

    @property
    @abstractmethod
    def _round(self) -> int: ...

    @abstractmethod
    def _begin(self) -> None: ...

    @abstractmethod
    def _details(self) -> View: ...

    @abstractmethod
    def _read(self, text: str) -> tuple[int, str]:
        """A legal action and its usual spelling, or an InputError that says why not."""

    @abstractmethod
    def _step(self) -> None: ...

    @abstractmethod
    def _advice(self) -> Callable[[], AdviceResult]:
        """For the position as it is now, whenever that is called."""
