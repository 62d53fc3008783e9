"""The mix and the value of every move, at any legal position of Skull."""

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
from bluffkit.policies.skull.beliefs import beliefs_in, unpack
from bluffkit.policies.skull.following import Follower, InformationState
from bluffkit.policies.skull.policy import observe_end
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules import skull, tally
from bluffkit.rules.referee import match_at
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.rules.skull.words import match_seen, read_move
from bluffkit.runtime.errors import InputError
from bluffkit.solvers.search.answer import Answer, Chances, Vector, row_of, sifted
from bluffkit.solvers.search.pricing import price_moves
from bluffkit.solvers.search.shipped import load_search
from bluffkit.solvers.search.skull_duel import conceded_of, solve_duel
from bluffkit.solvers.search.skull_reply import best_replies
from bluffkit.solvers.search.stand_ins import is_rough, is_stand_in

if TYPE_CHECKING:
    import pyspiel

_TREMBLE = 5e-4  # any move is given this chance, since nobody need play the table
_RARE = 0.02  # a table has hardly learned to answer a rarer move
# A move is clearly worse if it trails the best by this much of the chance of winning.
_CLEARLY, _CLEARLY_HEADS_UP, _CLEARLY_SOLVED = 0.03, 0.02, 0.005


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
    is_blank = table.blueprint is None and table.rules.players > 2
    follower = _searcher(table.rules) if is_blank else table.follower
    policy = load_search(table.rules) if is_blank else table.policy
    seen = _follow(follower, policy, first, moves)
    state, is_own_line, _, ranges, strategy, *_ = seen
    _, position, secret, _, _ = state
    usual, is_fallback = follower.answer(state)
    has_row, error = is_own_line and not is_fallback and not is_stand_in(table), 0.0
    if tally.occupied(position.standing.discs) == 2:
        found, values = _solve_on(table, seen, usual)
        margins = _CLEARLY_HEADS_UP, _CLEARLY_SOLVED
    else:
        found, values, error = _look_ahead(table.rules, first, moves)
        margins = _CLEARLY + error, _CLEARLY + error
    kept = sifted(usual, values, margins[0])
    if has_row and sum(usual.get(move, 0) for move in kept) > 1 - _RARE:
        return Answer(kept, kept == usual, values, error, list(ranges), strategy)
    mix = sifted(row_of(found, secret), values, margins[1])
    return Answer(mix, False, values, error, list(ranges), found)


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
    if seen.by_table.weights[rival].any() and not is_rough(table):
        replies = best_replies(table.subgames, conceded_of(table), position, secret, seen.by_table)
        for move, value in replies.items():
            is_usual = min(usual.get(move, 0), seen.rarest) >= _RARE
            values[move] = value if is_usual else min(value, values[move])
    return found, values


@functools.lru_cache(4)
def _searcher(rules: SkullRules) -> Follower:
    return Follower(rules, load_search(rules))


def _again(follower: Follower, first: InformationState) -> InformationState:
    """The same start, as another player remembers it."""
    return follower.first_state(first.seat, first.position.standing, first.secret != skull.NO_SKULL)


def _look_ahead(
    rules: SkullRules, first: InformationState, moves: Sequence[str]
) -> tuple[Vector, dict[int, float], float]:
    follower, policy = _searcher(rules), load_search(rules).for_thread()
    state = functools.reduce(follower.after, moves, _again(follower, first))
    ranges, beliefs = np.zeros((skull.MAX_PLAYERS, skull.SECRETS)), beliefs_in(state.memory)
    unpack(beliefs, ranges)
    ranges[state.seat, state.secret] = max(ranges[state.seat, state.secret], 1)
    strategy = np.zeros((skull.SECRETS, skull.MAX_ACTIONS))
    for secret in np.flatnonzero(ranges[state.seat]).tolist():
        mix = follower.answer(state._replace(secret=secret)).moves
        strategy[secret, list(mix)] = list(mix.values())
    values, error = price_moves(
        policy.lookahead, state.position, beliefs.has_bid, ranges, state.secret
    )
    return strategy, values, error


def _follow(
    follower: Follower, policy: Any, first: InformationState, moves: Sequence[str]
) -> _Seen:
    game: Any = follower.rules.public_game()
    state, is_own_line, last_bidding, rarest = _again(follower, first), True, None, 1.0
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


class HeadsUpSearch:
    """The player `search` for two. A table has a row for all that can follow its own moves, and
    solving again could only match that, so it searches only where the table has none.
    """

    def __init__(self, table: SkullTable) -> None:
        self._table, self._first_match = table, table.rules.first_match()

    def action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        follower, moves = (
            self._table.follower,
            match_seen(match_at(state, self._first_match), player),
        )
        usual, is_fallback = follower.answer(follower.follow(player, moves))
        if not is_fallback:
            return usual
        return skull_answer(self._table, follower.follow(player, ()), moves).moves
