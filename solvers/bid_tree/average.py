"""The average strategy of a bid tree, without the moves that are too rare to keep.

Best responses and tables both read it through these steps, so they see the same strategy.
"""

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.aligned import LANES
from bluffkit.runtime.blocks import Blocks, blocks_in
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.lanes import load, spread, store, where
from bluffkit.solvers.bid_tree.rows import Walk, block_if, children_of
from bluffkit.solvers.bid_tree.tree import ROOT


@step
def scale_average(
    walk: Walk, node: int, cutoff: float, reach: int, reached: Blocks, scale: int
) -> None:
    """Fill the slot `scale` with the opponent's reach for each unit of average, and the next
    with the least average that is kept: that of a line which the hand plays `cutoff` of the time.
    """
    tree, stack = walk.tree, walk.stack
    for block in blocks_in(reached):
        mass = load(stack, reach, block)
        whole = kept = floor = largest = spread(0)
        for child in children_of(tree, node):
            average = load(tree.average, child, block)
            whole += average
            largest = max(largest, average)
        rare = whole * cutoff * load(walk.deal.prior, 1 - walk.player, block) / mass
        if block < walk.deal.free[1 - walk.player]:  # a known player is taken as it is
            floor = min(rare, largest)
        if tree.lock[node]:  # and so is a fixed row
            floor = where(load(tree.locks, 2 * tree.lock[node], block) > 0, 0, floor)
        for child in children_of(tree, node):
            average = load(tree.average, child, block)
            kept += where(average >= floor, average, 0)
        store(stack, scale, block, where(kept > 0, mass / kept, -1))
        store(stack, scale + 1, block, floor)


@step
def pass_average(
    walk: Walk, node: int, child: int, reach: int, reached: Blocks, scale: int, out: int
) -> Blocks:
    """The opponent's reach after one of its moves."""
    tree, stack, reaching = walk.tree, walk.stack, 0
    is_default = child == tree.first_child[node]
    for block in blocks_in(reached):
        factor, average = load(stack, scale, block), load(tree.average, child, block)
        chosen = where(average >= load(stack, scale + 1, block), factor * average, 0)
        passed = where(factor < 0, load(stack, reach, block) if is_default else spread(0), chosen)
        store(stack, out, block, passed)
        reaching |= block_if(passed > 0, block)
    return reaching


@kernel
def keep_used(
    walk: Walk, mover: NDArray[np.int32], unused: NDArray[np.bool_], least: float
) -> None:
    """Unmark the root, default moves, and moves whose average is above `least` times a prior."""
    tree = walk.tree
    unused[ROOT] = False
    for node in range(len(unused)):
        for child in children_of(tree, node):
            unused[child] &= child != tree.first_child[node]
            for block in range(0, walk.deal.width[mover[node]] * unused[child], LANES):
                if load(tree.average, child, block) > least * load(
                    walk.deal.prior, mover[node], block
                ):
                    unused[child] = False
                    break
