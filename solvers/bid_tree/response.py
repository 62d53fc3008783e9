"""Best responses to a bid tree's average strategy, and the moves that the tree lacks.

Each node has two values: the best in the whole game, where a raise outside the tree is
challenged, and the best inside the tree. Their difference is what growing could win back.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules import dice
from bluffkit.runtime.aligned import LaneRows
from bluffkit.runtime.blocks import Blocks, blocks_in
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.lanes import Lanes, load, spread, store, total, where
from bluffkit.runtime.tickets import next_ticket
from bluffkit.solvers.bid_tree.average import pass_average, scale_average
from bluffkit.solvers.bid_tree.rows import (
    Walk,
    add_row,
    bid_shown,
    block_if,
    blocks_at_root,
    children_of,
    clear_row,
    copy_row,
    face_shown,
    first_blocks,
    own_blocks,
    showdown,
    tail_masses,
    worth_by_count,
    worth_of_hands,
)
from bluffkit.solvers.bid_tree.split import NO_SLOT, Split
from bluffkit.solvers.bid_tree.tree import FACES, ROOT

_DETOUR = 0.35  # what is left of a stake after a move that the hand does not now make
_ENOUGH = 0.55  # the share of its gain that a hand insists on, when it votes for a harder raise


class Response(NamedTuple):
    cutoff: float
    votes: LaneRows  # [node, move] with no rows, if none are to be cast
    worth: NDArray[np.float32]  # [node] what its mover would gain if it were cut off


def new_response(walk: Walk, cutoff: float, voting: bool) -> Response:
    nodes = len(walk.tree.move) * voting
    votes = np.zeros((nodes, dice.move_count(walk.deal.ladder)), np.float32)
    return Response(cutoff, votes, np.zeros(nodes, np.float32))


@kernel
def descend_trunk(walk: Walk, split: Split, response: Response) -> None:
    split.blocks[:] = 0
    split.blocks[0, 1] = blocks_at_root(walk)[1]
    copy_row(walk.deal.prior, 1 - walk.player, split.rows, 0)
    copy_row(walk.deal.prior, walk.player, split.rows, 1)
    for node in split.trunk:
        slot = split.slot[node]
        reached = split.blocks[slot, 1]
        if not reached:
            continue
        _copy_pair(split.rows, 2 * slot, walk.stack, 0)
        own_turn = split.mover[slot] == walk.player
        if not own_turn:
            scale_average(walk, node, response.cutoff, 0, reached, 2)
        for child in children_of(walk.tree, node):
            below = split.slot[child]
            if below == NO_SLOT:
                continue
            _copy_pair(walk.stack, 0, walk.stack, 4)
            if own_turn:
                split.blocks[below, 1] = reached
                _pass_stake(walk, child, 1, 5)
            else:
                split.blocks[below, 1] = pass_average(walk, node, child, 0, reached, 2, 4)
            _copy_pair(walk.stack, 4, split.rows, 2 * below)


@kernel
def respond_in_branches(
    walk: Walk, split: Split, response: Response, tickets: NDArray[np.int64]
) -> int:
    at, ticket = borrow((walk, split, response)), next_ticket(tickets)
    while ticket < len(split.branches):
        node = as_index(split.branches[ticket])
        slot = split.slot[node]
        reached = split.blocks[slot, 1]
        if reached:
            _copy_pair(split.rows, 2 * slot, walk.stack, 0)
            own_turn = split.mover[slot] == walk.player
            _visit(at, node, own_turn, as_index(0), reached, as_index(1), as_index(2))
            _copy_pair(walk.stack, 2, split.rows, 2 * slot)
        ticket = next_ticket(tickets)
    return 0


@kernel
def respond_from_root(walk: Walk, split: Split, response: Response) -> tuple[float, float]:
    """The walker's chance to win the round: in the whole game, and inside the tree."""
    copy_row(walk.deal.prior, 1 - walk.player, walk.stack, 0)
    copy_row(walk.deal.prior, walk.player, walk.stack, 1)
    at, own_turn = borrow((walk, split, response)), walk.player == 0
    _visit(
        at, as_index(ROOT), own_turn, as_index(0), blocks_at_root(walk)[1], as_index(1), as_index(2)
    )
    whole = inside = 0.0
    for hand in range(walk.deal.free[walk.player]):
        chance = np.float64(walk.deal.prior[walk.player, hand])
        whole += chance * walk.stack[2, hand]
        inside += chance * walk.stack[3, hand]
    return whole, inside


@routine
def _visit(
    at: Borrowed[tuple[Walk, Split, Response]],
    node: int,
    own_turn: bool,
    reach: int,
    reached: Blocks,
    stake: int,
    out: int,
) -> int:
    """Leave the node's two values in the slot `out` and the next.

    A hand's stake is its prior, cut for each earlier move that it does not now make.
    """
    walk, split, response = value_at(at)
    tree = walk.tree
    children = children_of(tree, node)
    if len(children) == 0:
        _show_down(walk, node, dice.challenge(walk.deal.ladder), own_turn, reach, reached, out)
    elif not own_turn:
        clear_row(walk, out)
        clear_row(walk, out + 1)
        scale_average(walk, node, response.cutoff, reach, reached, out + 2)
    for child in children:
        if own_turn:
            child_out = out + 3 + 2 * (child - children.start)
            child_reach, passed, child_stake = reach, reached, out + 2
            if len(children_of(tree, child)):
                _pass_stake(walk, child, stake, child_stake)
        else:
            child_reach, child_stake, child_out = out + 4, stake, out + 5
            passed = pass_average(walk, node, child, reach, reached, out + 2, child_reach)
            if not passed:
                continue

        if not dice.is_bid(walk.deal.ladder, tree.move[child]):
            move = as_index(tree.move[child])
            _show_down(walk, node, move, own_turn, child_reach, passed, child_out)
        elif split.is_branch[child]:
            _copy_pair(split.rows, 2 * split.slot[child], walk.stack, child_out)
        else:
            _visit(at, child, not own_turn, child_reach, passed, child_stake, child_out)
        if not own_turn:
            add_row(walk, child_out, out)
            add_row(walk, child_out + 1, out + 1)
    if own_turn:
        _choose(at, node, reach, reached, stake, out)
    return 0


@step
def _show_down(
    walk: Walk, node: int, move: int, own_turn: bool, reach: int, reached: Blocks, out: int
) -> None:
    by_count, face = showdown(walk, node, move, own_turn, reach, reached)
    for block in own_blocks(walk):
        value = worth_of_hands(walk, by_count, face, block)
        store(walk.stack, out, block, value)
        store(walk.stack, out + 1, block, value)


@step
def _copy_pair(source: LaneRows, row: int, target: LaneRows, slot: int) -> None:
    copy_row(source, row, target, slot)
    copy_row(source, row + 1, target, slot + 1)


@step
def _pass_stake(walk: Walk, child: int, stake: int, out: int) -> None:
    for block in own_blocks(walk):
        cut = where(load(walk.tree.preference, child, block) > 0, 1, _DETOUR)
        store(walk.stack, out, block, cut * load(walk.stack, stake, block))


@routine
def _choose(
    at: Borrowed[tuple[Walk, Split, Response]],
    node: int,
    reach: int,
    reached: Blocks,
    stake: int,
    out: int,
) -> None:
    """Take each hand's best among the children, whose values lie from `out + 3` on, and the
    missing raises.
    """
    walk, _, response = value_at(at)
    tree, stack, ladder = walk.tree, walk.stack, walk.deal.ladder
    children = children_of(tree, node)
    present = walk.deal.barred[walk.player]
    for child in children:
        present |= 1 << tree.move[child]
        values = out + 3 + 2 * (child - children.start)
        for kind in range(2):
            for block in own_blocks(walk):
                value = load(stack, values + kind, block)
                if child > children.start:
                    value = max(value, load(stack, out + kind, block))
                store(stack, out + kind, block, value)

    best_missing = out + 2
    clear_row(walk, best_missing)
    if tree.move[node] == dice.NO_BID or not present >> dice.challenge(ladder) & 1:
        present |= (len(children) > 0) << dice.exact(ladder)  # at a root or a pass, nobody calls
    for option in range(1, ladder.sides + ladder.calls):
        move = _least_missing(ladder, as_index(tree.move[node]), present, option)
        if move >= 0:
            by_count, face = showdown(walk, node, move, True, reach, _of_free(walk, reached))
            for block in own_blocks(walk):
                value = worth_of_hands(walk, by_count, face, block)
                store(stack, best_missing, block, max(value, load(stack, best_missing, block)))
    # A known opponent need not challenge, so a missing raise is taken to change nothing against it.
    free = _free_share(walk, reach, reached)
    for block in own_blocks(walk):
        missing = load(stack, best_missing, block) + (1 - free) * load(stack, out + 1, block)
        store(stack, out, block, max(load(stack, out, block), missing))
    if tree.lock[node]:
        _obey(walk, node, out)

    if len(response.votes):
        _vote(walk, response, node, present, reach, reached, stake, out + 1, best_missing)


@routine
def _obey(walk: Walk, node: int, out: int) -> None:
    """A hand whose row is fixed gets that row's value, and nothing from a missing raise."""
    tree, stack, children = walk.tree, walk.stack, children_of(walk.tree, node)
    for block in own_blocks(walk):
        is_fixed = load(tree.locks, 2 * tree.lock[node], block) > 0
        for kind in range(2):
            mixed = spread(0) if len(children) else load(stack, out + 1, block)
            for child in children:
                value = load(stack, out + 3 + 2 * (child - children.start) + kind, block)
                mixed += value * load(tree.locks, 2 * tree.lock[child] + 1, block)
            store(stack, out + kind, block, where(is_fixed, mixed, load(stack, out + kind, block)))
        store(stack, out + 2, block, where(is_fixed, 0, load(stack, out + 2, block)))


@step
def _of_free(walk: Walk, reached: Blocks) -> Blocks:
    """Less a known player's."""
    return reached & first_blocks(walk.deal.free[1 - walk.player])


@step
def _free_share(walk: Walk, reach: int, reached: Blocks) -> float:
    """How much of the opponent's reach is not a known player's."""
    if reached == _of_free(walk, reached):
        return 1.0
    whole = share = spread(0)
    for block in blocks_in(reached):
        whole += load(walk.stack, reach, block)
        if block < walk.deal.free[1 - walk.player]:
            share = whole
    return float(total(share) / max(total(whole), 1e-30))


@step
def _least_missing(ladder: dice.Ladder, bid: int, present: int, option: int) -> int:
    """Of the raises on a face, or after the faces, of the exact call. -1 if none is missing.

    A higher quantity of the same face is challenged just the same, and holds less often.
    """
    if option > ladder.sides:
        return -1 if present >> dice.exact(ladder) & 1 else dice.exact(ladder)
    for quantity in range(dice.least_quantity(ladder, bid, option), ladder.dice + 1):
        if not present >> dice.bid_of(ladder, quantity, option) & 1:
            return dice.bid_of(ladder, quantity, option)
    return -1


@step
def _worth_of_move(walk: Walk, node: int, move: int, tails: int) -> Lanes:
    """By count. The tails of each face are in the slot `tails` plus that face."""
    at = walk.stack[tails + walk.deal.face[bid_shown(walk, node, move)]]
    return worth_by_count(walk, node, move, True, (at[0], at[1], at[2], at[3], at[4], at[5]))


@step
def _vote(
    walk: Walk,
    response: Response,
    node: int,
    present: int,
    reach: int,
    reached: Blocks,
    stake: int,
    inside: int,
    best_missing: int,
) -> None:
    """Each hand casts what it would gain for the hardest missing move that earns enough of it."""
    stack, ladder, standing = walk.stack, walk.deal.ladder, walk.tree.move[node]
    children = children_of(walk.tree, node)
    free = _free_share(walk, reach, reached)
    tails = best_missing  # plus the face
    for face in range(1, ladder.sides + 1):
        row = walk.tree.first_face[node] + face
        for count, mass in enumerate(tail_masses(walk, reach, _of_free(walk, reached), row)):
            stack[tails + face, count] = mass
    for child in range(children.start + 1, children.stop):
        move, loss = as_index(walk.tree.move[child]), spread(0)
        by_count, face = _worth_of_move(walk, node, move, tails), face_shown(walk, node, move)
        for block in own_blocks(walk):
            value = worth_of_hands(walk, by_count, face, block)
            loss += load(stack, stake, block) * max(value - free * load(stack, inside, block), 0)
        response.worth[child] = total(loss)
    wanted, gains, undecided = tails + FACES, tails + FACES + 1, 0  # a bit for each block
    for block in own_blocks(walk):
        base = free * load(stack, inside, block)
        gain = load(stack, best_missing, block) - base
        store(stack, wanted, block, where(gain > 1e-6 * base, base + _ENOUGH * gain, np.inf))
        store(stack, gains, block, gain * load(stack, stake, block))
        undecided |= block_if(gain > 1e-6 * base, block)
    for hardest in walk.deal.hardness:
        if not undecided:
            break
        move = as_index(hardest)
        if present >> move & 1 or not dice.is_legal(ladder, standing, move):
            continue
        by_count, face = _worth_of_move(walk, node, move, tails), face_shown(walk, node, move)
        for block in blocks_in(undecided):
            voters = worth_of_hands(walk, by_count, face, block) >= load(stack, wanted, block)
            if voters:
                response.votes[node, move] += total(where(voters, load(stack, gains, block), 0))
                store(stack, wanted, block, where(voters, np.inf, load(stack, wanted, block)))
                undecided ^= block_if((load(stack, wanted, block) < np.inf) == 0, block)
