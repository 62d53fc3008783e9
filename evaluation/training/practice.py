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
from bluffkit.players.student import forward
from bluffkit.players.student.features import MOVE_INPUTS, NO_MOVE, SLOTS, TURN_INPUTS
from bluffkit.players.student.forward import ABSTRACT_ACTIONS, INPUTS, STRETCH
from bluffkit.players.student.network import MEMORY
from bluffkit.rules import dice, tally
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.random import draw, mix, pick

_LIKELY = 0.06  # a rarer move is tried in proportion, and then counts for this much
_TURNS, _MOVES, _MATCHES = range(3)  # what is counted


class Buffers(NamedTuple):
    batch: Batch
    tape: Tape
    counts: NDArray[np.int64]
    last_seen: NDArray[np.int64]  # [seat] its latest move on the tape
    abstract_actions: NDArray[np.int64]  # [slot] of the turn being tried, as are the next two
    chances: NDArray[np.float64]
    survived: NDArray[np.float64]
    nodes: NDArray[np.int64]  # the batch's, at that turn


def practise(lineup: Lineup, fixtures: Fixtures, tape: Tape, key: int) -> int:
    """Play until the tape is full. Returns how many matches that took."""
    batch = batches.new_batch(lineup, tally.SLOTS)
    counts, seen, abstract_actions = (np.zeros(size, np.int64) for size in (3, tally.SLOTS, SLOTS))
    buffers = Buffers(
        batch,
        tape,
        counts,
        seen,
        abstract_actions,
        np.zeros(SLOTS),
        np.zeros(SLOTS),
        batch.nodes.copy(),
    )
    _play_fixtures(buffers, fixtures, key)
    return int(counts[_MATCHES])


@kernel
def _play_fixtures(buffers: Buffers, fixtures: Fixtures, key: int) -> None:
    at, batch = borrow(buffers), buffers.batch
    for match in range(len(fixtures.dice)):
        buffers.counts[_MATCHES], stream = match + 1, mix(key, match)
        pupils, copies = fixtures.pupils[match], fixtures.copies[match]
        for seat in range(tally.SLOTS):
            batch.seated[seat], buffers.last_seen[seat] = fixtures.seated[match, seat], BLANK
        batches.begin_match(batch, mix(stream, 0))
        forward.forget(batch.impressions[PUPIL])
        rules = fixtures.ladders[match]
        ladder = dice.Ladder(as_index(0), rules[0], rules[1], rules[2], as_index(0), as_index(1))
        position = dice.opening(ladder, fixtures.dice[match], fixtures.openers[match])
        while pupils and not dice.is_won(position):
            stream = mix(stream, 1)
            end = _play_round(
                at, batches.begin_round(batch, position, mix(stream, 2)), pupils, copies, stream
            )
            if buffers.counts[_TURNS] == len(buffers.tape.credit) or not _show_dice(
                at, end, pupils
            ):
                return
            ending = dice.showdown(end.position, dice.challenge(position.ladder), batch.hands[-1])
            position, loser = dice.after_round(position, ending), dice.loser_of(ending)
            pupils &= ~((tally.count(position.dice, loser) == 0) << loser)


@step
def _play_round(
    at: Borrowed[Buffers], round_: Round, pupils: int, copies: bool, stream: int
) -> Round:
    """Returns it as it stands at the challenge."""
    buffers = value_at(at)
    batch = buffers.batch
    while True:
        stream = mix(stream, 3)
        count, is_guess = _list_moves(at, round_)
        move = batch.mix.moves[pick(batch.mix.chances, count, draw(stream, 4))]
        has_room = buffers.counts[_TURNS] < len(buffers.tape.credit)
        if pupils >> round_.position.seat & 1 and has_room and not is_guess:
            _record_turn(buffers, round_, count, copies)
            if not copies:
                _try_moves(at, round_, mix(stream, 5))
            buffers.counts[_TURNS] += 1
        if not dice.is_bid(round_.position.ladder, move):
            return round_
        round_ = _after_bid(at, round_, move)


@step
def _record_turn(buffers: Buffers, round_: Round, count: int, copies: bool) -> None:
    batch, tape, turn, position = (
        buffers.batch,
        buffers.tape,
        buffers.counts[_TURNS],
        round_.position,
    )
    if copies:  # or else the student has just looked
        forward.look(
            batch.network_state,
            round_.opening,
            batch.bids[: round_.bids],
            batch.hands[position.seat],
        )
    for unit in range(TURN_INPUTS):
        tape.turn_inputs[turn, unit] = batch.network_state.activations[INPUTS, unit]
    tape.recalled[turn, 0] = buffers.last_seen[position.bidder] if round_.bids else BLANK
    tape.recalled[turn, 1] = buffers.last_seen[tally.next_seat(position.dice, position.seat)]
    tape.is_copied[turn] = copies
    for slot in range(SLOTS):
        buffers.abstract_actions[slot], buffers.chances[slot] = (
            batch.network_state.indices[ABSTRACT_ACTIONS, slot],
            0.0,
        )
        if buffers.abstract_actions[slot] != NO_MOVE:
            tape.stretches[turn, slot] = batch.network_state.indices[STRETCH, slot]
            for index in range(count):
                buffers.chances[slot] += batch.mix.chances[index] * (
                    batch.mix.moves[index] == buffers.abstract_actions[slot]
                )
        tape.credit[turn, slot] = buffers.chances[slot]


@step
def _try_moves(at: Borrowed[Buffers], round_: Round, stream: int) -> None:
    """Credit each move with how much more often than the others it saves the mover's die."""
    buffers = value_at(at)
    _copy(buffers.batch.nodes, buffers.nodes)
    weight = saved = 0.0
    for slot in range(SLOTS):
        is_tried = buffers.chances[slot] > _LIKELY * draw(stream, 8 + slot)
        buffers.chances[slot] = max(buffers.chances[slot], _LIKELY) * is_tried
        if is_tried:
            loser = _loser_after(at, round_, buffers.abstract_actions[slot], stream)
            _copy(buffers.nodes, buffers.batch.nodes)
            buffers.survived[slot] = loser != round_.position.seat
            weight += buffers.chances[slot]
            saved += buffers.chances[slot] * buffers.survived[slot]
    for slot in range(SLOTS):
        gain = buffers.survived[slot] - saved / weight
        buffers.tape.credit[buffers.counts[_TURNS], slot] = buffers.chances[slot] * gain


@step
def _loser_after(at: Borrowed[Buffers], round_: Round, move: int, stream: int) -> int:
    batch = value_at(at).batch
    while dice.is_bid(round_.position.ladder, move):
        round_ = _after_bid(at, round_, move)
        count, _ = _list_moves(at, round_)
        move = batch.mix.moves[pick(batch.mix.chances, count, draw(mix(stream, 0), round_.bids))]
    return dice.loser_of(dice.showdown(round_.position, move, batch.hands[-1]))


@step
def _show_dice(at: Borrowed[Buffers], end: Round, pupils: int) -> bool:
    """As `batches.show_dice`, onto the tape. Returns whether there was room."""
    buffers = value_at(at)
    batch, tape, position = buffers.batch, buffers.tape, end.opening
    network, memories = batches.student_at(batch, as_index(PUPIL)).network, batch.impressions[PUPIL]
    for index in range(end.bids + 1):
        seat, row = position.seat, buffers.counts[_MOVES]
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
            tape.mover[row] = buffers.counts[_MATCHES] * tally.SLOTS + seat
            tape.kind[row], buffers.last_seen[seat] = batches.kind_at(batch, seat), row
            buffers.counts[_MOVES] += 1
        position = dice.after_bid(position, move)
    return True


@routine
def _list_moves(at: Borrowed[Buffers], round_: Round) -> tuple[int, bool]:
    """Returns how many, and whether they are only a table's default, which is not worth copying."""
    count, is_off_tree, is_fallback = batches.list_moves(value_at(at).batch, round_)
    return count, is_off_tree or is_fallback


@routine
def _after_bid(at: Borrowed[Buffers], round_: Round, bid: int) -> Round:
    return batches.after_bid(value_at(at).batch, round_, bid)


@step
def _copy(source: NDArray[np.int64], target: NDArray[np.int64]) -> None:
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]
