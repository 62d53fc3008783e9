"""The tables that ship with bluffkit, which play as `solved`."""

import dataclasses
import functools
from typing import Any

from bluffkit.policies.loading import read_shipped, shipped_path
from bluffkit.rules.parameters import Rules, rules_of
from bluffkit.runtime.errors import InputError

__all__ = [
    "BY_PLAYERS",
    "SOLVED",
    "is_shipped",
    "load_solved",
    "not_shipped",
    "shipped_path",
    "table_for",
]

SOLVED = "solved"
BY_PLAYERS = "exploitability_by_players"  # in `solved_with`, of a table that serves several sizes


def load_solved(game: object) -> Any:
    """The shipped table for a game string, such as "dice(players=4,wild=ones)"."""
    rules = rules_of(game)
    if rules is None or not is_shipped(rules):
        raise not_shipped(rules or game)
    return _load(rules)


def not_shipped(game: object) -> InputError:
    command = game.command if isinstance(game, Rules) else f'"{game}"'
    return InputError(
        f"no solved table ships for this game; make one with: bluffkit solve {command}"
    )


def is_shipped(rules: Rules) -> bool:
    if rules.is_one_round and rules.players > 2 and "one_round" not in shipped_path(rules).name:
        return False
    return shipped_path(rules).is_file() and shipped_path(rules.heads_up()).is_file()


@functools.lru_cache(8)
def _load(rules: Rules) -> Any:
    table: Any = read_shipped(shipped_path(rules))
    if table.rules.essence == rules.essence:
        return table
    smaller = table.with_blueprint(rules, table.blueprint)
    is_full = dataclasses.replace(table.rules, players=rules.players).essence == rules.essence
    found = table.solved_with.get(BY_PLAYERS, {}).get(str(rules.players)) if is_full else None
    smaller.describe_as(table.header() | {"exploitability": found, "value": None})
    return smaller


@functools.lru_cache(16)
def table_for(rules: Rules) -> Any:
    """The shipped table, or else one that has as much of it as ships, which may be nothing."""
    if is_shipped(rules):
        return load_solved(rules)
    if rules.hands_over and is_shipped(rules.heads_up()):
        return load_solved(rules.heads_up()).with_blueprint(rules, None)
    return rules.spec.table.blank(rules)
