"""A lower bound on exploitability: what one seat really wins once it has learned to deviate."""

import math

from bluffkit.policies.table import Bounds
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.intervals import wilson
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import Deviation, Measurement, Stop
from bluffkit.solvers.monte_carlo.defaults import DEFAULTS
from bluffkit.solvers.monte_carlo.game import Fixed
from bluffkit.solvers.monte_carlo.learner import Learner
from bluffkit.solvers.monte_carlo.sampling import Settings
from bluffkit.solvers.regret import RULES

UNMEASURED = Measurement(Bounds(0.0, None), None)
TRAINING_SHARE = 0.5  # its matches, for each of the table's
_EXAM_SHARE = 0.4  # of its own
_APPRENTICESHIP = 0.1  # of its training
_SHORT_TRAINING = 100_000  # matches; with fewer, most of what looks like a gain is noise
_FADING = 4.0  # epoch k weighs k to this power
_STAGE = "Training a deviator"
_STEP = 2_000  # matches between reports
# Its streams are apart from those of a solve, whose seed is never negative.
_TRAINING, _EXAM = -1, -(2**62)


def usual_training(rules: Rules) -> int:
    return int(TRAINING_SHARE * DEFAULTS[type(rules)].usual_matches(rules))


def _caution(done: int, matches: int) -> float:
    """It only follows until it knows what standings are worth, or it would settle in bad habits."""
    if done < _APPRENTICESHIP * matches:
        return math.inf
    return float(1.5 / 3 ** (done / matches) * math.sqrt(1 + _SHORT_TRAINING / matches))


def deviate(
    rules: Rules,
    fixed: Fixed,
    matches: int,
    workers: Workers,
    progress: Progress,
    stop: Stop,
) -> Measurement:
    """Train on this many matches against a table of the player, and score on fresh ones.

    Payoffs add up to zero, so its mean payoff over the seats is the mean of their gains.
    """
    defaults = DEFAULTS[type(rules)]
    settings = Settings(
        patience=200,
        inheritance=2000.0,
        least_interest=0.15,
        curious_depth=2 * defaults.settings.curious_depth,
        seed=_TRAINING,
        # A solved heads-up part has too little to give for sampling to find.
        fewest=3 if fixed.table.blueprints.fewest[0] == 3 else 2,
        deviates=True,
    )
    learner = Learner(
        lambda: defaults.new_game(rules, fixed, defaults.deviator),
        defaults.deviator,
        defaults.features,
        settings,
        RULES["linear"]._replace(average_exponent=_FADING),
        workers,
    )
    games = rules.players * math.ceil(_EXAM_SHARE * matches / rules.players)
    while learner.iterations < matches and not stop():
        done = learner.iterations
        progress(_STAGE, f"{done:,} of {matches:,} matches", done / matches)
        learner.settings = learner.settings._replace(caution=_caution(done, matches))
        learner.train(min(done + min(_STEP, 1 + matches // 50), matches), stop)
    wins = 0
    for first in range(0, games, 5 * _STEP):
        if stop():
            return UNMEASURED
        progress("Scoring the deviator", f"{first:,} of {games:,} matches", first / games)
        wins += learner.count_wins(_EXAM, first, min(first + 5 * _STEP, games))
    rate, (lose, win) = wins / games, rules.payoffs
    low, high = wilson(rate, games)
    deviation = Deviation(rate, (low, high), -lose / (win - lose), matches, games)
    return Measurement(Bounds(max(lose + low * (win - lose), 0.0), None), None, deviator=deviation)
