"""A match with a person at seat 0, which goes on a step at a time."""

import os
import random
import secrets
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import cast

from bluffkit.games.loading import load_game
from bluffkit.games.saved_match import SavedMatch
from bluffkit.play.answers import AdviceResult
from bluffkit.play.narration import Narrator, View
from bluffkit.play.opponents import STYLES, seat_names
from bluffkit.play.review import ReviewResult, Row, review
from bluffkit.play.spots import Adviser, Spot, advice_at, prepare_advice
from bluffkit.players.resolving import resolve_players
from bluffkit.players.shark.seats import habits_in
from bluffkit.rules.parameters import Rules
from bluffkit.rules.referee import YOU
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.progress import Progress, silent


class LiveMatch(ABC):
    prepares_review = False  # whether each choice is priced in the background, as it is made

    def __init__(
        self,
        rules: Rules,
        opponents: Sequence[str],
        hints: Adviser,
        name: str = "You",
        seed: int | None = None,
    ) -> None:
        self._seed = secrets.randbits(62) if seed is None else seed
        game, self._draws = load_game(rules), random.Random(self._seed)
        if len(opponents) != rules.players - 1:
            raise InputError(f"this game needs {rules.players - 1} opponents, not {len(opponents)}")
        self._state, self._rules, self._hints = game.new_initial_state(), rules, hints
        self._opponents, self.names = list(opponents), seat_names(name, opponents)
        self._narrator = Narrator(self.names)
        self._bots = {
            seat: player.new_bot(seat, self._draws.getrandbits(62))
            for seat, player in enumerate(resolve_players(opponents, game), YOU + 1)
        }
        self.steps, self._recorded = 0, list[int]()
        self.log: list[str] = []
        self._rounds_told: list[list[str]] = []
        self._begin()

    def view(self) -> View:
        styles = STYLES[self._rules.nickname]
        details = self._details()
        for seat, player in enumerate([None, *self._opponents]):
            details["seats"][seat] |= {"name": self.names[seat], "style": styles.get(player or "")}
        return details | {
            "game": self._rules.nickname,
            "rules": self._rules.defaults() | self._rules.parameters,
            "you": YOU,
            "opponents": self._opponents,
            "step": self.steps,
            "round": self._round,
            "your_turn": self.is_your_turn,
            "winner": self.winner,
            "out": self.is_out,
            "log": self.log[-12:],
            "rounds": [lines[:] for lines in [*self._rounds_told, []][: self._round]],
        }

    def play(self, text: str) -> None:
        if not self.is_your_turn:
            raise InputError("it is not your turn")
        action = self._read(text)
        if self.prepares_review and len(self._state.legal_actions()) > 1:
            prepare_advice(self.spot(), self._hints)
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

    def journal(self) -> View:
        """For `sit_down` and `catch_up`, to go on later. It shows every secret."""
        setup = {"game": str(self._rules), "opponents": self._opponents, "name": self.names[YOU]}
        played = {"actions": self._state.history(), "steps": self.steps}
        return {"setup": setup | {"seed": self._seed}, "played": played}

    def catch_up(self, actions: Sequence[int], steps: int) -> None:
        self._recorded = list(actions)
        while self.steps < steps:
            if self.is_your_turn:
                self._apply(self._recorded[len(self._state.history())])
            else:
                self._step()
            self.steps += 1

    def habits(self) -> list[list[str]]:
        """[seat] what the finished rounds have shown."""
        return habits_in(self.saved().match)

    def hint(self) -> AdviceResult:
        return advice_at(self.spot(), self._hints)

    def review(self) -> list[Row]:
        """A row for each of the person's choices."""
        return self.whole_review().moves

    def whole_review(self, progress: Progress = silent) -> ReviewResult:
        if self.winner is None:
            raise InputError("the review comes after the match")
        return review(self.saved(), table=self._hints, progress=progress)

    def save(self, path: str | os.PathLike[str]) -> None:
        """The finished rounds, with everyone's secrets, for `review`."""
        self.saved().write(path)

    def saved(self) -> SavedMatch:
        return SavedMatch.of(self._state.match, self.names, list(map(str, self._opponents)))

    def spot(self) -> Spot:
        if not self.is_your_turn:
            raise InputError("it is not your turn")
        return cast(Spot, self._rules.spec.spot.in_match(self._state.match))

    def _next_action(self) -> int:
        """Chance's or a bot's. A recorded one is drawn too, so that no draw comes twice."""
        if self._state.is_chance_node():
            action = self._draws.choices(*zip(*self._state.chance_outcomes(), strict=True))[0]
        else:
            action = self._bots[self._state.current_player()].step(self._state)
        return int(next(iter(self._recorded[len(self._state.history()) :]), action))

    def _apply(self, action: int) -> None:
        mover = self._state.current_player()
        for seat, bot in self._bots.items():
            if seat != mover:
                bot.inform_action(self._state, mover, action)
        self._state.apply_action(action)

    def _tell(self, line: str) -> None:
        if len(self._rounds_told) < self._round:
            self._rounds_told.append([])
        self._rounds_told[-1].append(line)
        self.log.append(line)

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
    def _read(self, text: str) -> int:
        """A legal action, or an InputError that says why not."""

    @abstractmethod
    def _step(self) -> None: ...
