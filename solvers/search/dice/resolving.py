"""Solve the rest of a heads-up round on a bid tree, from any position and any two ranges."""

from typing import Any, NamedTuple

import numpy as np

from bluffkit.abstractions.rounds import OPENER, RESPONDER, Payoffs
from bluffkit.policies.dice.table_policy import TrieNodes, trie_policy
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.heads_up_dice.search import (
    NO_LIMIT,
    Aim,
    new_search,
    respond_from,
)
from bluffkit.solvers.best_response.range_stack import Group, new_range_stack
from bluffkit.solvers.bid_tree.engine import growing_rule
from bluffkit.solvers.bid_tree.round import CHECK_EVERY, UPDATE, Growth, Kernels, RoundSolver
from bluffkit.solvers.bid_tree.tree import bids_likelier_than, make_deal
from bluffkit.solvers.engine import never
from bluffkit.solvers.search.answer import Vector

_GROWTH = Growth(0.3, 40, 0.9)
_CLOSE_ENOUGH = 5e-4  # a gap, as a chance of winning the round
_FEW_BIDS, _LIKELIEST = 18, 0.7  # with more bids, the mover makes none likelier, for a small tree
_TRUST = 0.02  # the opponent's range, beside its prior, in a safe solve
_STRICTER = 5  # since little enters, such a solve needs a smaller gap


class Effort(NamedTuple):
    """It is counted rather than timed, so that an answer does not depend on the machine's speed."""

    iterations: int
    work: int  # as a `RoundSolver` counts it


class Line(NamedTuple):
    """Both players' strategies from a position on."""

    policy: Any  # a `TriePolicy`
    nodes: TrieNodes

    def after(self, position: Position, bid: int) -> "Line":
        following = dice.after_bid(position, bid)
        return Line(self.policy, self.policy.remember(self.nodes, position, following))


def at_seat_0(position: Position) -> Position:
    """The same between two players, with the mover at seat 0 and the other at seat 1."""
    seats = position.seat, tally.next_seat(position.dice, position.seat)
    held, lives = (
        tally.pack(tally.count(counts, seat) for seat in seats)
        for counts in (position.dice, position.ledger.lives)
    )
    opener = int(position.ledger.opener == seats[1])
    return Position(
        position.ladder, held, 0, position.bid, 1, dice.Ledger(lives=lives, opener=opener)
    )


def best_against(
    line: Line,
    position: Position,
    seat: int,
    weights: Vector,
    payoffs: Payoffs,
    hand: int | None = None,
) -> Vector:
    """What a best response gets from this seat's hands, for each of its own or for one."""
    stack, _ = new_range_stack(line.policy, position, seat)
    members = np.flatnonzero(weights)
    stack.member[: len(members)], stack.mass[: len(members)] = members, weights[members]
    search = new_search(stack, position, Aim(payoffs, False, NO_LIMIT**3), hand)
    return respond_from(search, position, line.nodes, Group(0, len(members)), NO_LIMIT)


class Resolver(RoundSolver):
    """The mover sits at seat 0, and must have a raise."""

    def __init__(self, position: Position, payoffs: Payoffs, own: Vector, opposing: Vector) -> None:
        deal, ladder = make_deal(position, payoffs), position.ladder
        deal.prior[0, : len(own)], deal.prior[1, : len(opposing)] = own, opposing
        if not dice.resets_quantity(ladder) and dice.bid_count(ladder) > _FEW_BIDS:
            deal = deal._replace(barred=(bids_likelier_than(ladder, _LIKELIEST), 0))
        super().__init__(deal, growing_rule("dcfr"), _GROWTH)
        if position.bid != dice.NO_BID:  # a root needs some raise, which is then never dropped
            self._growing.plant([dice.bid_count(ladder) - 1])
            self._recut()

    def solve(self, effort: Effort) -> Line:
        while self.iterations < effort.iterations and self.work < effort.work:
            self.iterate(self.iterations + CHECK_EVERY, never)
            if self.gap < _CLOSE_ENOUGH:
                break
        policy = trie_policy({((1, 1), role): self.tries[role] for role in (OPENER, RESPONDER)})
        return Line(policy, TrieNodes(*policy.roots.max(axis=0).tolist()))


class SafeResolver(Resolver):
    """Each opposing hand may enter, or take a way out instead (Burch, Johanson and Bowling 2014).

    So the solution holds every hand to its way out, and uses what slack is left against the range.
    """

    _STEPS_SINGLY = True

    def __init__(
        self,
        position: Position,
        payoffs: Payoffs,
        own: Vector,
        opposing: Vector,
        prior: Vector,
        ways_out: Vector,
    ) -> None:
        super().__init__(position, payoffs, own, prior)
        self._forced, self._prior, self._ways_out = _TRUST * opposing, prior, ways_out
        self._regret = np.zeros((2, len(prior)))  # of leaving, and of entering
        self._enters, self._entered = np.ones((2, len(prior)))  # now, and on average
        self._best, self.excess = np.inf, np.inf

    def _walk(self, kernels: Kernels, role: int, task: Any, workers: Workers) -> tuple[int, Any]:
        is_update, hands = kernels is UPDATE, len(self._prior)
        # Any hand may ask for a raise that the tree lacks, and not only those that now enter.
        enters = self._enters if is_update else self._entered + 0.2 * role
        self._deal.prior[1, :hands] = self._forced + self._prior * enters
        result = super()._walk(kernels, role, task, workers)
        if role == 1 and is_update:
            self._choose(self._stacks[0][1, :hands] - self._ways_out)
        elif role == 1:
            self._values = self._stacks[0][2, :hands].astype(np.float64)
        return result

    def _choose(self, gain: Vector) -> None:
        """Regret matching, discounted as the tree's own is."""
        self._regret += gain * [-self._enters, 1 - self._enters]
        self._regret = np.maximum(self._regret, 0) * (1 - 1 / (self.iterations + 2))
        self._enters = (self._regret[1] + 1e-12) / (self._regret.sum(axis=0) + 2e-12)
        self._entered += (self._enters - self._entered) * min(10 / (self.iterations + 1), 1)

    def _judge(
        self, whole: tuple[float, ...], inside: tuple[float, ...], cutoff: float
    ) -> tuple[float, float]:
        excess = float(self._prior @ np.maximum(self._values - self._ways_out, 0))
        conceded = excess + float(self._forced @ self._values)
        if conceded < self._best:
            self._best, self.excess = conceded, excess
            self.tries[OPENER] = self._extract(OPENER, cutoff)
        # The gap of the game with ways out. The two players' values add up to the mass that enters.
        mass = float(self._forced.sum() + self._prior @ self._entered)
        gap = max(
            conceded - (mass - whole[0]) + float(self._prior @ (self._entered * self._ways_out)), 0
        )
        self.conceded = [1.0, _STRICTER * gap]
        return 1.0, 0.0  # so the tree always grows
