"""How much of a heuristic each level needs, at each table. scripts/make_levels.py finds that."""

import functools
import json
from importlib import resources
from pathlib import Path
from typing import Any

from bluffkit.rules.parameters import Rules

LEVELS = {"novice": 0.5, "casual": 0.7, "sharp": 0.9}  # of its share, that each wins among `solved`
SHARES_FILE = Path(str(resources.files("bluffkit.players.levels")), "shares.json")
UNCALIBRATED = 0.5, 0.27, 0.08  # for a table that is newer than that file


def rule_set(rules: Rules) -> str:
    """What the tables for these rules are called, whatever their size."""
    return "-".join([rules.nickname, *rules.variant.values()])


def level_policy(rules: Rules, level: str) -> Any:
    shares = _shares().get(rule_set(rules), {}).get(str(rules.players), UNCALIBRATED)
    return rules.spec.roster.level(rules, float(shares[list(LEVELS).index(level)]))


@functools.cache
def _shares() -> Any:
    return json.loads(SHARES_FILE.read_text(encoding="utf-8"))
