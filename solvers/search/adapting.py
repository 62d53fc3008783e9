"""Test whether the rivals play as `search` does, by the likelihood of their moves.

A seat's *surprise* is the log of how much better the table's habits foretell its moves than the
search does. Over seats that do play as `search`, the chance that its sum ever reaches x is at most
about e^-x (Ville 1939). One seat can be as odd as it likes, so the oddest is left out.
"""

import math

from bluffkit.policies.skull.beliefs import Workspace, telling_outcome
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.portable import portable
from bluffkit.solvers.search.habits import Habits, chance_by_habit, is_asked

PATIENCE = 4.0  # the surprise at which it adapts
_BY_HABIT = 0.75  # the habits' share in their forecast. The rest is the search's, as a hedge
_UNIT, _ZERO = 10, 128  # a tally's counts to one of surprise, and the count for none
NO_SURPRISE = tally.pack([_ZERO] * skull.MAX_PLAYERS)


@portable
def surprise_after(
    game: PublicSkull,
    surprise: int,
    habits: Habits,
    space: Workspace,
    before: Position,
    after: Position,
) -> int:
    """The workspace must have the ranges before the move, and the likelihood of its actions."""
    if not is_asked(before):
        return surprise
    outcome, weights = telling_outcome(before, after), space.ranges[before.seat]
    expected = whole = 0.0
    for secret in range(skull.SECRETS):
        whole += weights[secret]
        for action in game.actions_behind(before, outcome):
            expected += weights[secret] * space.likelihood[secret, action]
    by_habit = chance_by_habit(habits, before, after.auction.bid - before.auction.bid)
    ratio = 1 - _BY_HABIT + _BY_HABIT * by_habit * whole / max(expected, 1e-9)
    count = tally.count(surprise, before.seat) + math.floor(_UNIT * math.log(ratio) + 0.5)
    return tally.with_count(surprise, before.seat, min(max(count, 0), 0xFF))


@portable
def surprise_of(surprise: int, seat: int) -> float:
    return (tally.count(surprise, seat) - _ZERO) / _UNIT


@portable
def surprise_of_rivals(surprise: int, mover: int, seats: int) -> float:
    """Without the oddest of them."""
    whole, highest = 0.0, -math.inf
    for seat in range(seats):
        if seat != mover:
            whole += surprise_of(surprise, seat)
            highest = max(highest, surprise_of(surprise, seat))
    return whole - highest
