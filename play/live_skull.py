"""A person's match of Skull. They are shown only the moves that they have seen."""

from bluffkit.play.live_match import LiveMatch
from bluffkit.play.narration import View
from bluffkit.play.skull_record import read_skull_action
from bluffkit.play.skull_view import SkullWatcher
from bluffkit.rules import tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.referee import YOU
from bluffkit.rules.skull.words import match_seen


class LiveSkull(LiveMatch):
    _rules: SkullRules

    def _begin(self) -> None:
        self._watcher = SkullWatcher(self._rules, self._narrator, self._rules.start)
        self._shown = 0
        self._waiting: list[str] = []  # made, but not yet shown

    @property
    def is_your_turn(self) -> bool:
        return self._watcher.is_your_turn

    @property
    def is_out(self) -> bool:
        return not tally.count(self._watcher.standing.discs, YOU)

    @property
    def winner(self) -> int | None:
        return self._watcher.winner

    @property
    def _round(self) -> int:
        return self._watcher.round

    def _step(self) -> None:
        if self._watcher.is_round_over:
            self._watcher.begin_round()
        elif self._waiting:
            self._show_next()
        else:
            self._apply(self._next_action())

    def _apply(self, action: int) -> None:
        super()._apply(action)
        self._waiting = match_seen(self._state.match, YOU)[self._shown :]
        self._show_next()

    def _show_next(self) -> None:
        self._tell(self._watcher.see(self._waiting.pop(0)))
        self._shown += 1

    def _details(self) -> View:
        return self._watcher.view()

    def _read(self, text: str) -> int:
        action = read_skull_action(text)
        self._state.match.after(action)  # which says why not, if it is illegal
        return action
