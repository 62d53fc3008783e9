"""The players of Skull, by name."""

import functools
from dataclasses import replace
from pathlib import Path

import pyspiel

from bluffkit.players.cards.file import card_policy
from bluffkit.players.levels.calibration import LEVELS, level_policy
from bluffkit.players.levels.skull import SkullLevel
from bluffkit.players.player import Player, Roster, playing_by
from bluffkit.players.skull.openspiel import skull_chances
from bluffkit.players.skull.policy import SkullBotPolicy
from bluffkit.players.skull.traits import PRESETS, Traits, read_traits
from bluffkit.policies.openspiel import FunctionPolicy
from bluffkit.policies.skull.following import Follower
from bluffkit.policies.skull.table import SkullTable
from bluffkit.policies.solved import is_shipped, load_solved
from bluffkit.rules import tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.rules.skull.words import match_seen
from bluffkit.runtime.settings_file import ENDINGS
from bluffkit.solvers.search.shipped import SEARCH, load_search

# A beginner lays too many flowers, and believes that everyone else does.
BEGINNER = Traits(skull_first=0.1, lay_another=0.7, skull_later=0.2, bluff=0.4, trust=0.6)


def _named(name: str, rules: SkullRules, game: pyspiel.Game) -> Player | None:
    if name in LEVELS or (name == SEARCH and rules.players > 2 and is_shipped(rules)):
        own = level_policy(rules, name) if name in LEVELS else load_search(rules)
        chances = Follower(rules, own).action_probabilities
        return playing_by(name, FunctionPolicy(game, chances), own)
    compiled, traits = card_policy(name, rules), PRESETS.get(name)
    if compiled is None and name.lower().endswith(ENDINGS):
        traits = read_traits(Path(name))
    if traits is not None or name == "uniform":
        compiled = SkullBotPolicy(traits or Traits(), rules.flowers + 1, name == "uniform")
    if compiled is None:
        return None
    policy = FunctionPolicy(game, skull_chances(rules, compiled))
    return replace(playing_by(name, policy, compiled), traits=traits)


def _heads_up(table: SkullTable, match: SkullMatch) -> dict[int, float]:
    """A table has a row for all that can follow its own moves, and solving could only match it."""
    if tally.occupied(match.now.position.standing.discs) > 2:
        return {}
    follower = table.follower
    usual, is_fallback = follower.answer(follower.follow(match.turn, match_seen(match, match.turn)))
    return {} if is_fallback else usual


ROSTER = Roster(
    honest=list(PRESETS),
    named=_named,
    chances=skull_chances,
    search=lambda table: functools.partial(_heads_up, table),
    level=lambda rules, share: SkullLevel(load_solved(rules).policy, share, BEGINNER),
)
