"""How each of our games is played in compiled code, and what is counted in it."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pyspiel

from bluffkit.evaluation import dice_matches, skull_matches
from bluffkit.evaluation.score import Score
from bluffkit.players.dice import batches as dice_batches
from bluffkit.players.resolving import Player
from bluffkit.players.skull import batches as skull_batches
from bluffkit.rules.base import Rules
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.rules.skull.parameters import SkullRules


class Arena(NamedTuple):
    counts: int
    lineup_of: Callable[[Sequence[Any]], Any]  # the players' policies
    play_deals: Callable[..., None]
    watch: Callable[[Score, pyspiel.State, Any, int], None]  # a match through OpenSpiel
    describe: Callable[..., dict[str, float | None]]


_PLAIN = Arena(0, list, lambda *_: None, lambda *_: None, lambda *_: {})
_ARENAS: dict[type, Arena] = {
    rules: Arena(
        own.COUNTS, seating.lineup_of, own.play_deals, own.count_action, own.describe_conduct
    )
    for rules, seating, own in (
        (DiceRules, dice_batches, dice_matches),
        (SkullRules, skull_batches, skull_matches),
    )
}


def arena_of(rules: Rules | None) -> Arena:
    return _ARENAS.get(type(rules), _PLAIN)


def batch_player(
    rules: Rules, players: Sequence[Player], seed: int, **options: Any
) -> Callable[[range], Score]:
    """A function that plays the matches of some numbers, of which the first begins a deal."""
    lineup = arena_of(rules).lineup_of([player.compiled for player in players])
    return functools.partial(_play_batch, rules, lineup, seed, options)


def _play_batch(
    rules: Rules, lineup: Any, seed: int, options: dict[str, Any], numbers: range
) -> Score:
    score = Score.zero(rules.players, arena_of(rules).counts)
    arena_of(rules).play_deals(rules, lineup, score, seed, numbers, **options)
    score.pay(rules.payoffs, len(numbers))
    return score


def play_policies(
    rules: Rules, policies: Sequence[Any], seed: int, numbers: range, **options: Any
) -> Score:
    """One batch, on this thread, between policies that have no name."""
    return _play_batch(rules, arena_of(rules).lineup_of(policies), seed, options, numbers)
