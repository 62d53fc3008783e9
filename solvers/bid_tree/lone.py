"""Solve one role of a round in a tree of its own, for quantity_first.

That order has so many safe low bids that chains of them would fill a shared tree. Here the role
makes no bid that is too likely, so it soon leaves them behind, while its opponent may make any.
What it concedes is therefore still measured in the whole game.
"""

import numpy as np

from bluffkit.rules import dice
from bluffkit.runtime.archive import Arrays, require
from bluffkit.solvers.bid_tree.round import RoundSolver
from bluffkit.solvers.bid_tree.tree import bids_likelier_than, chance_of_bid, make_deal
from bluffkit.solvers.regret import Rule

_FIRST_LIMIT = 0.5  # on the chance of a bid, before any dice are seen


class LoneSolver(RoundSolver):
    """The other role's `conceded` is only against these bids, so it bounds nothing."""

    # The opponent's play is spread over very many rare lines. Cut off, they would look like gains
    # that no growth can win.
    _MOST_CUTOFF = 0.0005

    def __init__(self, start: dice.Position, role: int, rule: Rule) -> None:
        super().__init__(make_deal(start), rule)
        self._role = role
        self._chances = [
            chance_of_bid(start.ladder, bid) for bid in range(dice.bid_count(start.ladder))
        ]
        self._set_limit(_FIRST_LIMIT)

    def _set_limit(self, limit: float) -> None:
        self._limit, barred = limit, [0, 0]
        barred[self._role] = bids_likelier_than(self._deal.ladder, limit)
        self._deal = self._deal._replace(barred=(barred[0], barred[1]))

    def loosen(self) -> None:
        likelier = [chance for chance in self._chances if chance > self._limit]
        if likelier:
            self._set_limit(min(likelier))
            self.conceded[1 - self._role] = 1.0

    def _judge(
        self, whole: tuple[float, ...], inside: tuple[float, ...], cutoff: float
    ) -> tuple[float, float]:
        role = self._role
        if whole[1 - role] < self.conceded[role]:
            self.conceded[role] = whole[1 - role]
            self.tries[role] = self._extract(role, cutoff)
        self.conceded[1 - role] = min(whole[role], self.conceded[1 - role])
        return sum(whole) - 1, sum(inside) - 1

    def save(self) -> Arrays:
        return super().save() | {"limit": np.array([self._limit])}

    def restore(self, arrays: Arrays) -> None:
        super().restore(arrays)
        require(0 <= arrays["limit"][0] <= 1)
        self._set_limit(float(arrays["limit"][0]))
