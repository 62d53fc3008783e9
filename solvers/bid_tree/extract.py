"""Write one player's average strategy out of a bid tree, as a table's trie."""

from bluffkit.policies.dice.trie import BidTrie
from bluffkit.policies.rows import FULL_WEIGHT
from bluffkit.rules import dice
from bluffkit.runtime.aligned import LANES
from bluffkit.runtime.blocks import Blocks, blocks_in
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.lanes import load, spread
from bluffkit.solvers.bid_tree.average import pass_average, scale_average
from bluffkit.solvers.bid_tree.rows import Walk, block_if, blocks_at_root, children_of, copy_row
from bluffkit.solvers.bid_tree.tree import ROOT
from bluffkit.solvers.trie_draft import Draft, add_entry, add_node, draft_trie


def extract_trie(walk: Walk, cutoff: float) -> BidTrie:
    """The strategy of the walker's opponent, whose reach is the one that a walk carries."""
    nodes = len(walk.tree.move)
    return draft_trie(lambda draft: _draft_from_root(walk, draft, cutoff), nodes, 64 * nodes)


@kernel
def _draft_from_root(walk: Walk, draft: Draft, cutoff: float) -> None:
    root = as_index(ROOT)
    copy_row(walk.deal.prior, 1 - walk.player, walk.stack, 0)
    _draft(walk, draft, cutoff, root, root, walk.player == 0, as_index(0), blocks_at_root(walk)[1])


@routine
def _draft(
    walk: Walk,
    draft: Draft,
    cutoff: float,
    node: int,
    drafted: int,
    own_turn: bool,
    reach: int,
    reached: Blocks,
) -> int:
    tree, children = walk.tree, children_of(walk.tree, node)
    if not own_turn and len(children):
        scale_average(walk, node, cutoff, reach, reached, reach + 1)
        for index, child in enumerate(children):
            pass_average(walk, node, child, reach, reached, reach + 1, reach + 3 + index)
        _draft_rows(walk, draft, node, drafted, reach + 3, reached)
    # From the last child back, so that each is free to use the slots above its own.
    for index in range(len(children) - 1, -1, -1):
        child = as_index(children.start + index)
        child_reach = reach if own_turn else reach + 3 + index
        passed = 0
        for block in blocks_in(reached):
            passed |= block_if(load(walk.stack, child_reach, block) > 0, block)
        if passed and dice.is_bid(walk.deal.ladder, tree.move[child]):
            below = add_node(draft, drafted, tree.move[child])
            _draft(walk, draft, cutoff, child, below, not own_turn, child_reach, passed)
    return 0


@step
def _draft_rows(
    walk: Walk, draft: Draft, node: int, drafted: int, first_reach: int, reached: Blocks
) -> None:
    """Round the running total of a row, rather than each weight, so that none can overflow."""
    stack, children = walk.stack, children_of(walk.tree, node)
    first_raise = int(walk.tree.move[children.start] == dice.challenge(walk.deal.ladder))
    for block in blocks_in(reached):
        raised = spread(0)
        for index in range(first_raise, len(children)):
            raised += load(stack, first_reach + index, block)
        raisers = raised > 0
        for hand in range(block, block + LANES if raisers else block):
            if not raisers >> (hand - block) & 1:
                continue
            whole, passed, given = 0.0, 0.0, 0
            for index in range(len(children)):
                whole += stack[first_reach + index, hand]
            for index in range(len(children) - 1, first_raise - 1, -1):
                if stack[first_reach + index, hand] > 0:
                    passed += stack[first_reach + index, hand]
                    weight = int(passed / whole * FULL_WEIGHT + 0.5) - given
                    if weight:
                        add_entry(
                            draft, drafted, hand, walk.tree.move[children.start + index], weight
                        )
                    given += weight
