"""Rollouts in Skull, among players of whom at most one kind keeps beliefs of its own."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.cards.following import MAX_OPTIONS
from bluffkit.players.cards.skull import describe, size_of
from bluffkit.players.skull import batches
from bluffkit.players.skull.batches import Batch, Memories
from bluffkit.players.skull.bot import CERTAIN
from bluffkit.players.skull.guests import Guest
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull import Position
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.random import draw, mix, pick
from tuning.cards import rollouts
from tuning.cards.rollouts import MOVES, Record, Request

_KINDS = 4 * skull.MAX_DISCS  # of seat: by its discs, its point and its skull
_OWN, _RIVALS, _ONLY_RIVAL, _OWN_ALONE, _REST = range(0, 5 * _KINDS, _KINDS)


class _State(NamedTuple):
    position: Position
    secrets: int
    memories: Memories


def play(rules: SkullRules, policies: Sequence[Any], request: Request, record: Record) -> None:
    batch = batches.new_batch(*batches.lineup_of(policies))
    beliefs = batch.guests.memory if isinstance(batch.guests, Guest) else np.zeros(0, np.int64)
    _play(batch, rules.start, request, record, beliefs, beliefs.copy())


@kernel
def _play(
    batch: Batch,
    start: skull.Standing,
    request: Request,
    record: Record,
    beliefs: NDArray[np.int64],
    spare: NDArray[np.int64],
) -> None:
    seats = len(batch.seated)
    for match in range(len(record.won)):
        own, stream = -match % seats, mix(mix(0, request.seed), match)
        for seat in range(seats):
            batch.seated[seat] = (seat + match) % seats
        standing, opening = start, skull.opening(start)
        state = _State(opening, as_index(0), batches.begin_match(batch, opening))
        while tally.count(standing.discs, own) and not skull.is_won(standing):
            _describe_standing(standing, state, own, record)
            rollouts.count_round(record, match)
            stream, laid = mix(stream, 0), state.secrets
            while state.position.phase < skull.SUCCEEDED:
                now, laid, action = state.position, state.secrets, _action(batch, state, stream)
                if now.seat == own and now.phase != skull.LOSING:
                    describe(now, state.memories.impressions, tally.count(laid, own), batch.mix)
                    index = rollouts.note_choice(record, now.phase, size_of(now), action, batch.mix)
                    _copy(beliefs, spare)
                    options = rollouts.options_to_try(record, index, request)
                    for option in range(MAX_OPTIONS):
                        if options >> option & 1:
                            tried = as_index(record.choices[index, MOVES + option])
                            end = _played_out(batch, state, tried, stream)
                            worth = _worth(end, own, request, record)
                            rollouts.note_worth(record, index, tried, worth)
                            _copy(spare, beliefs)
                state = _after(batch, state, action)
            standing = skull.standing_after(state.position)
            if not skull.is_won(standing):
                batches.end_round(
                    batch, state.position, state.memories, laid, state.secrets, stream
                )
            state = _State(skull.opening(standing), skull.picked_up(state.secrets), state.memories)
        record.won[match] = skull.is_won(standing) and standing.starter == own


@routine
def _action(batch: Batch, state: _State, stream: int) -> int:
    """A seat's draw depends on little, so that two rollouts stay alike for as long as they can."""
    position, secrets, memories = state
    seat, spoken = position.seat, tally.count(memories.impressions.bid, position.seat)
    turn = (position.phase * tally.SLOTS + tally.count(position.stacks, seat)) * 2 + spoken
    drawn = draw(
        mix(stream, 1), (turn * tally.SLOTS + seat) * skull.MAX_ACTIONS + _repeats(position, spoken)
    )
    if position.phase == skull.LOSING:
        return skull.disc_lost(position, secrets, draw(stream, 1 + tally.SLOTS + 1))
    count = batches.list_moves(batch, position, memories, tally.count(secrets, seat))[0]
    return int(batch.mix.moves[pick(batch.mix.chances, count, drawn)])


@step
def _repeats(position: Position, has_bid: int) -> int:
    """What tells apart one seat's turns in a phase, once it may have had one."""
    if position.phase == skull.TURNING:
        return tally.total(position.turned)
    return has_bid * position.auction.bid


@routine
def _after(batch: Batch, state: _State, action: int) -> _State:
    position, secrets = skull.after(state.position, state.secrets, action)
    return _State(
        position, secrets, batches.remember(batch, state.memories, state.position, position)
    )


@step
def _played_out(batch: Batch, state: _State, action: int, stream: int) -> _State:
    state = _after(batch, state, action)
    while state.position.phase < skull.SUCCEEDED:
        state = _after(batch, state, _action(batch, state, stream))
    return state


@step
def _copy(source: NDArray[np.int64], target: NDArray[np.int64]) -> None:
    for field in range(len(source)):
        target[field] = source[field]


@step
def _worth(end: _State, own: int, request: Request, record: Record) -> float:
    standing = skull.standing_after(end.position)
    if tally.count(standing.discs, own) == 0 or skull.is_won(standing):
        return 1.0 if standing.starter == own else 0.0
    _describe_standing(standing, end, own, record)
    return rollouts.chance_of_winning(record, request)


@step
def _describe_standing(standing: skull.Standing, state: _State, own: int, record: Record) -> None:
    """It may use the secrets, since it only judges moves and makes none."""
    row, seen = record.standings[rollouts.blank_standing(record)], state.memories.impressions
    rivals, points = tally.occupied(standing.discs) - 1, 0
    for seat in range(skull.MAX_PLAYERS):
        discs, point = tally.count(standing.discs, seat), tally.count(standing.scores, seat)
        kind = 4 * (discs - 1) + 2 * point + (tally.count(state.secrets, seat) != skull.NO_SKULL)
        if seat == own:
            row[_OWN + kind], row[_OWN_ALONE + kind] = 1.0, rivals == 1
        elif discs:
            row[_RIVALS + kind] += 1 / math.sqrt(rivals)
            row[_ONLY_RIVAL + kind], points = rivals == 1, points + point
    point, leads = tally.count(standing.scores, own), standing.starter == own
    row[_REST + rivals - 1], row[_REST + 5 + point] = 1.0, points > 0
    row[_REST + 7 + point], row[_REST + 9] = leads, point * math.log(rivals)
    has_skull = tally.count(state.secrets, own) != skull.NO_SKULL
    row[_REST + 10 + has_skull] = tally.count(seen.doubt, own) / CERTAIN
    row[_REST + 12] = min(tally.count(seen.skulls, own), 3) - min(tally.count(seen.flowers, own), 3)
    row[_REST + 13] = tally.next_seat(standing.discs, standing.starter) == own
    row[_REST + 14] = tally.count(standing.discs, own) * math.log(rivals)
    row[_REST + 15] = tally.count(standing.scores, standing.starter) * (not leads)
