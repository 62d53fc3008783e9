"""For rules that no table ships for, a table that is solved in a few seconds."""

import functools
import weakref
from typing import Any

from bluffkit.policies.game_table import GameTable
from bluffkit.policies.solved import is_shipped, load_solved
from bluffkit.rules.parameters import Rules

_ROUGH = 0.01  # an exploitability
_gaps: weakref.WeakKeyDictionary[GameTable, float] = weakref.WeakKeyDictionary()


def table_for(rules: Rules) -> Any:
    """The shipped table, or else a stand-in."""
    return (
        load_solved(rules)
        if is_shipped(rules) or not rules.spec.has("heads_up")
        else _stand_in(rules)
    )


def is_stand_in(table: GameTable) -> bool:
    return table in _gaps


def is_rough(table: GameTable) -> bool:
    """Whether it is a stand-in whose heads-up rows are too poor to advise from."""
    return _gaps.get(table, 0.0) > _ROUGH


@functools.lru_cache(16)
def _stand_in(rules: Rules) -> Any:
    """For multiplayer Skull it has only the endings, since the networks play any deck."""
    spec = rules.spec
    if rules.players == 2:
        table, gap = spec.quick_heads_up(rules)
    else:
        duel = table_for(rules.heads_up()) if rules.hands_over else spec.table.blank(rules)
        blueprint = spec.quick_blueprint and spec.quick_blueprint(rules, duel)
        table, gap = duel.with_blueprint(rules, blueprint), _gaps.get(duel, 0.0)
    _gaps[table] = gap
    return table
