"""Build a table's trie from a kernel that meets the nodes depth first."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.dice.trie import BidTrie
from bluffkit.policies.rows import starts_of
from bluffkit.runtime.jit import step

_NODES, _ENTRIES = range(2)


class Draft(NamedTuple):
    """What does not fit is only counted."""

    used: NDArray[np.int64]
    parent: NDArray[np.int32]  # [node]
    depth: NDArray[np.uint8]  # [node]
    node_bid: NDArray[np.uint8]  # [node]
    entry_node: NDArray[np.int32]  # [entry]
    entry_hand: NDArray[np.uint8]  # [entry]
    entry_bid: NDArray[np.uint8]  # [entry]
    entry_weight: NDArray[np.uint16]  # [entry]


def draft_trie(fill: Callable[[Draft], object], nodes: int, entries: int) -> BidTrie:
    """The root is node 0 already. If the sizes were too small, `fill` is called again."""
    draft = Draft(
        np.array([1, 0]),
        np.zeros(nodes, np.int32),
        np.zeros(nodes, np.uint8),
        np.zeros(nodes, np.uint8),
        np.zeros(entries, np.int32),
        np.zeros(entries, np.uint8),
        np.zeros(entries, np.uint8),
        np.zeros(entries, np.uint16),
    )
    fill(draft)
    fits = draft.used[_NODES] <= nodes and draft.used[_ENTRIES] <= entries
    nodes, entries = map(int, draft.used)
    if not fits:
        return draft_trie(fill, nodes, entries)

    breadth_first = np.argsort(draft.depth[:nodes], kind="stable")
    renamed = np.empty(nodes, np.int64)
    renamed[breadth_first] = np.arange(nodes)
    owner = draft.entry_node[:entries]
    by_node = np.argsort(draft.depth[owner], kind="stable")
    return BidTrie(
        draft.node_bid[breadth_first],
        1 + starts_of(renamed[draft.parent[1:nodes]], nodes),
        starts_of(renamed[owner], nodes),
        draft.entry_hand[by_node],
        draft.entry_bid[by_node],
        draft.entry_weight[by_node],
    )


@step
def add_node(draft: Draft, parent: int, bid: int) -> int:
    node = int(draft.used[_NODES])
    draft.used[_NODES] += 1
    if node < len(draft.parent):
        draft.parent[node], draft.node_bid[node] = parent, bid
        draft.depth[node] = draft.depth[parent] + 1
    return node


@step
def add_entry(draft: Draft, node: int, hand: int, bid: int, weight: int) -> None:
    """A node's entries must come before its children, in order of hand and then of bid."""
    entry = draft.used[_ENTRIES]
    draft.used[_ENTRIES] += 1
    if entry < len(draft.entry_node):
        draft.entry_node[entry], draft.entry_hand[entry] = node, hand
        draft.entry_bid[entry], draft.entry_weight[entry] = bid, weight
