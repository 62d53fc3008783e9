"""A tree's memory: nodes come and go, and the rows stay in the order in which walks read them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bluffkit.policies.dice.trie import NO_PASS, BidTrie
from bluffkit.rules import dice
from bluffkit.runtime.aligned import LANES, LaneRows, spare_rows, zero_rows
from bluffkit.runtime.archive import Arrays, require, vector
from bluffkit.runtime.jit import kernel
from bluffkit.runtime.lanes import store
from bluffkit.runtime.threads import ALONE, Workers
from bluffkit.solvers.bid_tree.rows import copy_row
from bluffkit.solvers.bid_tree.tree import FACES, ROOT, Deal, Tree, live_blocks

NodeNumbers = NDArray[np.int32]
_FOR_GOOD = 2**30  # as an iteration of birth, it is never old enough to be dropped
_NEW = -1  # in place of a node's number before a reshaping


class _Wanted(NamedTuple):
    """A tree's nodes, and after them those to be added."""

    parent: NodeNumbers
    move: NodeNumbers
    cut: NDArray[np.bool_]  # [old node]
    child_count: NodeNumbers  # [old node]
    rank: NDArray[np.int64]  # [move] siblings run from the highest down
    challenge: int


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
            np.array([-1, ROOT][: len(move)], np.int32), move, np.zeros(len(move), np.int64)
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
        room = len(self) + 2 * len(bids) + 1  # the last stands for any new challenge
        source, parent, move, *scratch = np.zeros((6, room), np.int32)
        wanted = _Wanted(
            np.concatenate([self.parent, parents], dtype=np.int32),
            np.concatenate([self.tree.move, bids], dtype=np.int32),
            cut,
            self.tree.child_count,
            self._rank,
            self._challenge,
        )
        nodes = _list_depth_first(wanted, source, parent, move, *scratch)
        source = source[:nodes]
        for kind, rows in enumerate(self._rows):
            if nodes > len(rows):
                self._rows[kind] = spare_rows(4 * nodes, rows.shape[1])
                self._rows[kind][: len(self)] = rows[: len(self)]
        live = np.append(self.tree.live, 0)[source]
        self.born = np.append(self.born, np.int32(now))[source]
        kept = source[source != _NEW]
        if np.any(kept[1:] < kept[:-1]):  # a pass that moves can overtake a sibling
            source[source != _NEW] = in_order = np.sort(kept)
            for rows in self._rows:
                rows[in_order] = rows[kept]
        workers.map(lambda rows: _move_rows(rows, source), self._rows)
        self._index(parent[:nodes].copy(), move[:nodes].copy(), live)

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
        return rows | {"parent": self.parent, "move": self.tree.move, "born": self.born}

    def restore(self, arrays: Arrays) -> None:
        parent, move, born = (vector(arrays, name, np.int32) for name in ("parent", "move", "born"))
        nodes = len(parent)
        require(
            len(move) == len(born) == nodes,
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
            self._rows[kind] = spare_rows(2 * nodes, rows.shape[1])
            self._rows[kind][:nodes] = arrays[f"rows{kind}"]
        self.born = born
        self._index(parent, move, live_blocks(self._rows[-1][:nodes]))

    def _index(self, parent: NodeNumbers, move: NodeNumbers, live: NDArray[np.int64]) -> None:
        average, regret, *prediction = (rows[: len(parent)] for rows in self._rows)
        preference = prediction[0] if prediction else regret
        self.parent = parent
        first_child, child_count, self.subtree_size, self.mover = np.zeros((4, len(move)), np.int32)
        first_face = self._spends_wild[move] * np.int32(FACES)
        _measure(parent, first_child, child_count, self.subtree_size, self.mover, first_face)
        unlocked = np.zeros_like(parent), zero_rows(2, regret.shape[1])
        self.tree = Tree(
            move, first_child, child_count, first_face, live, regret, preference, average, *unlocked
        )


@kernel
def _list_depth_first(
    wanted: _Wanted,
    source: NodeNumbers,
    parent: NodeNumbers,
    move: NodeNumbers,
    highest: NodeNumbers,
    next_lower: NodeNumbers,
    waiting: NodeNumbers,
) -> int:
    """List the root and then each family of siblings, depth first. Returns how many nodes."""
    old = len(wanted.cut)
    for node in range(len(wanted.move) - 1, ROOT, -1):
        if node >= old or not wanted.cut[node]:
            higher, lower = ROOT, highest[wanted.parent[node]]  # ROOT ends a list
            while lower and wanted.rank[wanted.move[lower]] > wanted.rank[wanted.move[node]]:
                higher, lower = lower, next_lower[lower]
            next_lower[node] = lower
            if higher:
                next_lower[higher] = node
            else:
                highest[wanted.parent[node]] = node
    parent[ROOT], move[ROOT] = -1, wanted.move[ROOT]
    listed = depth = 1
    while depth:
        depth -= 1
        above, first = waiting[depth], listed
        node = source[above]
        child, source[above] = highest[node], node if node < old else _NEW
        if child and (node >= old or wanted.child_count[node] == 0):  # a leaf gets its first raise
            source[listed], parent[listed], move[listed] = len(source) - 1, above, wanted.challenge
            listed += 1
        elif child and wanted.move[child] == wanted.challenge and not next_lower[child]:
            continue  # it has lost its last one
        while child:
            source[listed], parent[listed], move[listed] = child, above, wanted.move[child]
            child, listed = next_lower[child], listed + 1
        for sibling in range(listed - 1, first - 1, -1):
            waiting[depth], depth = sibling, depth + 1
    return listed


@kernel
def _move_rows(rows: LaneRows, source: NodeNumbers) -> None:
    """In place, so that a large tree is never in memory twice. The rows must keep their order."""
    for row in range(len(source)):
        if source[row] > row:
            copy_row(rows, source[row], rows, row)
    for row in range(len(source) - 1, ROOT, -1):
        if source[row] == _NEW:
            for block in range(0, rows.shape[1], LANES):
                store(rows, row, block, 0)
        elif source[row] < row:
            copy_row(rows, source[row], rows, row)


@kernel
def _measure(
    parent: NodeNumbers,
    first_child: NodeNumbers,
    child_count: NodeNumbers,
    size: NodeNumbers,
    mover: NodeNumbers,
    first_face: NodeNumbers,
) -> None:
    """A node is always numbered after its parent."""
    for node in range(len(parent) - 1, ROOT, -1):
        size[node] += 1
        size[parent[node]] += size[node]
        first_child[parent[node]] = node
        child_count[parent[node]] += 1
    size[ROOT] += 1
    for node in range(ROOT + 1, len(parent)):
        mover[node] = 1 - mover[parent[node]]
        first_face[node] = max(first_face[node], first_face[parent[node]])
