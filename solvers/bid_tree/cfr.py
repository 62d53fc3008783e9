"""One player's half of a CFR iteration on a bid tree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.aligned import LANES
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.lanes import Lanes, load, prefetch, spread, store, where
from bluffkit.runtime.portable import portable
from bluffkit.runtime.tickets import next_ticket
from bluffkit.solvers.bid_tree.rows import (
    Walk,
    add_row,
    children_of,
    clear_row,
    copy_row,
    opposing_blocks,
    own_blocks,
    showdown,
)
from bluffkit.solvers.bid_tree.split import NO_SLOT, Split
from bluffkit.solvers.bid_tree.tree import ROOT, Tree
from bluffkit.solvers.regret import Discount, Rule, discount_at, flushed, updated

TINY = 1e-18  # anything smaller counts as zero
_EXPLORE_EVERY = 5  # iterations
_AHEAD = 8  # rows are stored in the order of the walk, so one this far on is needed soon


class Update(NamedTuple):
    discount: Discount
    predictive: bool
    weight: float  # of this iteration in the average
    explore: bool  # whether to try own moves that no hand now makes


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
    visits = 0
    for iteration in range(first, last + 1):
        for player in range(2):
            turn = Walk(walk.deal, walk.tree, walk.stack, player)
            visits += update_from_root(turn, split, update_at(rule, iteration, unit))
    return visits


@kernel
def descend_trunk(walk: Walk, split: Split, update: Update) -> None:
    split.active[:] = False
    split.active[0] = True
    copy_row(walk.deal.prior, 1 - walk.player, split.rows, 0)
    for node in split.trunk:
        slot = split.slot[node]
        if not split.active[slot]:
            continue
        copy_row(split.rows, 2 * slot, walk.stack, 0)
        own_turn = split.mover[slot] == walk.player
        if not own_turn:
            _scale_reach(walk, node, 0, 1)
        for child in children_of(walk.tree, node):
            below = split.slot[child]
            if below == NO_SLOT:
                continue
            if own_turn:
                split.active[below] = _is_tried(walk, update, node, child)
            else:
                split.active[below] = _pass_reach(walk, node, child, 0, 1, 2)
            copy_row(walk.stack, 0 if own_turn else 2, split.rows, 2 * below)


@kernel
def update_branches(walk: Walk, split: Split, update: Update, tickets: NDArray[np.int64]) -> int:
    """Every thread calls this with the same tickets. Returns the nodes that it visited."""
    at, visits = borrow((walk, split, update)), 0
    ticket = next_ticket(tickets)
    while ticket < len(split.branches):
        node = as_index(split.branches[ticket])
        slot = split.slot[node]
        if split.active[slot]:
            copy_row(split.rows, 2 * slot, walk.stack, 0)
            own_turn = split.mover[slot] == walk.player
            visits += _visit(at, node, own_turn, as_index(0), as_index(1))
            copy_row(walk.stack, 1, split.rows, 2 * slot)
        ticket = next_ticket(tickets)
    return visits


@kernel
def update_from_root(walk: Walk, split: Split, update: Update) -> int:
    copy_row(walk.deal.prior, 1 - walk.player, walk.stack, 0)
    at = borrow((walk, split, update))
    return _visit(at, as_index(ROOT), walk.player == 0, as_index(0), as_index(1))


@routine
def _visit(
    at: Borrowed[tuple[Walk, Split, Update]], node: int, own_turn: bool, reach: int, out: int
) -> int:
    """Leave the node's values in the slot `out`; those above it are free to use."""
    walk, split, update = value_at(at)
    tree, visits = walk.tree, 1
    children = children_of(tree, node)
    if not own_turn:
        clear_row(walk, out)
        _scale_reach(walk, node, reach, out + 1)
    for child in children:
        if own_turn:
            if not _is_tried(walk, update, node, child):
                continue
            child_reach, child_out = reach, out + 1 + child - children.start
        else:
            child_reach, child_out = out + 2, out + 3
            if not _pass_reach(walk, node, child, reach, out + 1, child_reach):
                continue
            _add_to_average(walk, child, child_reach, update.weight)

        if len(children_of(tree, child)) == 0:
            showdown(walk, node, as_index(tree.move[child]), own_turn, child_reach, child_out)
        elif split.is_branch[child]:
            copy_row(split.rows, 2 * split.slot[child], walk.stack, child_out)
        else:
            visits += _visit(at, child, not own_turn, child_reach, child_out)
        visits += 1
        if not own_turn:
            add_row(walk, child_out, out)
    if own_turn:
        _mix_values(walk, node, out)
        for child in children:
            if _is_tried(walk, update, node, child):
                child_out = out + 1 + child - children.start
                update_regrets(walk, update, child, child_out, out)
    return visits


@step
def _is_tried(walk: Walk, update: Update, node: int, child: int) -> bool:
    is_default = child == walk.tree.first_child[node]
    return bool(update.explore or is_default or walk.tree.live[child])


@step
def _scale_reach(walk: Walk, node: int, reach: int, scale: int) -> None:
    """The opponent's reach for each unit of preference; negative for a hand with none."""
    tree, stack = walk.tree, walk.stack
    for block in opposing_blocks(walk):
        store(stack, scale, block, 0)
    for child in children_of(tree, node):
        if tree.live[child]:
            for block in opposing_blocks(walk):
                wanted = max(load(tree.preference, child, block), 0)
                store(stack, scale, block, load(stack, scale, block) + wanted)
    for block in opposing_blocks(walk):
        wanted = load(stack, scale, block)
        store(stack, scale, block, where(wanted > 0, load(stack, reach, block) / wanted, -1))


@step
def _pass_reach(walk: Walk, node: int, child: int, reach: int, scale: int, out: int) -> bool:
    """The opponent's reach after one of its moves. Returns whether there is any."""
    tree, stack = walk.tree, walk.stack
    is_default = child == tree.first_child[node]
    if not (is_default or tree.live[child]):
        return False
    reached = False
    for block in opposing_blocks(walk):
        prefetch(tree.preference, child + _AHEAD, block)
        factor = load(stack, scale, block)
        passed = factor * max(load(tree.preference, child, block), 0)
        if is_default:
            passed = where(factor < 0, load(stack, reach, block), passed)
        present = passed > TINY
        store(stack, out, block, where(present, passed, 0))
        reached |= present != 0
    return reached


@step
def _add_to_average(walk: Walk, node: int, reach: int, weight: float) -> None:
    average = walk.tree.average
    for block in opposing_blocks(walk):
        prefetch(average, node + _AHEAD, block)
        added = weight * load(walk.stack, reach, block)
        store(average, node, block, load(average, node, block) + added)


@step
def _mix_values(walk: Walk, node: int, out: int) -> None:
    """The node's values under the current strategy, from its children's in the slots above."""
    tree, stack = walk.tree, walk.stack
    children = children_of(tree, node)
    for block in own_blocks(walk):
        wanted = mixed = spread(0)
        for child in children:
            if tree.live[child]:
                share = max(load(tree.preference, child, block), 0)
                wanted += share
                mixed += share * load(stack, out + 1 + child - children.start, block)
        store(stack, out, block, where(wanted > 0, mixed / wanted, load(stack, out + 1, block)))


@step
def update_regrets(walk: Walk, update: Update, child: int, child_values: int, values: int) -> None:
    tree, stack = walk.tree, walk.stack
    live = False
    for block in own_blocks(walk):
        prefetch(tree.regret, child + _AHEAD, block)
        instant = load(stack, child_values, block) - load(stack, values, block)
        live |= (learn(tree, update, child, block, instant) > 0) != 0
    for block in range(walk.deal.free[walk.player], walk.deal.width[walk.player], LANES):
        live |= (load(tree.preference, child, block) > 0) != 0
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
