"""Measure a policy of either game with its attacker, and by a walk where that can be afforded."""

from typing import Any

from bluffkit.policies.table import Bounds
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.attacker import Attacker
from bluffkit.solvers.best_response.dice.attacker import DiceAttacker
from bluffkit.solvers.best_response.dice.bounds import bound_dice
from bluffkit.solvers.best_response.skull.attacker import SkullAttacker
from bluffkit.solvers.engine import Measurement, Stop

_ATTACKERS: dict[type[Rules], Any] = {DiceRules: DiceAttacker, SkullRules: SkullAttacker}
_SMALL_TABLE = 6  # dice, with which a walk's bounds all but meet
_CLOSE = 0.02  # bounds that are proved this close need no help from a sample


def new_attacker(rules: Rules, policy: Any, matches: int | None, workers: Workers) -> Attacker:
    attacker: Attacker = _ATTACKERS[type(rules)](rules, policy, matches, workers)
    return attacker


def usual_matches(rules: Rules) -> int:
    return int(_ATTACKERS[type(rules)].usual_matches(rules))


def is_small(rules: Rules) -> bool:
    """Whether the exact figure is quick to find. For Skull that takes the sequence form."""
    if isinstance(rules, DiceRules):
        return sum(rules.starting_dice) <= _SMALL_TABLE and not rules.start.ledger.calzas
    return isinstance(rules, SkullRules) and (rules.players, rules.flowers, rules.wins) == (2, 1, 1)


def proved_bounds(attacker: Attacker, policy: Any, progress: Progress, stop: Stop) -> Bounds | None:
    """For dice with three players or few dice, with work in proportion to the attacker's."""
    rules = attacker.rules
    if (
        isinstance(rules, DiceRules)
        and policy.is_exact()
        and not rules.start.ledger.calzas  # with which the standings form cycles
        and (rules.players == 3 or is_small(rules))
    ):
        return bound_dice(rules, policy, attacker.effort, attacker.workers, progress, stop)
    return None


def with_bounds(attacked: Measurement, proved: Bounds | None) -> Measurement:
    if proved is None or proved.upper is None:
        return attacked
    lower = proved.lower
    if proved.upper - lower > _CLOSE:
        lower = min(max(lower, attacked.exploitability.lower), proved.upper)
    return attacked._replace(exploitability=Bounds(lower, proved.upper))
