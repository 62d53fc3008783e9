"""The parts of a dice table, each solved in a few seconds."""

from bluffkit.policies.dice.network import NetworkBlueprint
from bluffkit.policies.game_table import GameTable
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.bid_tree.engine import BidTreeEngine
from bluffkit.solvers.engine import MAX_ITERATIONS, never
from bluffkit.solvers.self_play.dice.learner import new_learner

_GOOD_ENOUGH = 3e-5  # an exploitability
_WORK, _ITERATIONS = 40_000_000, 12_000  # of the bid trees
_UPDATES = 600  # of a network


def heads_up(rules: DiceRules) -> tuple[GameTable, float]:
    engine = BidTreeEngine(rules, BidTreeEngine.default_algorithm, Workers(1))
    while engine.work < _WORK and engine.iterations < _ITERATIONS:
        engine.advance(MAX_ITERATIONS, never)
        if engine.measure().gap < _GOOD_ENOUGH:
            break
    return engine.table(), engine.measure().gap


def blueprint(rules: DiceRules, duel: GameTable) -> NetworkBlueprint:
    learner = new_learner(rules, duel, 0, Workers(1))
    learner.train(_UPDATES, never)
    return learner.blueprint()
