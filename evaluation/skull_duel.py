"""Heads-up Skull has a bound, and a second attacker: a counter-strategy from the belief grid."""

import math

from bluffkit.evaluation.attack import Attack
from bluffkit.evaluation.matches import play
from bluffkit.players.resolving import resolve_player
from bluffkit.policies.skull.table import SkullTable
from bluffkit.policies.table import Bounds
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.solvers.belief_grid.engine import BeliefGridEngine
from bluffkit.solvers.best_response.attacker import new_attacker, with_bounds
from bluffkit.solvers.best_response.skull_bound import bound_table
from bluffkit.solvers.engine import MAX_ITERATIONS, Deviation, Measurement, never

_SWEEPS, _GAMES, _RISK = 4, 400_000, 1e-9
_WORTH_ATTACKING = 0.05  # below this, the attacker wins nothing from a table
_LITTLE_LEFT = 0.97  # a win rate past which the network is not tried


def measure(rules: SkullRules, attack: Attack) -> tuple[Measurement, bool]:
    """Also returns whether the lower bound is from matches."""
    proved, value = None, Bounds(-1.0, 1.0)
    if isinstance(table := attack.subject.table, SkullTable):
        bounded = bound_table(rules, table.subgames, attack.workers)
        if bounded.gap < _WORTH_ATTACKING:
            return bounded, False
        proved, value = bounded.exploitability, bounded.value or value
    if rules.spec.attacker.is_small(rules):
        return attack.walk(), False
    measured = with_bounds(_attacked(rules, attack)._replace(value=value), proved)
    return measured, proved is None or measured.exploitability.lower > proved.lower


def _attacked(rules: SkullRules, attack: Attack) -> Measurement:
    """The better of the two. The grid is more exact, but only the network sees a bot's memory.

    The grid's bound has Hoeffding's margin for a tiny risk, so taking the better adds no luck.
    """
    game, subject, matches, workers, progress = attack
    engine = BeliefGridEngine(rules, BeliefGridEngine.default_algorithm, workers, subject.compiled)
    while engine.sweeps_done < _SWEEPS:
        progress("Finding a counter-strategy", f"{engine.iterations:,} subgames", None)
        engine.advance(MAX_ITERATIONS, never)
    counter = resolve_player(engine.table(), game)
    won = play(game, [counter, subject], _GAMES, 0, workers, progress).players[0]
    deals = _GAMES // rules.players
    lower = max(rules.payoff_at(won.win_rate - math.sqrt(-math.log(_RISK) / (2 * deals))), 0.0)
    deviation = Deviation(won.win_rate, won.ci95, rules.fair_share, 0, _GAMES)
    found = [Measurement(Bounds(lower, None), None, deviator=deviation)]
    if won.win_rate < _LITTLE_LEFT:
        attacker = new_attacker(rules, subject.compiled, matches, workers)
        found.append(attacker.measure(progress, never))
    return max(found, key=lambda measured: measured.exploitability.lower)
