"""Compiled practice matches, which fill a tape.

At each turn the student plays every likely move to the end of the round, with the same dice and
the same luck. Their differences are a far steadier guide than the result of one move.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.evaluation.training.curriculum import PUPIL, Fixtures
from bluffkit.evaluation.training.tape import BLANK, Tape
from bluffkit.players.dice import batches
from bluffkit.players.dice.batches import Batch, Lineup, Round
from bluffkit.players.playing import Choice, Watcher, play_out, play_round
from bluffkit.players.student import forward
from bluffkit.players.student.features import MOVE_INPUTS, NO_MOVE, SLOTS, TURN_INPUTS
from bluffkit.players.student.forward import ABSTRACT_ACTIONS, INPUTS, STRETCH
from bluffkit.players.student.network import MEMORY
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import showdowns
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.jit import as_index, kernel, step
from bluffkit.runtime.portable import implements
from bluffkit.runtime.random import draw, mix

_LIKELY = 0.06  # a rarer move is tried in proportion, and then counts for this much
_TURNS, _MOVES, _MATCHES = range(3)  # what is counted
_PUPILS, _COPIES, _STREAM = range(3, 6)  # and beside those, the fixture and round in hand


@implements(Watcher)
class Recorder(NamedTuple):
    tape: Tape
    counts: NDArray[np.int64]
    last_seen: NDArray[np.int64]  # [seat] its latest move on the tape
    abstract_actions: NDArray[np.int64]  # [slot] of the turn being tried, as are the next two
    chances: NDArray[np.float64]
    survived: NDArray[np.float64]

    def see_choice(self, seating: Batch, state: Round, choice: Choice) -> None:
        is_guess = choice.is_off_tree or choice.is_fallback  # which is not worth copying
        has_room = self.counts[_TURNS] < len(self.tape.credit)
        if self.counts[_PUPILS] >> state.position.seat & 1 and has_room and not is_guess:
            _record_turn(seating, self, state, choice.options)
            if not self.counts[_COPIES]:
                _try_moves(seating, self, state)
            self.counts[_TURNS] += 1


def practise(lineup: Lineup, fixtures: Fixtures, tape: Tape, key: int) -> int:
    """Play until the tape is full. Returns how many matches that took."""
    batch = batches.new_batch(DiceRules(players=tally.SLOTS), lineup)
    counts, seen, actions = (np.zeros(size, np.int64) for size in (6, tally.SLOTS, SLOTS))
    recorder = Recorder(tape, counts, seen, actions, np.zeros(SLOTS), np.zeros(SLOTS))
    _play_fixtures(batch, recorder, fixtures, key)
    return int(counts[_MATCHES])


@kernel
def _play_fixtures(batch: Batch, recorder: Recorder, fixtures: Fixtures, key: int) -> None:
    counts = recorder.counts
    for match in range(len(fixtures.dice)):
        counts[_MATCHES], stream = match + 1, mix(key, match)
        counts[_PUPILS], counts[_COPIES] = fixtures.pupils[match], fixtures.copies[match]
        for seat in range(tally.SLOTS):
            batch.seated[seat], recorder.last_seen[seat] = fixtures.seated[match, seat], BLANK
        batches.begin_match(batch, mix(stream, 0))
        forward.forget(batch.impressions[PUPIL])
        rules = fixtures.ladders[match]
        held, opener, none = fixtures.dice[match], fixtures.openers[match], as_index(0)
        ladder = dice.Ladder(none, rules[0], rules[1], rules[2], none, none, none)
        position = dice.opening_with(ladder, dice.NO_LEDGER, held, opener, none)
        while counts[_PUPILS] and not dice.is_won(position):
            counts[_STREAM] = stream = mix(stream, 1)
            opening = batches.begin_round(batch, position, mix(stream, 2), mix(stream, 3))
            end = play_round(batch, recorder, opening)
            if counts[_TURNS] == len(recorder.tape.credit) or not _show_dice(batch, recorder, end):
                return
            position, loser = batches.standing_after(end), end.ending % showdowns.SEATS
            counts[_PUPILS] &= ~((tally.count(position.dice, loser) == 0) << loser)


@step
def _record_turn(batch: Batch, recorder: Recorder, round_: Round, count: int) -> None:
    tape, turn, position = recorder.tape, recorder.counts[_TURNS], round_.position
    copies = recorder.counts[_COPIES] > 0
    if copies:  # or else the student has just looked
        forward.look(
            batch.network_state,
            batches.opening_of(round_),
            batch.bids[: round_.bids],
            batch.hands[position.seat],
        )
    for unit in range(TURN_INPUTS):
        tape.turn_inputs[turn, unit] = batch.network_state.activations[INPUTS, unit]
    tape.recalled[turn, 0] = recorder.last_seen[position.bidder] if round_.bids else BLANK
    tape.recalled[turn, 1] = recorder.last_seen[tally.next_seat(position.dice, position.seat)]
    tape.is_copied[turn] = copies
    for slot in range(SLOTS):
        recorder.abstract_actions[slot], recorder.chances[slot] = (
            batch.network_state.indices[ABSTRACT_ACTIONS, slot],
            0.0,
        )
        if recorder.abstract_actions[slot] != NO_MOVE:
            tape.stretches[turn, slot] = batch.network_state.indices[STRETCH, slot]
            for index in range(count):
                recorder.chances[slot] += batch.mix.chances[index] * (
                    batch.mix.moves[index] == recorder.abstract_actions[slot]
                )
        tape.credit[turn, slot] = recorder.chances[slot]


@step
def _try_moves(batch: Batch, recorder: Recorder, round_: Round) -> None:
    """Credit each move with how much more often than the others it saves the mover's die."""
    stream = mix(mix(recorder.counts[_STREAM], 4), round_.bids)
    weight = saved = 0.0
    for slot in range(SLOTS):
        is_tried = recorder.chances[slot] > _LIKELY * draw(stream, 8 + slot)
        recorder.chances[slot] = max(recorder.chances[slot], _LIKELY) * is_tried
        if is_tried:
            end = play_out(batch, round_, recorder.abstract_actions[slot], mix(stream, 0))
            recorder.survived[slot] = showdowns.loss_of(end.ending, round_.position.seat) <= 0
            weight += recorder.chances[slot]
            saved += recorder.chances[slot] * recorder.survived[slot]
    for slot in range(SLOTS):
        gain = recorder.survived[slot] - saved / weight
        recorder.tape.credit[recorder.counts[_TURNS], slot] = recorder.chances[slot] * gain


@step
def _show_dice(batch: Batch, recorder: Recorder, end: Round) -> bool:
    """Let the student learn from a round, onto the tape. Returns whether there was room."""
    tape, position, pupils = recorder.tape, batches.opening_of(end), recorder.counts[_PUPILS]
    network, memories = batches.student_at(batch, as_index(PUPIL)).network, batch.impressions[PUPIL]
    for index in range(end.bids + 1):
        seat, row = position.seat, recorder.counts[_MOVES]
        move = batch.bids[index] if index < end.bids else dice.challenge(position.ladder)
        if row == len(tape.mover):
            return False
        if pupils != 1 << seat:
            for unit in range(MEMORY):
                tape.memory[row, unit] = memories[seat, unit]
            forward.note_move(
                batch.network_state, network, memories, position, batch.hands[seat], move
            )
            for unit in range(MOVE_INPUTS):
                tape.move_inputs[row, unit] = batch.network_state.activations[INPUTS, unit]
            tape.mover[row] = recorder.counts[_MATCHES] * tally.SLOTS + seat
            tape.kind[row], recorder.last_seen[seat] = batches.kind_at(batch, seat), row
            recorder.counts[_MOVES] += 1
        position = dice.after_bid(position, move)
    return True
