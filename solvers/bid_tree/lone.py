"""Solve one role of a round in a tree of its own, above a floor.

Chains of safe low bids would fill a shared tree, though an equilibrium can do without most of them.
Here the role makes no bid below its floor, while its opponent may make any. What it concedes is
therefore still measured in the whole game. The floor comes down for as long as that pays.

The responder also has a *pass*. It never challenges a likely opening below its floor, so all such
openings are one move to it, and share one subtree.
"""

import numpy as np

from bluffkit.abstractions.rounds import RESPONDER
from bluffkit.policies.dice.trie import NO_PASS, BidTrie
from bluffkit.rules import dice, tally
from bluffkit.runtime.archive import Arrays, require
from bluffkit.solvers.bid_tree.locks import RoundRows
from bluffkit.solvers.bid_tree.round import RoundSolver
from bluffkit.solvers.bid_tree.tree import ROOT, make_deal
from bluffkit.solvers.regret import Rule

_LIKELY, _PLAUSIBLE = 0.5, 0.1  # chances of a bid, before any dice are seen
_LIKELIER = 0.6  # where losses vary, play is more careful, so the first floor is lower
_DOUBT = 0.04  # the share of a gap that any lower floor is credited with
_FEWEST_PASSED = 3  # openings


class LoneSolver(RoundSolver):
    """The other role's `conceded` is only against these bids, so it bounds nothing."""

    REPORTED = (*RoundSolver.REPORTED, "floor", "before_loosening")
    # The opponent's play is spread over very many rare lines. Cut off, they would look like gains
    # that no growth can win.
    _MOST_CUTOFF = 0.0005

    def __init__(self, start: dice.Position, role: int, rule: Rule) -> None:
        super().__init__(make_deal(start), rule)
        ladder, self._role, self._pass = start.ladder, role, NO_PASS
        self.roles, self._chances = (role,), dice.chances_of_bids(ladder)
        openings = [
            bid for bid in range(len(self._chances)) if dice.is_legal(ladder, dice.NO_BID, bid)
        ]
        first_moves = range(len(self._chances)) if role == RESPONDER else openings
        self._floors = [0, *(bid for bid in first_moves[1:] if self._chances[bid] > _PLAUSIBLE)]
        self._openings, self._passable = openings, []
        if role == RESPONDER:
            self._passable = [bid for bid in openings if _is_passable(start, bid, self._chances)]
        likely = _LIKELIER if dice.has_varied_losses(ladder) else _LIKELY
        likely = min(likely, max(self._chances[bid] for bid in self._floors))
        self._set_floor(max(bid for bid in self._floors if self._chances[bid] >= likely))
        self.before_loosening = 1.0  # what it conceded, by `_least_conceded`
        self._place_pass()

    def _set_floor(self, floor: int) -> None:
        self.floor = floor
        passed = [bid for bid in self._passable if bid < floor]
        self._pass = passed[-1] if len(passed) >= _FEWEST_PASSED else NO_PASS
        barred = [(1 << self._pass) - 1] * 2
        barred[self._role] = (1 << floor) - 1
        self._deal = self._deal._replace(barred=(barred[0], barred[1]))

    def _place_pass(self) -> None:
        """An opening below it that may be challenged needs a node, which sets it apart."""
        growing = self._growing
        growing.set_pass(self._pass)
        first = growing.tree.first_child[ROOT]
        present = growing.tree.move[first : first + growing.tree.child_count[ROOT]]
        doubtful = [bid for bid in self._openings if bid < self._pass and bid not in self._passable]
        growing.plant(np.setdiff1d(doubtful, present))
        self._recut()

    def lock(self, rows: RoundRows) -> None:
        """A fixed row may answer any opening, so each needs a node of its own."""
        self._passable = []
        self._set_floor(self.floor)
        self._place_pass()
        super().lock(rows)

    def promise(self, gap: float) -> float:
        """What a lower floor may gain for its cost, judging by what the last one did."""
        gained = max(self.before_loosening - self._least_conceded(), 0.0)
        return (min(gained, gap) + _DOUBT * gap) / self.size if self.floor else 0.0

    def _least_conceded(self) -> float:
        """Above this floor: the middle of what is known."""
        return self.conceded[self._role] - self.gap / 2

    def loosen(self) -> None:
        """Each change sets the strategy back, so after a step that gained little it takes two."""
        steps = 2 if self.before_loosening - self._least_conceded() < self.gap else 1
        self.before_loosening = self._least_conceded()
        self._set_floor(min([bid for bid in self._floors if bid < self.floor][-steps:], default=0))
        self._place_pass()
        self.conceded[1 - self._role] = 1.0

    def _extract(self, role: int, cutoff: float) -> BidTrie:
        trie = super()._extract(role, cutoff)
        trie.node_bid[ROOT] = self._pass
        return trie

    def save(self) -> Arrays:
        return super().save() | {
            "floor": np.array([self.floor]),
            "before_loosening": np.array([self.before_loosening]),
        }

    def restore(self, arrays: Arrays) -> None:
        super().restore(arrays)
        if self._growing.pass_node() is None:
            self._passable = []
        floor, self.before_loosening = int(arrays["floor"][0]), arrays["before_loosening"][0]
        require(0 <= floor < len(self._chances))
        self._set_floor(floor)
        node = self._growing.pass_node()
        require(self._pass == (NO_PASS if node is None else self._growing.tree.move[node]))


def _is_passable(start: dice.Position, bid: int, chances: list[float]) -> bool:
    """A lone die gives too much away to be let off, and under face_first a pass saves little."""
    ladder, held = start.ladder, tally.count(start.dice, start.seat)
    cannot_be_refuted = dice.quantity_of(ladder, bid) <= held
    return (
        held > 1
        and not dice.resets_quantity(ladder)
        and cannot_be_refuted
        and dice.after_bid(start, bid).ladder == ladder
        and chances[bid] > _LIKELY
    )
