"""Solve a game in which some rows are fixed."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyspiel

from bluffkit.policies.export.records import Record, unreadable
from bluffkit.policies.export.states import state_row
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.aligned import Vector
from bluffkit.runtime.progress import Progress
from bluffkit.solvers.engine import Measurement
from bluffkit.solvers.sequence_form import profile
from bluffkit.solvers.sequence_form.compile import SequenceForm, compile_game
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine
from bluffkit.solvers.sequence_form.kernels import FREE, Game


def compile_locked(
    game: pyspiel.Game,
    rules: Rules | None,
    records: list[Record],
    progress: Progress,
    memory: float | None,
) -> SequenceForm:
    """Its answers are the fixed chances. Heads-up dice also takes the rows of its own exports."""
    parsed: Iterable[tuple[Any, ...]] = map(state_row, records)  # each a place, then its moves
    read: Any = rules and rules.players == 2 and rules.spec.heads_up_locks
    if is_by_round := read and "player" not in records[0].round:
        parsed, place_of = read(rules, records)
    rows = {row[:-1]: (record, row[-1]) for record, row in zip(records, parsed, strict=True)}
    unmet = dict(rows)

    def ask(state: pyspiel.State, player: int, key: str, actions: list[int]) -> list[float]:
        place = place_of(state.match) if is_by_round else (player, key)
        if place not in rows:
            return [FREE] * len(actions)
        record, moves = rows[place]
        chances = {state.match.action_of_move(m) if is_by_round else m: p for m, p in moves}
        if not chances.keys() <= set(actions):
            raise unreadable(record)
        unmet.pop(place, None)
        return [chances.get(action, 0.0) for action in actions]

    form = compile_game(game, progress, ask, memory)
    for record, _ in unmet.values():
        if not is_by_round:  # a dice round that this match never comes to does no harm
            raise unreadable(record)
    return form


class LockedEngine(SequenceFormEngine):
    """Its value and its shortfall are in the game where nobody may depart from the fixed rows."""

    def _games(self) -> list[Game]:
        self._game = self._game._replace(
            locked=profile.in_slots(self._form, self._form.answers, FREE)
        )
        return [self._game]

    def _weights(self) -> Vector:
        return np.where(self._game.locked == FREE, super()._weights(), self._game.locked)

    def measure_afresh(self) -> Measurement:
        bound = super().measure_afresh()
        free = self._assessor.measure(profile.game_of(self._form), self._weights())
        return free._replace(value=bound.value, shortfall=bound.exploitability.upper)
