"""Share one walk between threads.

The trunk is the few nodes with large subtrees, and the subtrees that hang from it are branches.
A walk carries reaches down the trunk, has the threads walk the branches, and then walks the trunk
with their values. The split depends on the tree alone, so the thread count changes no result.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.aligned import LaneRows, zero_rows
from bluffkit.solvers.bid_tree.memory import GrowingTree

NO_SLOT = -1
_BRANCHES = 48  # a branch has at most one in this many of the nodes
_SMALLEST_SHARED_TREE = 600_000  # in numbers a kind of row; below it, waking a thread costs more


class Split(NamedTuple):
    trunk: NDArray[np.int32]  # parents before children
    branches: NDArray[np.int32]  # largest first
    slot: NDArray[np.int32]  # [node] for the trunk and the branches' roots
    is_branch: NDArray[np.bool_]  # [node]
    mover: NDArray[np.int32]  # [slot] the player to move
    blocks: NDArray[np.int64]  # [slot, own or opposing] those with which this walk gets there
    rows: LaneRows  # [2 * slot + (0 or 1), hand] what goes down, and then what comes up


def split_tree(growing: GrowingTree, always: bool = False) -> Split:
    parent, width = growing.parent, growing.tree.regret.shape[1]
    trunk = branches = np.zeros(0, np.int32)
    if always or len(parent) * width >= _SMALLEST_SHARED_TREE:
        size = growing.subtree_size
        in_trunk = size > max(len(parent) // _BRANCHES, 1)
        trunk = np.flatnonzero(in_trunk).astype(np.int32)
        branches = np.flatnonzero(in_trunk[parent] & ~in_trunk & (size > 1)).astype(np.int32)
        branches = branches[np.argsort(-size[branches], kind="stable")]
    nodes = np.concatenate([trunk, branches])
    slot = np.full(len(parent), NO_SLOT, np.int32)
    slot[nodes] = np.arange(len(nodes))
    is_branch = np.zeros(len(parent), np.bool_)
    is_branch[branches] = True
    return Split(
        trunk,
        branches,
        slot,
        is_branch,
        growing.mover[nodes],
        np.zeros((len(nodes), 2), np.int64),
        zero_rows(2 * len(nodes), width),
    )
