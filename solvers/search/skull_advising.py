"""The mix and the value of every move, at any position of Skull with two players left."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bluffkit.policies.policy import Memory
from bluffkit.policies.ranges import (
    Inference,
    Ranges,
    deal,
    fill_strategy,
    new_inference,
    new_ranges,
    observe,
)
from bluffkit.policies.skull.following import Follower, InformationState
from bluffkit.policies.skull.policy import observe_end
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.words import read_move
from bluffkit.runtime.errors import InputError
from bluffkit.solvers.search.answer import Answer, Chances, Vector, row_of, rows_of, sifted
from bluffkit.solvers.search.skull_duel import conceded_of, solve_duel
from bluffkit.solvers.search.skull_reply import best_replies

if TYPE_CHECKING:
    pass

_TREMBLE = 5e-4  # any move is given this chance, since nobody need play the table
_RARE = 0.02  # a table has hardly learned to answer a rarer move
# A move is clearly worse if it trails the best by this much of the chance of winning.
_CLEARLY, _CLEARLY_SOLVED = 0.02, 0.005


class _Seen(NamedTuple):
    state: InformationState
    is_own_line: bool  # whether the table would have made all of the seat's moves in this round
    last_bidding: tuple[Position, int] | None  # and the action that ended it, once one has
    ranges: Vector  # [seat, secret]
    strategy: Vector  # [secret, action] the table's
    by_table: Ranges  # with no trembles, so that a seat that has left the table has none
    rarest: float  # the least chance that the table gave any of the seat's heads-up moves


def skull_answer(table: SkullTable, first: InformationState, moves: Sequence[str]) -> Answer:
    """For the seat whose first state this is. It must have a choice to make."""
    seen = _follow(table.follower, table.policy, first, moves)
    state, is_own_line, _, ranges, strategy, *_ = seen
    usual, is_fallback = table.follower.answer(state)
    found, values = _solve_on(table, seen, usual)
    kept = sifted(usual, values, _CLEARLY)
    has_row = seen.by_table.weights[state.seat, :, None] > 0
    mixes = functools.partial(rows_of, np.where(has_row, strategy, found))
    if is_own_line and not is_fallback and sum(usual.get(move, 0) for move in kept) > 1 - _RARE:
        return Answer(kept, kept == usual, values, list(ranges), mixes)
    mix = sifted(row_of(found, state.secret), values, _CLEARLY_SOLVED)
    return Answer(mix, False, values, list(ranges), mixes)


def _solve_on(table: SkullTable, seen: _Seen, usual: Chances) -> tuple[Vector, dict[int, float]]:
    """The strategy that CFR finds for the rest of a heads-up round, and the moves' values.

    A solution fixes a range's value and not each secret's, so the table's own lines are priced
    against the table. It only deters the others, so there the rival takes the better of the two.
    """
    seat, position, secret, _, _ = seen.state
    at, closing = seen.last_bidding or (position, None)
    found, worth = solve_duel(table, at, closing, seat, seen.ranges)
    values = {
        action: float(worth[secret, action * (position.phase != skull.TURNING)])
        for action in skull.actions_in(skull.legal_actions(position, secret))
    }
    rival = tally.next_seat(position.standing.discs, seat)
    if seen.by_table.weights[rival].any():
        replies = best_replies(table.subgames, conceded_of(table), position, secret, seen.by_table)
        for move, value in replies.items():
            is_usual = min(usual.get(move, 0), seen.rarest) >= _RARE
            values[move] = value if is_usual else min(value, values[move])
    return found, values


def _follow(
    follower: Follower, policy: Any, first: InformationState, moves: Sequence[str]
) -> _Seen:
    game: Any = follower.rules.public_game()
    state, is_own_line, last_bidding, rarest = first, True, None, 1.0
    inference = new_inference(game, policy, _TREMBLE)
    exact = inference._replace(tremble=0.0)
    ranges, by_table, spare = (new_ranges(game, policy.most_privates()) for _ in range(3))
    for each in (ranges, by_table):
        deal(inference, state.position, state.memory, each)
    for move in moves:
        seen, position = read_move(move), state.position
        if position.seat == state.seat and game.is_choice(position):
            chance = follower.answer(state).moves.get(seen.action, 0.0)
            is_own_line &= chance > 0
            rarest = min(rarest, chance if tally.occupied(position.standing.discs) == 2 else 1.0)
        _observe(inference, position, state.memory, seen.outcome, ranges, spare)
        _observe(exact, position, state.memory, seen.outcome, by_table, spare)
        for seat, weights in enumerate(ranges.weights):
            if tally.count(position.standing.discs, seat) and not weights.any():
                raise InputError(
                    f"seat {seat} cannot have held all the discs that it is said to show"
                )
        state = follower.after(state, move)
        if state.position.stacks == 0:
            is_own_line, last_bidding = True, None
        elif position.phase < skull.TURNING <= state.position.phase:
            last_bidding = position, seen.action
    strategy = np.zeros((skull.SECRETS, skull.MAX_ACTIONS))
    fill_strategy(exact, state.position, state.memory, ranges, strategy)
    return _Seen(state, is_own_line, last_bidding, ranges.weights, strategy, by_table, rarest)


def _observe(
    inference: Inference,
    state: Position,
    memory: Memory,
    outcome: int,
    ranges: Ranges,
    spare: Ranges,
) -> None:
    if inference.game.ends_round(state, outcome):
        observe_end(inference, state, memory, outcome, ranges, spare)
    else:
        observe(inference, state, memory, outcome, ranges)
