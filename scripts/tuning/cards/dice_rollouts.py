"""Rollouts in Liar's Dice, among players who do not adapt."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.cards.dice import describe
from bluffkit.players.cards.following import MAX_OPTIONS
from bluffkit.players.dice import batches
from bluffkit.players.dice.batches import Batch, Round
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.random import draw, mix, pick
from tuning.cards import rollouts
from tuning.cards.rollouts import MOVES, Record, Request

_POWER = 3  # a seat's chance is about in step with its dice to this power
_DICE, _PERSONAS, _MOVES = range(3)  # the streams of a match


def play(rules: DiceRules, policies: Sequence[Any], request: Request, record: Record) -> None:
    batch = batches.new_batch(batches.lineup_of(policies), rules.players)
    _play(batch, rules.start, request, record, np.zeros_like(batch.nodes))


@kernel
def _play(
    batch: Batch, start: Position, request: Request, record: Record, nodes: NDArray[np.int64]
) -> None:
    seats = len(batch.seated)
    for match in range(len(record.won)):
        own, position, key = -match % seats, start, mix(mix(0, request.seed), match)
        for seat in range(seats):
            batch.seated[seat] = (seat + match) % seats
        batches.begin_match(batch, mix(key, _PERSONAS))
        while tally.count(position.dice, own) and not dice.is_won(position):
            _describe_standing(position, own, record)
            rollouts.count_round(record, match)
            key = mix(key, _MOVES)
            round_ = batches.begin_round(batch, position, mix(key, _DICE))
            while True:
                now, move = round_.position, _move(batch, round_, key)
                if now.seat == own:
                    moment = describe(now, round_.said, batch.hands[own], batch.mix)
                    index = rollouts.note_choice(record, moment, now.ladder.dice, move, batch.mix)
                    _try_options(batch, round_, key, request, record, index, nodes)
                if not dice.is_bid(now.ladder, move):
                    break
                round_ = _after_bid(batch, round_, move)
            position = dice.after_round(now, dice.showdown(now, move, batch.hands[-1]))
        record.won[match] = tally.count(position.dice, own) > 0


@routine
def _move(batch: Batch, round_: Round, stream: int) -> int:
    count, position = batches.list_moves(batch, round_)[0], round_.position
    drawn = draw(mix(stream, _MOVES + 1), round_.bids * tally.SLOTS + position.seat)
    return int(batch.mix.moves[pick(batch.mix.chances, count, drawn)])


@routine
def _after_bid(batch: Batch, round_: Round, bid: int) -> Round:
    return batches.after_bid(batch, round_, bid)


@step
def _try_options(
    batch: Batch,
    start: Round,
    stream: int,
    request: Request,
    record: Record,
    index: int,
    nodes: NDArray[np.int64],
) -> None:
    options, own = rollouts.options_to_try(record, index, request), start.position.seat
    _copy(batch.nodes, nodes)
    for option in range(MAX_OPTIONS):
        if options >> option & 1:
            round_, move = start, as_index(record.choices[index, MOVES + option])
            first = move
            while dice.is_bid(start.position.ladder, move):
                round_ = _after_bid(batch, round_, move)
                move = _move(batch, round_, stream)
            ending = dice.showdown(round_.position, move, batch.hands[-1])
            following = dice.after_round(round_.position, ending)
            rollouts.note_worth(record, index, first, _worth(following, own, request, record))
            _copy(nodes, batch.nodes)


@step
def _copy(source: NDArray[np.int64], target: NDArray[np.int64]) -> None:
    for seat in range(len(source)):
        target[seat, 0], target[seat, 1] = source[seat, 0], source[seat, 1]


@step
def _worth(opening: Position, own: int, request: Request, record: Record) -> float:
    if tally.count(opening.dice, own) == 0 or dice.is_won(opening):
        return 1.0 if tally.count(opening.dice, own) else 0.0
    _describe_standing(opening, own, record)
    return rollouts.chance_of_winning(record, request)


@step
def _describe_standing(opening: Position, own: int, record: Record) -> None:
    row, held = record.standings[rollouts.blank_standing(record)], tally.count(opening.dice, own)
    rivals, strength = tally.occupied(opening.dice) - 1, 0
    for seat in range(tally.SLOTS):
        strength += (seat != own) * tally.count(opening.dice, seat) ** _POWER
    first = 16 * (rivals == 1)  # heads-up has weights of its own
    row[first + held - 1], row[first + 5] = 1.0, math.log(strength)
    row[first + 6], row[first + 7] = math.log(strength) * math.log(held), math.log(rivals)
    row[first + 8] = opening.seat == own
    row[first + 9] = tally.next_seat(opening.dice, opening.seat) == own
    row[first + 10] = (opening.seat == own) * (held == 1)
