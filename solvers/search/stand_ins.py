"""For rules that no table ships for, a table that is solved in a few seconds."""

import functools
import weakref
from typing import Any

from bluffkit.policies.game_table import GameTable
from bluffkit.policies.kinds import TABLES
from bluffkit.policies.solved import is_shipped, load_solved
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.belief_grid.engine import BeliefGridEngine
from bluffkit.solvers.bid_tree.engine import BidTreeEngine
from bluffkit.solvers.dice_self_play.learner import new_learner
from bluffkit.solvers.engine import MAX_ITERATIONS, never

_GOOD_ENOUGH, _ROUGH = 3e-5, 0.01  # exploitabilities
_WORK, _ITERATIONS = 40_000_000, 12_000  # of the bid trees
_SWEEPS = {(1, 1): 8, (1, 2): 6, (2, 1): 5, (2, 2): 4, (3, 1): 4}  # by the flowers and wins
_UPDATES = 600  # of a network
_gaps: weakref.WeakKeyDictionary[GameTable, float] = weakref.WeakKeyDictionary()


def table_for(rules: Rules) -> Any:
    """The shipped table, or else a stand-in."""
    return load_solved(rules) if is_shipped(rules) else _stand_in(rules)


def is_stand_in(table: GameTable) -> bool:
    return table in _gaps


def is_rough(table: GameTable) -> bool:
    """Whether it is a stand-in whose heads-up rows are too poor to advise from."""
    return _gaps.get(table, 0.0) > _ROUGH


@functools.lru_cache(16)
def _stand_in(rules: Rules) -> GameTable:
    """For multiplayer Skull it has only the endings, since the networks play any deck."""
    if rules.players == 2:
        table, gap = _dice_duel(rules) if isinstance(rules, DiceRules) else _skull_duel(rules)
    else:
        duel = (
            TABLES[type(rules)].blank(rules) if rules.is_one_round else table_for(rules.heads_up())
        )
        blueprint, gap = None, _gaps.get(duel, 0.0)
        if isinstance(rules, DiceRules):
            learner = new_learner(rules, duel, 0, Workers(1))
            learner.train(_UPDATES, never)
            blueprint = learner.blueprint()
        table = duel.with_blueprint(rules, blueprint)
    _gaps[table] = gap
    return table


def _dice_duel(rules: DiceRules) -> tuple[GameTable, float]:
    engine = BidTreeEngine(rules, BidTreeEngine.default_algorithm, Workers(1))
    while engine.work < _WORK and engine.iterations < _ITERATIONS:
        engine.advance(MAX_ITERATIONS, never)
        if engine.measure().gap < _GOOD_ENOUGH:
            break
    return engine.table(), engine.measure().gap


def _skull_duel(rules: Rules) -> tuple[GameTable, float]:
    assert isinstance(rules, SkullRules)
    engine = BeliefGridEngine(rules, BeliefGridEngine.default_algorithm, Workers(1))
    while engine.sweeps_done < _SWEEPS[rules.flowers, rules.wins]:
        engine.advance(MAX_ITERATIONS, never)
    return engine.table(), engine.measure().gap
