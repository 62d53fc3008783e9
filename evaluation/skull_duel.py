"""Heads-up Skull has a second attacker: a counter-strategy from the belief grid."""

import math

import pyspiel

from bluffkit.evaluation.matches import play
from bluffkit.players.resolving import Player, resolve_player
from bluffkit.policies.table import Bounds
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.belief_grid.engine import BeliefGridEngine
from bluffkit.solvers.best_response.measuring import new_attacker
from bluffkit.solvers.engine import MAX_ITERATIONS, Deviation, Measurement, never

_SWEEPS, _GAMES, _RISK = 4, 400_000, 1e-9
_LITTLE_LEFT = 0.97  # a win rate past which the network is not tried


def attack_duel(
    game: pyspiel.Game,
    rules: SkullRules,
    subject: Player,
    matches: int | None,
    workers: Workers,
    progress: Progress,
) -> Measurement:
    """The better of the two. The grid is more exact, but only the network sees a bot's memory.

    The grid's bound has Hoeffding's margin for a tiny risk, so taking the better adds no luck.
    """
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
