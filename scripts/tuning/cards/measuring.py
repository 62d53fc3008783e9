"""What a card wins, and what dropping each of its rules costs. Every figure is in fair shares."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bluffkit.evaluation.arenas import play_policies
from bluffkit.players.cards.card import Card
from bluffkit.players.resolving import honest_bots
from bluffkit.policies.solved import SOLVED
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.intervals import Z95
from bluffkit.runtime.progress import silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.attacker import new_attacker, usual_matches
from bluffkit.solvers.engine import never
from tuning.cards.tuning import SIZES, Table, table_of

Figure = tuple[float, float]  # and half of its 95% interval
_PARTS = 6  # of the matches at a table; with all the tables together they give an interval


def share_won(card: Card, table: Table, games: int, seed: int) -> Figure:
    score = play_policies(table.rules, table.seating(card.policy(table.rules)), seed, range(games))
    return _in_shares(table, score.wins(0) / games, *score.interval(0, games))


def attacked(card: Card, table: Table, effort: float) -> Figure:
    matches = int(effort * usual_matches(table.rules))
    attacker = new_attacker(table.rules, card.policy(table.rules), matches, Workers())
    found = attacker.measure(silent, never).deviator
    assert found is not None
    return _in_shares(table, found.win_rate, *found.ci95)


def _in_shares(table: Table, rate: float, low: float, high: float) -> Figure:
    seats = table.rules.players
    return round(seats * rate, 4), round(seats * (high - low) / 2, 4)


def drop_costs(card: Card, games: int, seed: int) -> list[dict[str, Figure]]:
    """For each rule, the mean over the sizes: among `solved`, and at the tables of the bots."""
    bots = honest_bots(parse_rules(card.game))
    groups = {
        "solved": ([table_of(card.game, size, SOLVED) for size in SIZES], games),
        "bots": (
            [table_of(card.game, n, bot) for n in SIZES for bot in bots],
            4 * games // len(bots),
        ),
    }
    whole = {name: _by_part(card, *group, seed) for name, group in groups.items()}
    return [
        {
            name: _mean(whole[name] - _by_part(card.without(rule), *group, seed))
            for name, group in groups.items()
        }
        for rule in card.optional_rules()
    ]


def _by_part(card: Card, tables: Sequence[Table], games: int, seed: int) -> NDArray[np.float64]:
    """[table, part]. Two cards meet the same luck, so their difference is known far better."""
    shares = np.zeros((len(tables), _PARTS))
    for index, table in enumerate(tables):
        seats, seating = table.rules.players, table.seating(card.policy(table.rules))
        deals = math.ceil(games / (_PARTS * seats))
        for part in range(_PARTS):
            first = (index * _PARTS + part) * games * seats  # no two parts share a deal
            numbers = range(first, first + deals * seats)
            shares[index, part] = play_policies(table.rules, seating, seed, numbers).wins(0) / deals
    return shares


def _mean(shares: Any) -> Figure:
    error = math.sqrt(shares.var(axis=1, ddof=1).sum() / _PARTS) / len(shares)
    freedom = len(shares) * (_PARTS - 1)
    student = Z95 + (Z95**3 + Z95) / (4 * freedom)  # Fisher's expansion of the t quantile
    return round(float(shares.mean()), 4), round(student * error, 4)
