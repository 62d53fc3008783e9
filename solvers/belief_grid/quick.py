"""A heads-up Skull table, solved in a few seconds."""

from bluffkit.policies.game_table import GameTable
from bluffkit.rules.parameters import SkullRules
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.belief_grid.engine import BeliefGridEngine
from bluffkit.solvers.engine import MAX_ITERATIONS, never

_SWEEPS = {(1, 1): 8, (1, 2): 6, (2, 1): 5, (2, 2): 4, (3, 1): 4}  # by the flowers and wins


def heads_up(rules: SkullRules) -> tuple[GameTable, float]:
    engine = BeliefGridEngine(rules, BeliefGridEngine.default_algorithm, Workers(1))
    while engine.sweeps_done < _SWEEPS[rules.flowers, rules.wins]:
        engine.advance(MAX_ITERATIONS, never)
    return engine.table(), engine.measure().gap
