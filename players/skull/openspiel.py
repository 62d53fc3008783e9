"""The Skull bot as an OpenSpiel policy: its memory follows from what its seat has seen."""

import functools
import itertools
from collections.abc import Callable

import pyspiel

from bluffkit.players.skull.bot import NO_HABIT, Impressions, impressions_after
from bluffkit.players.skull.policy import FRESH, SkullBotPolicy
from bluffkit.policies.policy import ask, new_mix
from bluffkit.policies.skull.policy import SkullPolicy
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.referee import match_at
from bluffkit.rules.skull.match import Round, SkullMatch


def skull_chances(
    rules: SkullRules, policy: SkullPolicy
) -> Callable[[pyspiel.State, int], dict[int, float]]:
    first_match = SkullMatch.begin(rules)

    def chances(state: pyspiel.State, seat: int) -> dict[int, float]:
        match = match_at(state, first_match)
        impressions = functools.reduce(_after_round, (*match.past, match.now), FRESH)
        last_moves = match.past[-1].moves if match.past else ()
        habit = next((action for before, action in last_moves if before.seat == seat), NO_HABIT)
        habit = habit if isinstance(policy, SkullBotPolicy) else NO_HABIT
        return ask(policy, match.now.position, impressions, habit, match.secret(seat), new_mix())[0]

    return chances


@functools.lru_cache(1024)
def _after_round(impressions: Impressions, round_: Round) -> Impressions:
    for before, after in itertools.pairwise(round_.positions):
        impressions = impressions_after(impressions, before, after)
    return impressions
