"""Watch a player, and note its mix at each decision as an abstraction would see it."""

import math
import random
from typing import Any, NamedTuple

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.abstractions.layers import MAX_FEATURES, Abstraction
from bluffkit.abstractions.own import slots_of
from bluffkit.evaluation.arenas import arena_of
from bluffkit.evaluation.openspiel_matches import play_through_openspiel
from bluffkit.evaluation.score import Score
from bluffkit.players.people.family import PERSON
from bluffkit.players.player import Player
from bluffkit.players.playing import Choice, Seating, Watcher, play_match
from bluffkit.players.resolving import resolve_player
from bluffkit.policies.blueprint import Blueprint
from bluffkit.policies.blueprint_rows import no_rows
from bluffkit.policies.fitting import Sample
from bluffkit.policies.policy import Mix, new_mix
from bluffkit.rules.base import Rules
from bluffkit.rules.referee import match_at
from bluffkit.runtime.cells import Cells, get, new_cells, put
from bluffkit.runtime.jit import kernel
from bluffkit.runtime.portable import implements, shared
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.random import draw, mix
from bluffkit.runtime.threads import Workers

_TEACHER, _STRANGER = range(2)
_MIXED, _STRANGERS = 0.3, 0.6  # the share of matches with strangers, and of the seats in those
_JOB, _THROUGH_OPENSPIEL = 50_000, 40_000  # decisions
_FINEST = 512  # a chance of 1 in so many scores 1, and each doubling adds 1
_SHUNNED = 6.0  # what a move loses that the teacher never makes there
_SEED = 2**61  # no score uses it


class _Notes(NamedTuple):
    codes: NDArray[np.uint32]
    numbers: NDArray[np.float32]
    filled: NDArray[np.int64]  # [1]


@implements(Watcher)
class _Recorder(NamedTuple):
    game: Any
    viewer: Any  # a `RowPolicy` over the abstraction
    last: Cells  # the position of the last step, and the viewer's memory there
    notes: _Notes
    mix: Mix

    def see_deal(self, seating: Any) -> None:
        opening = self.game.opening()
        put(self.last, 0, (opening, self.viewer.first_memory(opening)))

    def see_opening(self, seating: Any, state: Any) -> None:
        is_fresh, memory = self.game.deals_afresh(), get(self.last, 0)[1]
        memory = self.viewer.first_memory(state.position) if is_fresh else memory
        put(self.last, 0, (state.position, memory))

    def see_choice(self, seating: Any, state: Any, choice: Choice) -> None:
        position, memory = state.position, _follow(self.viewer, self.last, state.position)
        seat = self.game.mover(position)
        if choice.options and seating.seated[seat] == _TEACHER:
            holding = self.game.holding(position, seat, seating.secret_of(state, seat))
            answer = Mix(seating.mix.moves, seating.mix.chances, self.mix.scratch)
            _note(self.viewer, position, memory, holding, answer, choice.options, self.notes)

    def see_end(self, seating: Any, end: Any) -> bool:
        _follow(self.viewer, self.last, end.position)
        return bool(self.notes.filled[0] == len(self.notes.codes))


@shared
def _follow(viewer: Any, last: Cells, position: Any) -> Any:
    before, memory = get(last, 0)
    if position != before:
        memory = viewer.remember(memory, before, position)
        put(last, 0, (position, memory))
    return memory


@shared
def _note(
    viewer: Any, state: Any, memory: Any, holding: int, answer: Mix, count: int, notes: _Notes
) -> None:
    (moves, chances, scratch), row = answer, notes.filled[0]
    offered = viewer.summarise_at(state, memory, holding, scratch)
    if offered & offered - 1 == 0 or row == len(notes.codes):
        return
    plan, layer, code = viewer.blueprints.plan, 0, 0
    for step in range(MAX_FEATURES):
        code = code * plan[0, step, 1] + scratch.features[plan[0, step, 0]]
        if plan[0, step, 2] and layer < notes.codes.shape[1]:
            notes.codes[row, layer], layer, code = code, layer + 1, 0
    stake, numbers = viewer.stake(state), notes.numbers[row]
    for slot in range(len(numbers) - 1):
        numbers[slot] = -stake * _SHUNNED
        for index in range(count if offered >> slot & 1 else 0):
            if moves[index] == scratch.abstract_actions[slot]:
                numbers[slot] = stake * math.log2(1 + _FINEST * chances[index])
    numbers[-1] = stake
    notes.filled[0] += 1


@kernel
def _watch(seating: Seating, recorder: _Recorder, key: int) -> None:
    """Until the notes are full, or it is plain that the teacher seldom has a choice."""
    for number in range(len(recorder.notes.codes)):
        deal = mix(key, number)
        for seat in range(len(seating.seated)):
            is_stranger = draw(deal, -1) < _MIXED and draw(deal, -2 - seat) < _STRANGERS
            seating.seated[seat] = _STRANGER if is_stranger else _TEACHER
        play_match(seating, recorder, deal, 0)
        if recorder.notes.filled[0] == len(recorder.notes.codes):
            return


def sample_of(
    game: pyspiel.Game,
    rules: Rules,
    teacher: Player,
    abstraction: Abstraction,
    decisions: int,
    workers: Workers,
    progress: Progress,
) -> Sample:
    """Among its own kind, and among people, who lead it where its own kind would not."""
    known = rules.spec.features
    empty = Blueprint(abstraction, known.FEATURES, 2, no_rows(), np.zeros(1, np.float16))
    table = rules.spec.table.blank(rules).with_blueprint(rules, empty)
    stranger = resolve_player(PERSON if rules.spec.has("people") else "uniform", game)
    is_compiled = teacher.for_arena is not None and not teacher.is_slow
    jobs, done = -(-decisions // _JOB) if is_compiled else 1, [0]

    def new_notes(count: int) -> _Notes:
        shapes = (count, len(abstraction.layers)), (count, len(slots_of(known, abstraction)) + 1)
        return _Notes(
            np.zeros(shapes[0], np.uint32),
            np.zeros(shapes[1], np.float32),
            np.zeros(1, int),
        )

    def watch(job: int) -> _Notes:
        public, viewer, notes = rules.public_game(), table.policy, new_notes(_JOB)
        last = new_cells((public.opening(), viewer.first_memory(public.opening())))
        recorder = _Recorder(public, viewer, last, notes, new_mix(compiled=True))
        _watch(arena_of(rules).new_seating(rules, lineup), recorder, _SEED + job)
        done[0] += 1
        progress(f"Watching {teacher.name}", f"{done[0] * _JOB:,} decisions", done[0] / jobs)
        return notes

    if is_compiled:
        lineup = arena_of(rules).lineup_of([teacher.for_arena, stranger.for_arena])
        parts = workers.map(watch, range(jobs))
    else:
        parts = [new_notes(min(decisions, _THROUGH_OPENSPIEL))]
        _watch_in_python(game, table, [teacher, stranger], parts[0], progress)
    codes = np.concatenate([own.codes[: own.filled[0]] for own in parts])
    return Sample(codes, np.concatenate([own.numbers[: own.filled[0]] for own in parts]))


def _watch_in_python(
    game: pyspiel.Game, table: Any, players: list[Player], notes: _Notes, progress: Progress
) -> None:
    (teacher, stranger), first, seats = players, table.rules.first_match(), table.rules.players
    viewer, scratch, draws = table.policy.for_python(), new_mix().scratch, random.Random(_SEED)

    def watch(_: Score, state: pyspiel.State, order: list[int], action: int) -> None:
        if state.is_player_node() and seated[order[state.current_player()]] is teacher:
            chances = teacher.policy.action_probabilities(state) if teacher.policy else {action: 1}
            state_, memory, holding, moves = table.situation(match_at(state, first), chances)
            made = {move: chance for move, chance in moves.items() if chance}
            _note(
                viewer,
                state_,
                memory,
                holding,
                Mix([*made], [*made.values()], scratch),
                len(made),
                notes,
            )

    for number in range(0, len(notes.codes), seats):
        if notes.filled[0] == len(notes.codes):
            return
        share = notes.filled[0] / len(notes.codes)
        progress(f"Watching {teacher.name}", f"{notes.filled[0]:,} decisions", share)
        chance = _STRANGERS * (draws.random() < _MIXED)
        seated = [stranger if draws.random() < chance else teacher for _ in range(seats)]
        play_through_openspiel(game, seated, _SEED, number, number + 1, Score.zero(seats, 0), watch)
