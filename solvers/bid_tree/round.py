"""Solve one round: iterate, take best responses, and reshape the tree where they point."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import OPENER, ROLES, WINNING, Payoffs, to_opponent
from bluffkit.policies.dice.trie import BidTrie, empty_trie
from bluffkit.rules import dice
from bluffkit.runtime.aligned import LANES
from bluffkit.runtime.archive import Arrays, require
from bluffkit.runtime.threads import ALONE, Workers
from bluffkit.runtime.tickets import new_tickets
from bluffkit.solvers.bid_tree import cfr, response
from bluffkit.solvers.bid_tree.average import keep_used
from bluffkit.solvers.bid_tree.extract import extract_trie
from bluffkit.solvers.bid_tree.locks import Locks, RoundRows
from bluffkit.solvers.bid_tree.memory import GrowingTree
from bluffkit.solvers.bid_tree.rows import Walk
from bluffkit.solvers.bid_tree.split import split_tree
from bluffkit.solvers.bid_tree.tree import Deal, new_stack, payoff_rows
from bluffkit.solvers.engine import Stop, never
from bluffkit.solvers.regret import Rule

# These were tuned together, on rounds of one to five dice under both bid orders.
CHECK_EVERY = 15  # iterations between best responses
_MOST_DOUBLINGS = 6  # of that wait, which keeps a kernel short enough for Ctrl-C
_MOST_GROWTH = 0.11  # as a share of the tree
_CUTOFF_PER_GAP = 0.15  # lines played less often than the cutoff are left out
_DROP_WORTH = 0.4  # times the votes of the least raise that is added
_DROP_USE = 0.5  # times the cutoff
_DROP_AGE = 1.3  # times the iterations that the average mostly holds
_OLD = 150  # iterations, by which any node may be dropped

_HEAVIEST_WEIGHT = 1e15  # beyond it the averages are scaled down, to stay within float32


class Growth(NamedTuple):
    when: float  # the gap outside the tree is at least this times the gap inside
    least: int  # nodes that may always be added
    honoured: float  # the share of the votes whose raises are added
    slackening: float = 0.0  # the wait for a best response, as a share of the iterations so far


_THRIFTY = Growth(0.2, 400, 0.85)


class Kernels(NamedTuple):
    descend_trunk: Callable[..., None]
    walk_branches: Callable[..., int]
    walk_from_root: Callable[..., Any]


UPDATE = Kernels(cfr.descend_trunk, cfr.update_branches, cfr.update_from_root)
_RESPOND = Kernels(response.descend_trunk, response.respond_in_branches, response.respond_from_root)


class RoundSolver:
    # What its engine reads.
    REPORTED: ClassVar[tuple[str, ...]] = (
        "iterations",
        "work",
        "size",
        "conceded",
        "tries",
        "bounds",
    )
    _MOST_CUTOFF: ClassVar[float] = 0.004
    _STEPS_SINGLY: ClassVar[bool] = False  # if so, every walk goes through `_walk`

    def __init__(self, deal: Deal, rule: Rule, growth: Growth = _THRIFTY) -> None:
        self.iterations = 0
        self.floor = 0  # no lower bid is made, where a role has the tree to itself
        self.work = 0  # in vector operations, roughly
        # Growing sets a strategy back for a while, so each role keeps its best so far.
        self.tries: list[BidTrie] = [empty_trie(), empty_trie()]
        self.conceded = [1.0, 1.0]  # the most that a best response wins against each
        # Where losses vary: [0] what the opener plays for, and [1 + role] the most that the role's
        # opponent can make of each ending, with the most that it then gets against the role's trie.
        self.stakes: NDArray[np.float64] | None = None
        self.bounds = [1.0, 1.0]
        self.roles: tuple[int, ...] = ROLES  # whose tries are wanted
        self._deal, self.rule, self._growth = deal, rule, growth
        self.unit = CHECK_EVERY  # the iteration whose weight is 1
        self._growing = GrowingTree(deal, rule.predictive)
        self._stacks = [new_stack(deal)]
        self._locks: Locks | None = None
        self._recut()

    def lock(self, rows: RoundRows) -> None:
        """Fix these rows, before the first iteration. Best responses then keep to them too."""
        self._locks = Locks(rows, self._deal.ladder, max(self._deal.width))
        self._locks.plant(self._growing)
        self._recut()
        self.tries = [extract_trie(self.walker(1 - role), 0.0) for role in ROLES]

    def __getstate__(self) -> dict[str, Any]:
        """Its arrays are views of each other, which pickling would not keep."""
        return vars(self) | {"_growing": self._growing.save(), "split": None, "_stacks": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._growing = GrowingTree(self._deal, self.rule.predictive)
        self._growing.restore(state["_growing"])
        self._stacks = [new_stack(self._deal)]
        self._recut()

    def restake(self, stakes: NDArray[np.float64], drift: float) -> None:
        """The drift is about how far they have moved a value."""
        self.stakes, self.conceded = stakes, [conceded + drift for conceded in self.conceded]
        self._set_payoffs(stakes[0])

    def _set_payoffs(self, payoffs: Payoffs) -> None:
        self._deal = self._deal._replace(payoffs=payoff_rows(payoffs))

    def _recut(self) -> None:
        if self._locks is not None:
            self._locks.attach(self._growing)
        self.split, self.size = split_tree(self._growing), self._growing.tree.regret.size

    @property
    def gap(self) -> float:
        return sum(self.conceded) - 1

    @property
    def can_share(self) -> bool:
        return len(self.split.trunk) > 0

    def iterate(self, until: int, stop: Stop, workers: Workers = ALONE) -> None:
        """A large tree is shared with whichever workers are idle."""
        while self.iterations < until and not stop():
            self._rescale()
            first = last = self.iterations + 1
            due = self.next_check(self.iterations)
            if self.can_share or self._locks is not None or self._STEPS_SINGLY:
                update, updates = cfr.update_at(self.rule, first, self.unit), 0
                for role in ROLES:
                    updates += sum(self._walk(UPDATE, role, update, workers))
                    if self._locks is not None:
                        self._locks.enforce(self._growing.tree)
            else:
                last = min(until, due)
                updates = self._update_alone(first, last)
            self.iterations = last
            blocks = max(self._deal.width) // LANES  # a node costs about as much as two of them
            self.work += updates * (blocks + 2) // blocks
            if last == due:
                self._check(workers)

    def _update_alone(self, first: int, last: int) -> int:
        walk = self.walker(OPENER)
        return cfr.update_alone(walk, self.split, self.rule, self.unit, first, last)

    def next_check(self, iterations: int) -> int:
        """Waits double, so that every iteration of one wait gives the same answer."""
        times = max(int(self._growth.slackening * iterations) // CHECK_EVERY, 1)
        wait = CHECK_EVERY << min(times.bit_length() - 1, _MOST_DOUBLINGS)
        return iterations + wait - iterations % wait

    def promise(self, gap: float) -> float:
        """What `loosen` may gain for its cost, in a round with this gap."""
        return 0.0

    def loosen(self) -> None:
        """Allow more of the bids, if any are barred."""

    def warm_up(self) -> None:
        """Call every kernel once. A solver that has done this is spoiled for solving."""
        self.iterate(2 * CHECK_EVERY, never)
        self.split = split_tree(self._growing, always=True)
        self.iterate(3 * CHECK_EVERY, never)

    def _weight(self) -> float:
        return float((self.iterations / self.unit) ** self.rule.average_exponent)

    def _rescale(self) -> None:
        if self.iterations % CHECK_EVERY == 0 and self._weight() > _HEAVIEST_WEIGHT:
            self._growing.tree.average[:] /= self._weight()
            self.unit = self.iterations

    def walker(self, role: int, stack: int = 0) -> Walk:
        return Walk(self._deal, self._growing.tree, self._stacks[stack], role)

    def _walk(self, kernels: Kernels, role: int, task: Any, workers: Workers) -> tuple[int, Any]:
        """Returns the blocks updated in branches, and the result at the root."""
        updates = 0
        if self.can_share:
            kernels.descend_trunk(self.walker(role), self.split, task)
            tickets = new_tickets()

            def work(stack: int) -> int:
                return kernels.walk_branches(self.walker(role, stack), self.split, task, tickets)

            while len(self._stacks) < workers.count:
                self._stacks.append(new_stack(self._deal))
            updates = sum(workers.map(work, range(workers.count)))
        return updates, kernels.walk_from_root(self.walker(role), self.split, task)

    def _check(self, workers: Workers) -> None:
        cutoff = min(_CUTOFF_PER_GAP * max(self.gap, 0.0), self._MOST_CUTOFF)
        task = response.new_response(self.walker(OPENER), cutoff, voting=True)
        whole, inside = zip(
            *(self._walk(_RESPOND, role, task, workers)[1] for role in ROLES), strict=True
        )
        for role in () if self.stakes is None else self.roles:
            if whole[1 - role] < self.conceded[role]:
                self._bound(role, cutoff, workers)
        gap, inside_gap = self._judge(whole, inside, cutoff)
        if gap - inside_gap > self._growth.when * inside_gap:
            self._reshape(task, workers if self.can_share else ALONE)

    def _bound(self, role: int, cutoff: float, workers: Workers) -> None:
        """Keep the role's trie if it is the best yet, against the rest of the table as it is."""
        assert self.stakes is not None
        deal, most = self._deal, self.stakes[1 + role]
        self._deal = deal._replace(
            payoffs=payoff_rows(to_opponent(most) if role == OPENER else most)
        )
        task = response.new_response(self.walker(OPENER), cutoff, voting=False)
        bound = self._walk(_RESPOND, 1 - role, task, workers)[1][0]
        self._deal = deal
        if bound < self.bounds[role]:
            self.bounds[role], self.tries[role] = bound, self._extract(role, cutoff)

    def _judge(
        self, whole: tuple[float, ...], inside: tuple[float, ...], cutoff: float
    ) -> tuple[float, float]:
        """Keep what has improved. Returns the gaps in the whole game and inside the tree."""
        for role in ROLES:
            if whole[1 - role] < self.conceded[role]:
                self.conceded[role] = whole[1 - role]
                if role in self.roles and self.stakes is None:
                    self.tries[role] = self._extract(role, cutoff)
        return sum(whole) - 1, sum(inside) - 1

    def _extract(self, role: int, cutoff: float) -> BidTrie:
        return extract_trie(self.walker(1 - role), cutoff)

    def _reshape(self, ballot: response.Response, workers: Workers) -> None:
        growing, votes = self._growing, ballot.votes.ravel()
        ranked = np.flatnonzero(votes > 0)
        if len(ranked) == 0:
            return
        # Positive floats sort as their bits do, and a plain sort is far faster than a stable one.
        ranked = np.sort(-(votes[ranked].view(np.int32).astype(np.int64) << 32) + ranked) % 2**32
        running = np.cumsum(votes[ranked], dtype=np.float64)
        wanted = int(np.searchsorted(running, self._growth.honoured * running[-1])) + 1
        added = ranked[: min(wanted, max(self._growth.least, int(_MOST_GROWTH * len(growing))))]

        recent = self.iterations / (self.rule.average_exponent + 1)  # what the average is made of
        is_old = growing.born < self.iterations - min(max(_DROP_AGE * recent, CHECK_EVERY), _OLD)
        unused = (ballot.worth < _DROP_WORTH * votes[added[-1]]) & is_old
        all_weight = self._weight() * recent
        keep_used(
            self.walker(OPENER), growing.mover, unused, _DROP_USE * ballot.cutoff * all_weight
        )
        unused &= growing.tree.lock == 0
        parents, bids = np.divmod(added, dice.move_count(self._deal.ladder))
        growing.reshape(parents, bids, unused, self.iterations, workers)
        self._after_reshape()

    def _after_reshape(self) -> None:
        self._recut()

    def save(self) -> Arrays:
        """All but the tries, which the engine saves as a table's."""
        counts = np.array([self.iterations, self.work, self.unit])
        arrays = self._growing.save() | {"counts": counts, "conceded": np.array(self.conceded)}
        if self.stakes is None:
            return arrays
        return arrays | {"stakes": self.stakes, "bounds": np.array(self.bounds)}

    def restore(self, arrays: Arrays) -> None:
        self.iterations, self.work, self.unit = map(int, arrays["counts"])
        self.conceded = list(map(float, arrays["conceded"]))
        require(
            self.iterations >= 0, self.work >= 0, self.unit > 0, len(self.conceded) == len(ROLES)
        )
        self._growing.restore(arrays)
        self._recut()
        if "stakes" in arrays:
            self.restake(arrays["stakes"].reshape(1 + len(ROLES), *WINNING.shape), 0.0)
            self.bounds = arrays["bounds"].reshape(len(ROLES)).tolist()
