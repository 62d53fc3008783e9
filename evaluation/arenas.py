"""Compiled matches of any of our games."""

import functools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.evaluation.score import Score, close_deal, seat_players
from bluffkit.evaluation.tape import Tape, new_tape
from bluffkit.players.playing import Seating, play_match
from bluffkit.players.shark.seats import SharkPlayer
from bluffkit.rules.base import Rules
from bluffkit.runtime.jit import kernel
from bluffkit.runtime.random import mix


class Arena(NamedTuple):
    """How one game seats its players, and what it counts about how each of them plays."""

    lineup_of: Callable[[Sequence[Any]], Any] = list  # from their policies; threads share it
    new_seating: Any = None  # from the rules and a lineup
    new_watcher: Any = None  # from a score and a tape
    counts: int = 0
    watch: Callable[..., None] = lambda *_: None  # each action of a match through OpenSpiel
    describe: Callable[..., dict[str, float | None]] = lambda *_: {}


def arena_of(rules: Rules | None) -> Arena:
    return Arena() if rules is None else rules.spec.arena


def batch_player(
    rules: Rules, policies: Sequence[Any], seed: int, shuffles: bool = False
) -> Callable[..., Score]:
    """A function that plays the matches of some numbers, of which the first begins a deal."""
    sharks: dict[SharkPlayer, int] = defaultdict(int)  # a bit for each player that it is
    for player, policy in enumerate(policies):
        if isinstance(policy, SharkPlayer):
            sharks[policy] |= 1 << player
    lineup = arena_of(rules).lineup_of([getattr(each, "stand_in", each) for each in policies])
    return functools.partial(_play_batch, rules, lineup, sharks, seed, shuffles)


def play_policies(
    rules: Rules, policies: Sequence[Any], seed: int, numbers: range, tape: Tape | None = None
) -> Score:
    """One batch, on this thread."""
    return batch_player(rules, policies, seed)(numbers, tape)


def _play_batch(
    rules: Rules,
    lineup: Any,
    sharks: Mapping[SharkPlayer, int],
    seed: int,
    shuffles: bool,
    numbers: range,
    tape: Tape | None = None,
) -> Score:
    arena, wins = arena_of(rules), np.zeros(rules.players, np.int64)
    score, seating = Score.zero(rules.players, arena.counts), arena.new_seating(rules, lineup)
    watcher = arena.new_watcher(score, new_tape() if tape is None else tape)
    for shark, players in sharks.items():
        watcher = shark.seated_with(watcher, players)
    _play_deals(seating, watcher, score, wins, seed, numbers.start, numbers.stop, shuffles)
    score.pay(rules.payoffs, len(numbers))
    return score


@kernel
def _play_deals(
    seating: Seating,
    watcher: Any,
    score: Score,
    wins: NDArray[np.int64],
    seed: int,
    first: int,
    stop: int,
    shuffles: bool,
) -> None:
    seats = len(seating.seated)
    for number in range(first, stop):
        rotation = number % seats
        deal = mix(mix(0, seed), number - rotation)
        seat_players(seating.seated, deal, rotation, shuffles)
        end = play_match(seating, watcher, deal, rotation)
        for seat in range(seats):
            has_won = seating.has_won(end, seat)
            wins[seating.seated[seat]] += has_won
            score.wins_at[seat] += has_won
        if rotation == seats - 1 or number == stop - 1:
            close_deal(score, wins)
