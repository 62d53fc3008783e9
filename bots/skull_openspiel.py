"""The Skull bot as an OpenSpiel policy: its memory follows from what its seat has seen."""

import functools
import itertools
from collections.abc import Callable

import pyspiel

from bluffkit.bots.skull_bot import NO_HABIT, Impressions, impressions_after
from bluffkit.bots.skull_players import FRESH, SkullPlayer, chances_of
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.referee import match_at
from bluffkit.rules.skull_match import Round, SkullMatch


def skull_chances(
    rules: SkullRules, player: SkullPlayer
) -> Callable[[pyspiel.State, int], dict[int, float]]:
    first_match = SkullMatch.begin(rules)

    def chances(state: pyspiel.State, seat: int) -> dict[int, float]:
        match = match_at(state, first_match)
        impressions = functools.reduce(_after_round, (*match.past, match.now), FRESH)
        last_moves = match.past[-1].moves if match.past else ()
        habit = next((action for before, action in last_moves if before.seat == seat), NO_HABIT)
        return chances_of(player, match.now.position, match.secret(seat), impressions, habit)

    return chances


@functools.lru_cache(1024)
def _after_round(impressions: Impressions, round_: Round) -> Impressions:
    positions = [*(position for position, _ in round_.moves), round_.position]
    for before, after in itertools.pairwise(positions):
        impressions = impressions_after(impressions, before, after)
    return impressions
