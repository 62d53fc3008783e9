"""Find the share of heuristic with which each level wins what it should among `solved`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from bluffkit.evaluation.arenas import play_policies
from bluffkit.players.levels.calibration import LEVELS
from bluffkit.policies.solved import load_solved
from bluffkit.rules.parameters import Rules

_SEED = 71  # no published figure uses it
_FIRST_TRIAL, _LEAST, _DIGITS = 0.4, 0.01, 3


def calibrate(rules: Rules, games: int) -> list[float]:
    """A share for each level, from three trials that play this many matches between them.

    The logarithm of the wins falls from 0 along a parabola, which is nearly a line. A short trial
    gives its slope, and so says where to hold the two longer ones.
    """
    wanted, lengths = np.log(list(LEVELS.values())), np.array([1, 2, 2]) * games // 5
    first = _log_share_won(rules, _FIRST_TRIAL, int(lengths[0]), 0)
    guesses = np.clip(wanted * _FIRST_TRIAL / min(first, -0.05), _LEAST, 1.0)
    shares = np.array([_FIRST_TRIAL, guesses[0], guesses[1] * 0.7])
    later = [_log_share_won(rules, shares[n], int(lengths[n]), n) for n in (1, 2)]
    return _solved_for(wanted, shares, [first, *later], lengths / (rules.players - 1))


def _log_share_won(rules: Rules, share: float, games: int, trial: int) -> float:
    table = [
        rules.spec.roster.level(rules, float(share)),
        *[load_solved(rules).policy] * (rules.players - 1),
    ]
    score = play_policies(rules, table, _SEED + trial, range(games))
    return math.log(rules.players * max(score.wins(0), 1) / games)


def _solved_for(wanted: Any, shares: Any, found: Sequence[float], precisions: Any) -> list[float]:
    weights = np.sqrt(precisions * np.exp(found))
    slope = np.dot(weights**2 * shares, found) / np.dot(weights**2, shares**2)
    # The last row holds the bend to about a third of the slope, unless the matches say otherwise.
    terms = np.vstack([np.c_[shares, shares**2] * weights[:, None], [0, 3 * shares.max() / slope]])
    (linear, square), *_ = np.linalg.lstsq(terms, np.append(found * weights, 0))
    grid = np.linspace(_LEAST, 1, 1000)
    curve = np.maximum.accumulate(-linear * grid - square * grid**2)
    return [round(float(share), _DIGITS) for share in np.interp(-wanted, curve, grid)]
