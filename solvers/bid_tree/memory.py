"""A tree's memory: nodes come and go, and the rows stay in the order in which walks read them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bluffkit.policies.dice.trie import NO_PASS, BidTrie
from bluffkit.rules import dice
from bluffkit.runtime.aligned import LaneRows, zero_rows
from bluffkit.runtime.archive import Arrays, require, vector
from bluffkit.runtime.jit import kernel
from bluffkit.runtime.threads import ALONE, Workers
from bluffkit.solvers.bid_tree.rows import copy_row
from bluffkit.solvers.bid_tree.tree import FACES, ROOT, Deal, Tree

NodeNumbers = NDArray[np.int32]
_FOR_GOOD = 2**30  # as an iteration of birth, it is never old enough to be dropped


class GrowingTree:
    """It starts as the top bid alone, or as a standing bid that is challenged."""

    def __init__(self, deal: Deal, predictive: bool) -> None:
        self._challenge, self._top = dice.challenge(deal.ladder), dice.top_opening(deal.ladder)
        self._moves = moves = dice.move_count(deal.ladder)
        self._rank = np.where(np.arange(moves) == self._challenge, moves, np.arange(moves))
        # [move] with a spare at the end, for NO_BID
        self._spends_wild = np.zeros(moves + 1, np.bool_)
        self._spends_wild[: len(deal.face)] = deal.face == dice.fleeting_wild(deal.ladder)
        self._rows = [zero_rows(64, max(deal.width)) for _ in range(3 if predictive else 2)]
        move = np.array([deal.standing, *[self._top] * (deal.standing == dice.NO_BID)], np.int32)
        self._index(
            np.array([-1, ROOT][: len(move)], np.int32), move, np.zeros(len(move), np.bool_)
        )
        self.born = np.zeros(len(move), np.int32)

    def __len__(self) -> int:
        return len(self.parent)

    def reshape(
        self,
        parents: NDArray[np.integer],
        bids: NDArray[np.integer],
        cut: NDArray[np.bool_],
        now: int,
        workers: Workers = ALONE,
    ) -> None:
        """Add moves, and drop the nodes marked `cut` with all that is under them."""
        # A leaf that gets its first raise needs its challenge as a node too.
        is_leaf = np.concatenate([self.tree.child_count == 0, np.ones(len(bids), np.bool_)])
        leaves = np.unique(parents[is_leaf[parents]])
        fresh = np.zeros(len(leaves) + len(bids), np.bool_)
        parent = np.concatenate([self.parent, parents, leaves], dtype=np.int32)
        move = np.concatenate(
            [self.tree.move, bids, np.full(len(leaves), self._challenge)], dtype=np.int32
        )
        kept = np.concatenate([~cut, ~fresh])
        has_raise = np.zeros(len(parent), np.bool_)
        has_raise[parent[1:][(kept & (move != self._challenge))[1:]]] = True
        kept &= (move != self._challenge) | has_raise[parent]

        source = self._walk_order(parent, move, kept)
        renamed = np.full(len(parent), -1, np.int32)
        renamed[source] = np.arange(len(source))
        for kind, rows in enumerate(self._rows):
            if len(parent) > len(rows):
                # Untouched pages cost nothing, so spare capacity is cheap and copies are rare.
                self._rows[kind] = zero_rows(4 * len(parent), rows.shape[1])
                self._rows[kind][: len(self)] = rows[: len(self)]
            self._rows[kind][len(self) : len(parent)] = 0
        workers.map(
            lambda rows: _move_rows(rows, renamed.copy(), zero_rows(2, rows.shape[1])), self._rows
        )
        live = np.concatenate([self.tree.live, fresh])[source]
        self.born = np.concatenate([self.born, fresh + np.int32(now)])[source]
        new_parent = renamed[parent[source]]
        new_parent[ROOT] = -1
        self._index(new_parent, move[source], live)

    def plant(self, bids: ArrayLike) -> None:
        """Add first moves that stay for good."""
        bids = np.asarray(bids, np.int32)
        self.reshape(np.full(len(bids), ROOT), bids, np.zeros(len(self), np.bool_), _FOR_GOOD)

    def pass_node(self) -> int | None:
        tree = self.tree
        openings = 1 + np.arange(tree.child_count[ROOT])
        raised = openings[tree.child_count[openings] > 0]
        passes = raised[tree.move[tree.first_child[raised]] != self._challenge]
        return int(passes[0]) if len(passes) else None

    def set_pass(self, bid: int) -> None:
        """The tree must have no other node for this opening. A pass that moves keeps its rows."""
        node, nothing = self.pass_node(), np.zeros(0, np.int32)
        cut = np.zeros(len(self), np.bool_)
        if node is not None:
            self.tree.move[node], cut[node] = bid, bid == NO_PASS
        elif bid != NO_PASS:
            raises = np.array([bid, self._challenge - 1])
            self.reshape(np.array([ROOT, len(self)]), raises, cut, _FOR_GOOD)
            cut = (self.tree.move == self._challenge) & (self.tree.move[self.parent] == bid)
        self.reshape(nothing, nothing, cut, 0)

    def graft(self, trie: BidTrie) -> None:
        """Add every sequence of bids in the trie to a tree that has not yet grown."""
        parent = np.repeat(np.arange(len(trie.node_bid)), np.diff(trie.first_child))
        is_new = (parent != ROOT) | (trie.node_bid[1:] != self._top)
        # The new nodes will be numbered in order, after the root and the top bid.
        name = np.concatenate([[ROOT], len(self) - 1 + np.cumsum(is_new)])
        self.reshape(
            name[parent[is_new]], trie.node_bid[1:][is_new], np.zeros(len(self), np.bool_), 0
        )

    def save(self) -> Arrays:
        rows = {f"rows{kind}": rows[: len(self)] for kind, rows in enumerate(self._rows)}
        return rows | {
            "parent": self.parent,
            "move": self.tree.move,
            "live": self.tree.live,
            "born": self.born,
        }

    def restore(self, arrays: Arrays) -> None:
        parent, move, born = (vector(arrays, name, np.int32) for name in ("parent", "move", "born"))
        live, nodes = vector(arrays, "live", np.bool_), len(parent)
        require(
            len(move) == len(live) == len(born) == nodes,
            move[ROOT] == dice.NO_BID,
            parent[ROOT] == -1,
        )
        require((parent[1:] >= ROOT) & (parent[1:] < np.arange(1, nodes)))
        require((move[1:] >= 0) & (move[1:] < self._moves))
        is_first, rank = parent[1:] != parent[:-1], self._rank[move]
        default = np.where(parent[1:] == ROOT, self._top, self._challenge)
        default[(parent[parent[1:]] == ROOT) & (move[1:] != self._challenge)] = self._challenge - 1
        require(
            is_first.sum() == len(np.unique(parent[1:])) > 0,
            (move[1:] > move[parent[1:]]) & (move[parent[1:]] < self._challenge),
            np.where(is_first, move[1:] == default, rank[1:] < rank[:-1]),
        )
        for kind, rows in enumerate(self._rows):
            require(arrays[f"rows{kind}"].shape == (nodes, rows.shape[1]))
            self._rows[kind] = zero_rows(2 * nodes, rows.shape[1])
            self._rows[kind][:nodes] = arrays[f"rows{kind}"]
        self.born = born
        self._index(parent, move, live)

    def _walk_order(
        self, parent: NodeNumbers, move: NodeNumbers, kept: NDArray[np.bool_]
    ) -> NodeNumbers:
        nodes = np.flatnonzero(kept)[1:]
        keys = parent[nodes] * np.int64(self._moves + 1) - self._rank[move[nodes]]
        by_parent = nodes[np.argsort(keys, kind="stable")]
        start = np.zeros(len(parent) + 1, np.int64)
        np.cumsum(np.bincount(parent[nodes], minlength=len(parent)), out=start[1:])
        order = np.zeros(len(parent), np.int32)
        return order[: _list_depth_first(by_parent, start, order, np.zeros_like(order))]

    def _index(self, parent: NodeNumbers, move: NodeNumbers, live: NDArray[np.bool_]) -> None:
        child_count = np.bincount(parent[1:], minlength=len(parent)).astype(np.int32)
        firsts = np.flatnonzero(parent[1:] != parent[:-1]) + 1
        first_child = np.zeros(len(parent), np.int32)
        first_child[parent[firsts]] = firsts
        average, regret, *prediction = (rows[: len(parent)] for rows in self._rows)
        preference = prediction[0] if prediction else regret
        self.parent = parent
        self.subtree_size, self.mover = np.ones_like(parent), np.zeros_like(parent)
        first_face = self._spends_wild[move] * np.int32(FACES)
        _measure_subtrees(parent, self.subtree_size, self.mover, first_face)
        unlocked = np.zeros_like(parent), zero_rows(2, regret.shape[1])
        self.tree = Tree(
            move, first_child, child_count, first_face, live, regret, preference, average, *unlocked
        )


@kernel
def _list_depth_first(
    by_parent: NDArray[np.int64], start: NDArray[np.int64], order: NodeNumbers, waiting: NodeNumbers
) -> int:
    """List the root and then each family of siblings, depth first. Returns how many nodes."""
    order[0] = waiting[0] = ROOT
    listed = depth = 1
    while depth:
        depth -= 1
        first, end = start[waiting[depth]], start[waiting[depth] + 1]
        for sibling in range(end - first):
            order[listed + sibling] = by_parent[first + sibling]
            waiting[depth + sibling] = by_parent[end - 1 - sibling]
        listed += end - first
        depth += end - first
    return listed


@kernel
def _move_rows(rows: LaneRows, target: NodeNumbers, held: LaneRows) -> None:
    """Move each row to its target in place, so that a large tree is never in memory twice."""
    for start in range(len(target)):
        row, hand = start, 0
        if target[row] not in (-1, row):
            copy_row(rows, row, held, hand)
            while target[row] != -1:
                following = target[row]
                target[row] = -1
                row = following
                copy_row(rows, row, held, 1 - hand)
                copy_row(held, hand, rows, row)
                hand = 1 - hand


@kernel
def _measure_subtrees(
    parent: NodeNumbers, size: NodeNumbers, mover: NodeNumbers, first_face: NodeNumbers
) -> None:
    """A node is always numbered after its parent."""
    for node in range(len(parent) - 1, ROOT, -1):
        size[parent[node]] += size[node]
    for node in range(ROOT + 1, len(parent)):
        mover[node] = 1 - mover[parent[node]]
        first_face[node] = max(first_face[node], first_face[parent[node]])
