"""How much of a heuristic each level needs, at each table. scripts/make_levels.py finds that."""

import functools
import json
from importlib import resources
from pathlib import Path
from typing import Any

from bluffkit.players.levels.dice import DiceLevel, Heuristic
from bluffkit.players.levels.skull import SkullLevel
from bluffkit.players.skull.traits import Traits
from bluffkit.policies.solved import load_solved
from bluffkit.rules.parameters import DiceRules, Rules

LEVELS = {"novice": 0.5, "casual": 0.7, "sharp": 0.9}  # of its share, that each wins among `solved`
SHARES_FILE = Path(str(resources.files("bluffkit.players.levels")), "shares.json")
_UNCALIBRATED = 0.5, 0.27, 0.08  # for a table that is newer than that file

# A beginner lays too many flowers, and believes that everyone else does.
_BEGINNER = Traits(skull_first=0.1, lay_another=0.7, skull_later=0.2, bluff=0.4, trust=0.6)
# An equilibrium punishes little, so to lose as often heads-up takes a worse heuristic.
_AT_A_TABLE, _HEADS_UP = (
    Heuristic(temperature=0.15, optimism=0.5),
    Heuristic(temperature=0.35, optimism=1.4),
)


def rule_set(rules: Rules) -> str:
    """What the tables for these rules are called, whatever their size."""
    return "-".join([rules.nickname, *rules.variant.values()])


def level_policy(rules: Rules, level: str) -> Any:
    shares = _shares().get(rule_set(rules), {}).get(str(rules.players), _UNCALIBRATED)
    return with_share(rules, shares[list(LEVELS).index(level)])


def with_share(rules: Rules, share: float) -> Any:
    table = load_solved(rules).policy
    if isinstance(rules, DiceRules):
        return DiceLevel(table, float(share), _HEADS_UP if rules.players == 2 else _AT_A_TABLE)
    return SkullLevel(table, float(share), _BEGINNER)


@functools.cache
def _shares() -> Any:
    return json.loads(SHARES_FILE.read_text(encoding="utf-8"))
