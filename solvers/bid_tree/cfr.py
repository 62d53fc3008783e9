"""One player's half of a CFR iteration on a bid tree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.blocks import Blocks, blocks_in, count_of
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.lanes import Lanes, load, prefetch, store, where
from bluffkit.runtime.portable import portable
from bluffkit.runtime.tickets import next_ticket
from bluffkit.solvers.bid_tree.rows import (
    Walk,
    block_if,
    blocks_at_root,
    children_of,
    copy_row,
    showdown,
    worth_of_hands,
)
from bluffkit.solvers.bid_tree.split import NO_SLOT, Split
from bluffkit.solvers.bid_tree.tree import ROOT, Tree
from bluffkit.solvers.regret import Discount, Rule, discount_at, flushed, updated

TINY = 1e-18  # anything smaller counts as zero
_EXPLORE_EVERY = 5  # iterations


class Update(NamedTuple):
    discount: Discount
    predictive: bool
    weight: float  # of this iteration in the average
    explore: bool  # whether to try own moves in the blocks where no hand now makes them


@portable
def update_at(rule: Rule, iteration: int, unit: int) -> Update:
    """`unit` is the iteration whose weight is 1."""
    weight = (iteration / unit) ** rule.average_exponent
    return Update(
        discount_at(rule, iteration), rule.predictive, weight, iteration % _EXPLORE_EVERY == 1
    )


@kernel
def update_alone(walk: Walk, split: Split, rule: Rule, unit: int, first: int, last: int) -> int:
    """Whole iterations on a tree with no trunk, where a return to Python would cost the most."""
    updates = 0
    for iteration in range(first, last + 1):
        for player in range(2):
            turn = Walk(walk.deal, walk.tree, walk.stack, player)
            updates += update_from_root(turn, split, update_at(rule, iteration, unit))
    return updates


@kernel
def descend_trunk(walk: Walk, split: Split, update: Update) -> None:
    split.blocks[:] = 0
    split.blocks[0, 0], split.blocks[0, 1] = blocks_at_root(walk)
    copy_row(walk.deal.prior, 1 - walk.player, split.rows, 0)
    for node in split.trunk:
        slot = split.slot[node]
        own, reached = split.blocks[slot, 0], split.blocks[slot, 1]
        if not own:
            continue
        copy_row(split.rows, 2 * slot, walk.stack, 0)
        own_turn = split.mover[slot] == walk.player
        if not own_turn:
            _scale_reach(walk, node, 0, reached, 1)
        for child in children_of(walk.tree, node):
            below = split.slot[child]
            if below == NO_SLOT:
                continue
            if own_turn:
                tried, passed = _tried(walk, update, node, child, own), reached
            else:
                tried, passed = own, _pass_reach(walk, node, child, 0, reached, 1, 0.0)
            split.blocks[below, 0], split.blocks[below, 1] = tried * (passed != 0), passed
            copy_row(walk.stack, 0 if own_turn else 2, split.rows, 2 * below)


@kernel
def update_branches(walk: Walk, split: Split, update: Update, tickets: NDArray[np.int64]) -> int:
    """Every thread calls this with the same tickets. Returns the blocks that it updated."""
    at, updates = borrow((walk, split, update)), 0
    ticket = next_ticket(tickets)
    while ticket < len(split.branches):
        node = as_index(split.branches[ticket])
        slot = split.slot[node]
        own, reached = split.blocks[slot, 0], split.blocks[slot, 1]
        if own:
            copy_row(split.rows, 2 * slot, walk.stack, 0)
            own_turn = split.mover[slot] == walk.player
            updates += _visit(at, node, own_turn, own, as_index(0), reached, as_index(1))
            copy_row(walk.stack, 1, split.rows, 2 * slot)
        ticket = next_ticket(tickets)
    return updates


@kernel
def update_from_root(walk: Walk, split: Split, update: Update) -> int:
    copy_row(walk.deal.prior, 1 - walk.player, walk.stack, 0)
    at, (own, reached) = borrow((walk, split, update)), blocks_at_root(walk)
    return _visit(at, as_index(ROOT), walk.player == 0, own, as_index(0), reached, as_index(1))


@routine
def _visit(
    at: Borrowed[tuple[Walk, Split, Update]],
    node: int,
    own_turn: bool,
    own: Blocks,
    reach: int,
    reached: Blocks,
    out: int,
) -> int:
    """Leave the values of the blocks `own` in the slot `out`; those above it are free to use."""
    walk, split, update = value_at(at)
    tree, stack, updates = walk.tree, walk.stack, 0
    children = children_of(tree, node)
    if len(split.trunk):  # a smaller tree stays in the caches
        _fetch_replies(walk, update, node, own_turn, own, reached)
    for block in blocks_in(own):
        store(stack, out, block, 0)
        store(stack, out + 1, block, 0)
    if not own_turn:
        _scale_reach(walk, node, reach, reached, out + 1)
    for child in children:
        if own_turn:
            tried, passed = _tried(walk, update, node, child, own), reached
            child_reach, child_out = reach, out + 2 + child - children.start
        else:
            tried, child_reach, child_out = own, out + 2, out + 3
            passed = _pass_reach(walk, node, child, reach, reached, out + 1, update.weight)
            updates += count_of(passed)
        if not (tried and passed):
            continue

        if len(children_of(tree, child)) == 0:
            move = as_index(tree.move[child])
            by_count, face = showdown(walk, node, move, own_turn, child_reach, passed)
            for block in blocks_in(tried):
                value = worth_of_hands(walk, by_count, face, block)
                _gather(walk, child, own_turn, block, value, child_out, out)
            continue
        if split.is_branch[child]:
            copy_row(split.rows, 2 * split.slot[child], stack, child_out)
        else:
            updates += _visit(at, child, not own_turn, tried, child_reach, passed, child_out)
        for block in blocks_in(tried):
            _gather(walk, child, own_turn, block, load(stack, child_out, block), child_out, out)
    if own_turn:
        for block in blocks_in(own):
            wanted, mixed = load(stack, out + 1, block), load(stack, out, block)
            store(stack, out, block, where(wanted > 0, mixed / wanted, load(stack, out + 2, block)))
        for child in children:
            tried = _tried(walk, update, node, child, own)
            update_regrets(walk, update, child, tried, out + 2 + child - children.start, out)
            updates += count_of(tried)
    return updates


@step
def _fetch_replies(
    walk: Walk, update: Update, node: int, own_turn: bool, own: Blocks, reached: Blocks
) -> None:
    """Ask for the rows of the next level, since waiting for memory would be half of the time."""
    tree = walk.tree
    for child in children_of(tree, node):
        if own_turn and _tried(walk, update, node, child, own):
            for reply in children_of(tree, child):
                for block in blocks_in(_making(tree, child, reply, reached)):
                    prefetch(tree.preference, reply, block)
                    prefetch(tree.average, reply, block)
        elif not own_turn and reached & tree.live[child]:
            for reply in children_of(tree, child):
                for block in blocks_in(_tried(walk, update, child, reply, own)):
                    prefetch(tree.preference, reply, block)


@step
def _gather(
    walk: Walk, child: int, own_turn: bool, block: int, value: Lanes, kept: int, out: int
) -> None:
    """Add a child's value to its parent's. One's own moves count by preference, summed beside."""
    stack = walk.stack
    if own_turn:
        share = max(load(walk.tree.preference, child, block), 0)
        store(stack, kept, block, value)
        store(stack, out + 1, block, load(stack, out + 1, block) + share)
        value *= share
    store(stack, out, block, load(stack, out, block) + value)


@step
def _tried(walk: Walk, update: Update, node: int, child: int, own: Blocks) -> Blocks:
    return own if update.explore else _making(walk.tree, node, child, own)


@step
def _making(tree: Tree, node: int, child: int, blocks: Blocks) -> Blocks:
    """Those in which a hand may now make this move."""
    return blocks if child == tree.first_child[node] else blocks & int(tree.live[child])


@step
def _scale_reach(walk: Walk, node: int, reach: int, reached: Blocks, scale: int) -> None:
    """The opponent's reach for each unit of preference; negative for a hand with none."""
    tree, stack = walk.tree, walk.stack
    for block in blocks_in(reached):
        store(stack, scale, block, 0)
    for child in children_of(tree, node):
        for block in blocks_in(reached & tree.live[child]):
            wanted = max(load(tree.preference, child, block), 0)
            store(stack, scale, block, load(stack, scale, block) + wanted)
    for block in blocks_in(reached):
        wanted = load(stack, scale, block)
        store(stack, scale, block, where(wanted > 0, load(stack, reach, block) / wanted, -1))


@step
def _pass_reach(
    walk: Walk, node: int, child: int, reach: int, reached: Blocks, scale: int, weight: float
) -> Blocks:
    """Put the opponent's reach after a move in the slot after `scale`, and in the average."""
    tree, stack, reaching = walk.tree, walk.stack, 0
    is_default = child == tree.first_child[node]
    for block in blocks_in(_making(tree, node, child, reached)):
        factor = load(stack, scale, block)
        passed = factor * max(load(tree.preference, child, block), 0)
        if is_default:
            passed = where(factor < 0, load(stack, reach, block), passed)
        passed = where(passed > TINY, passed, 0)
        store(stack, scale + 1, block, passed)
        store(tree.average, child, block, load(tree.average, child, block) + weight * passed)
        reaching |= block_if(passed > 0, block)
    return reaching


@step
def update_regrets(
    walk: Walk, update: Update, child: int, tried: Blocks, child_values: int, values: int
) -> None:
    tree, stack = walk.tree, walk.stack
    live = tree.live[child] & ~tried
    for block in blocks_in(tried):
        instant = load(stack, child_values, block) - load(stack, values, block)
        live |= block_if(learn(tree, update, child, block, instant) > 0, block)
    tree.live[child] = live


@step
def learn(tree: Tree, update: Update, node: int, block: int, instant: Lanes) -> Lanes:
    """These hands did better by `instant` with this move. Returns their preference for it."""
    regret = updated(load(tree.regret, node, block), instant, update.discount)
    preference = regret = flushed(regret, TINY)
    store(tree.regret, node, block, regret)
    if update.predictive:
        preference = where(regret + instant > TINY, regret + instant, 0)
        store(tree.preference, node, block, preference)
    return preference
