"""Heads-up dice has an exact best response."""

from bluffkit.evaluation.attack import Attack
from bluffkit.rules.parameters import DiceRules
from bluffkit.solvers.best_response.heads_up_dice.exploit import exploit_dice
from bluffkit.solvers.engine import Measurement


def measure(rules: DiceRules, attack: Attack) -> tuple[Measurement, bool]:
    policy = attack.subject.compiled.for_two_players()
    return exploit_dice(rules, policy, attack.workers, attack.progress), False
