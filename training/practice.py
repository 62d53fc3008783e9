"""Compiled practice matches, which fill a tape.

At each turn the student plays every likely move to the end of the round, with the same dice and
the same luck. Their differences are a far steadier guide than the result of one move.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.bots import dice_room
from bluffkit.bots.dice_room import Company, Room, Round
from bluffkit.bots.student import mind
from bluffkit.bots.student.mind import INPUTS, MENU, STRETCH
from bluffkit.bots.student.network import MEMORY
from bluffkit.bots.student.sight import MOVE_INPUTS, NO_MOVE, SLOTS, TURN_INPUTS
from bluffkit.rules import dice, tally
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.random import draw, mix, pick
from bluffkit.training.curriculum import PUPIL, Fixtures
from bluffkit.training.tape import BLANK, Tape

_LIKELY = 0.06  # a rarer move is tried in proportion, and then counts for this much
_TURNS, _MOVES, _MATCHES = range(3)  # what is counted


class Desk(NamedTuple):
    room: Room
    tape: Tape
    counts: NDArray[np.int64]
    last_seen: NDArray[np.int64]  # [seat] its latest move on the tape
    menu: NDArray[np.int64]  # [slot] of the turn being tried, as are the next two
    chances: NDArray[np.float64]
    survived: NDArray[np.float64]
    memories: NDArray[np.int64]  # the room's, at that turn


def practise(company: Company, fixtures: Fixtures, tape: Tape, key: int) -> int:
    """Play until the tape is full. Returns how many matches that took."""
    room = dice_room.new_room(company, tally.SLOTS)
    counts, seen, menu = (np.zeros(size, np.int64) for size in (3, tally.SLOTS, SLOTS))
    desk = Desk(
        room, tape, counts, seen, menu, np.zeros(SLOTS), np.zeros(SLOTS), room.memories.copy()
    )
    _play_fixtures(desk, fixtures, key)
    return int(counts[_MATCHES])


@kernel
def _play_fixtures(desk: Desk, fixtures: Fixtures, key: int) -> None:
    at, room = borrow(desk), desk.room
    for match in range(len(fixtures.dice)):
        desk.counts[_MATCHES], luck = match + 1, mix(key, match)
        pupils, copies = fixtures.pupils[match], fixtures.copies[match]
        for seat in range(tally.SLOTS):
            room.seated[seat], desk.last_seen[seat] = fixtures.seated[match, seat], BLANK
        dice_room.begin_match(room, mix(luck, 0))
        mind.forget(room.impressions[PUPIL])
        rules = fixtures.ladders[match]
        ladder = dice.Ladder(as_index(0), rules[0], rules[1] != 0, rules[2])
        position = dice.opening(ladder, fixtures.dice[match], fixtures.openers[match])
        while pupils and not dice.is_won(position):
            luck = mix(luck, 1)
            end = _play_round(
                at, dice_room.begin_round(room, position, mix(luck, 2)), pupils, copies, luck
            )
            if desk.counts[_TURNS] == len(desk.tape.credit) or not _show_dice(at, end, pupils):
                return
            loser = dice.loser_of_challenge(end.position, room.hands[-1])
            position = dice.after_loss(position, loser)
            pupils &= ~((tally.count(position.dice, loser) == 0) << loser)


@step
def _play_round(at: Borrowed[Desk], round_: Round, pupils: int, copies: bool, luck: int) -> Round:
    """Returns it as it stands at the challenge."""
    desk = value_at(at)
    room = desk.room
    while True:
        luck = mix(luck, 3)
        count, is_guess = _list_moves(at, round_)
        move = room.moves[pick(room.chances, count, draw(luck, 4))]
        has_room = desk.counts[_TURNS] < len(desk.tape.credit)
        if pupils >> round_.position.seat & 1 and has_room and not is_guess:
            _record_turn(desk, round_, count, copies)
            if not copies:
                _try_moves(at, round_, mix(luck, 5))
            desk.counts[_TURNS] += 1
        if move == dice.challenge(round_.position.ladder):
            return round_
        round_ = _after_bid(at, round_, move)


@step
def _record_turn(desk: Desk, round_: Round, count: int, copies: bool) -> None:
    room, tape, turn, position = desk.room, desk.tape, desk.counts[_TURNS], round_.position
    if copies:  # or else the student has just looked
        mind.look(room.mind, round_.opening, room.bids[: round_.bids], room.hands[position.seat])
    for unit in range(TURN_INPUTS):
        tape.turn_inputs[turn, unit] = room.mind.activations[INPUTS, unit]
    tape.recalled[turn, 0] = desk.last_seen[position.bidder] if round_.bids else BLANK
    tape.recalled[turn, 1] = desk.last_seen[tally.next_seat(position.dice, position.seat)]
    tape.is_copied[turn] = copies
    for slot in range(SLOTS):
        desk.menu[slot], desk.chances[slot] = room.mind.indices[MENU, slot], 0.0
        if desk.menu[slot] != NO_MOVE:
            tape.stretches[turn, slot] = room.mind.indices[STRETCH, slot]
            for index in range(count):
                desk.chances[slot] += room.chances[index] * (room.moves[index] == desk.menu[slot])
        tape.credit[turn, slot] = desk.chances[slot]


@step
def _try_moves(at: Borrowed[Desk], round_: Round, luck: int) -> None:
    """Credit each move with how much more often than the others it saves the mover's die."""
    desk = value_at(at)
    _copy(desk.room.memories, desk.memories)
    weight = saved = 0.0
    for slot in range(SLOTS):
        is_tried = desk.chances[slot] > _LIKELY * draw(luck, 8 + slot)
        desk.chances[slot] = max(desk.chances[slot], _LIKELY) * is_tried
        if is_tried:
            loser = _loser_after(at, round_, desk.menu[slot], luck)
            _copy(desk.memories, desk.room.memories)
            desk.survived[slot] = loser != round_.position.seat
            weight += desk.chances[slot]
            saved += desk.chances[slot] * desk.survived[slot]
    for slot in range(SLOTS):
        gain = desk.survived[slot] - saved / weight
        desk.tape.credit[desk.counts[_TURNS], slot] = desk.chances[slot] * gain


@step
def _loser_after(at: Borrowed[Desk], round_: Round, move: int, luck: int) -> int:
    room = value_at(at).room
    while move != dice.challenge(round_.position.ladder):
        round_ = _after_bid(at, round_, move)
        count, _ = _list_moves(at, round_)
        move = room.moves[pick(room.chances, count, draw(mix(luck, 0), round_.bids))]
    return dice.loser_of_challenge(round_.position, room.hands[-1])


@step
def _show_dice(at: Borrowed[Desk], end: Round, pupils: int) -> bool:
    """As `dice_room.show_dice`, onto the tape. Returns whether there was room."""
    desk = value_at(at)
    room, tape, position = desk.room, desk.tape, end.opening
    network, memories = dice_room.player_at(room, as_index(PUPIL)).network, room.impressions[PUPIL]
    for index in range(end.bids + 1):
        seat, row = position.seat, desk.counts[_MOVES]
        move = room.bids[index] if index < end.bids else dice.challenge(position.ladder)
        if row == len(tape.mover):
            return False
        if pupils != 1 << seat:
            for unit in range(MEMORY):
                tape.memory[row, unit] = memories[seat, unit]
            mind.note_move(room.mind, network, memories, position, room.hands[seat], move)
            for unit in range(MOVE_INPUTS):
                tape.move_inputs[row, unit] = room.mind.activations[INPUTS, unit]
            tape.mover[row] = desk.counts[_MATCHES] * tally.SLOTS + seat
            tape.kind[row], desk.last_seen[seat] = dice_room.kind_at(room, seat), row
            desk.counts[_MOVES] += 1
        position = dice.after_bid(position, move)
    return True


@routine
def _list_moves(at: Borrowed[Desk], round_: Round) -> tuple[int, bool]:
    """Returns how many, and whether they are only a table's default, which is not worth copying."""
    count, is_off_tree, is_fallback = dice_room.list_moves(value_at(at).room, round_)
    return count, is_off_tree or is_fallback


@routine
def _after_bid(at: Borrowed[Desk], round_: Round, bid: int) -> Round:
    return dice_room.after_bid(value_at(at).room, round_, bid)


@step
def _copy(source: NDArray[np.int64], target: NDArray[np.int64]) -> None:
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]
