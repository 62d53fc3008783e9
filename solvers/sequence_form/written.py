"""Walk a game that is written out as arrays in a kernel, in the order of any other walk."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.games.tree import GameTree
from bluffkit.rules.referee import TERMINAL
from bluffkit.runtime.jit import kernel

Whole = NDArray[np.int64]


class Walked(NamedTuple):
    order: Whole  # [step] its node
    sequences: NDArray[np.uint32]  # [node, player] the last on the way there
    chance: NDArray[np.float64]  # [node] of chance's moves on that way
    first_node: Whole  # [infoset] at which it was met first
    first_sequence: Whole  # [infoset]
    used: Whole  # [player] sequences


def walk_tree(tree: GameTree) -> Walked | None:
    """None if something is amiss, which the walk through OpenSpiel's states then puts in words."""
    mover, nodes = np.asarray(tree.mover), len(tree.mover)
    names = np.where(mover >= 0, mover * len(tree.keys) + tree.entry, -1)
    distinct, infoset = np.unique(names, return_inverse=True)
    if (np.sort(tree.child) != np.arange(1, len(tree.child) + 1)).any() or len(
        tree.child
    ) != nodes - 1:
        return None
    found = Walked(
        np.zeros(nodes, np.int64),
        np.zeros((nodes, tree.players), np.uint32),
        np.ones(nodes),
        np.full(len(distinct), -1),
        np.zeros(len(distinct), np.int64),
        np.ones(tree.players, np.int64),
    )
    edges = (np.asarray(each) for each in (tree.first_edge, tree.action, tree.chance, tree.child))
    return found if _walk(found, mover, infoset, np.zeros(nodes, np.int64), *edges) else None


@kernel
def _walk(
    found: Walked,
    mover: Whole,
    infoset: Whole,
    waiting: Whole,
    first_edge: Whole,
    action: Whole,
    chance: NDArray[np.float64],
    child: Whole,
) -> bool:
    top = 1
    for step in range(len(mover)):
        top -= 1
        found.order[step] = node = waiting[top]
        player, start, own = mover[node], first_edge[node], infoset[node]
        count, like = first_edge[node + 1] - start, node
        if player >= 0 and found.first_node[own] < 0:
            found.first_node[own], found.first_sequence[own] = node, found.used[player]
            found.used[player] += count
        elif player >= 0:
            like = found.first_node[own]
            is_alike = found.sequences[like, player] == found.sequences[node, player]
            if not is_alike or first_edge[like + 1] - first_edge[like] != count:
                return False
        for place in range(0 if player == TERMINAL else count):
            waiting[top] = below = child[start + place]
            top += 1
            for seat in range(len(found.used)):
                found.sequences[below, seat] = found.sequences[node, seat]
            found.chance[below] = found.chance[node] * (1 if player >= 0 else chance[start + place])
            if player >= 0:
                found.sequences[below, player] = found.first_sequence[own] + place
            if action[start + place] != action[first_edge[like] + place]:
                return False
    return True
