"""The steps that every walk of a bid tree shares.

A walk is for one player. It passes the opponent's reach down and values up, both as rows of a
stack. A value is a payoff from 0 to 1 times the opponent's reach, so at the root it is a payoff.
Few hands make a given line of bids, so a reach comes with the blocks in which it is not 0. The rest
of its slot is neither written nor read.
"""

from typing import NamedTuple, TypeAlias

from bluffkit.abstractions.rounds import MARGIN
from bluffkit.rules import dice
from bluffkit.runtime.aligned import LANES, LaneRows
from bluffkit.runtime.blocks import Blocks, blocks_in
from bluffkit.runtime.jit import step
from bluffkit.runtime.lanes import Lanes, load, spread, store, take, total, where
from bluffkit.solvers.bid_tree.tree import FACE_ROWS, Deal, Tree


class Walk(NamedTuple):
    deal: Deal
    tree: Tree
    stack: LaneRows  # [slot, hand]
    player: int


@step
def own_blocks(walk: Walk) -> range:
    return range(0, walk.deal.free[walk.player], LANES)


@step
def first_blocks(hands: int) -> Blocks:
    return (1 << hands // LANES) - 1


@step
def block_if(lanes: int, block: int) -> Blocks:
    """That block alone, if any of these lanes is set."""
    return (lanes != 0) << block // LANES


@step
def blocks_at_root(walk: Walk) -> tuple[Blocks, Blocks]:
    """The walker's, and its opponent's."""
    deal = walk.deal
    return first_blocks(deal.free[walk.player]), first_blocks(deal.width[1 - walk.player])


@step
def children_of(tree: Tree, node: int) -> range:
    first = tree.first_child[node]
    return range(first, first + tree.child_count[node])


Tails: TypeAlias = tuple[float, ...]  # [k] the opposing reach with at least k dice that count


@step
def tail_masses(walk: Walk, reach: int, reached: Blocks, face: int) -> Tails:
    """The face is one of FACE_ROWS."""
    row = (1 - walk.player) * FACE_ROWS + face
    none = one = two = three = four = five = spread(0)
    for block in blocks_in(reached):
        mass, matches = load(walk.stack, reach, block), load(walk.deal.matches, row, block)
        none += mass
        one += where(matches >= 1, mass, 0)
        two += where(matches >= 2, mass, 0)
        three += where(matches >= 3, mass, 0)
        four += where(matches >= 4, mass, 0)
        five += where(matches >= 5, mass, 0)
    return total(none), total(one), total(two), total(three), total(four), total(five)


@step
def bid_shown(walk: Walk, node: int, move: int) -> int:
    """If this move is a call, or is a raise that is challenged."""
    return move if dice.is_bid(walk.deal.ladder, move) else int(walk.tree.move[node])


@step
def face_shown(walk: Walk, node: int, move: int) -> int:
    return int(walk.tree.first_face[node] + walk.deal.face[bid_shown(walk, node, move)])


@step
def worth_by_count(walk: Walk, node: int, move: int, own_turn: bool, tails: Tails) -> Lanes:
    """In lane k, the value of that showdown to a hand of the walker's with k dice that count."""
    call, payoffs = move - dice.challenge(walk.deal.ladder), walk.deal.payoffs
    row = 2 * ((2 * walk.player + (own_turn == (call >= 0))) * dice.CALLS + max(call, 0))
    first = MARGIN - walk.deal.quantity[bid_shown(walk, node, move)]
    worth = tails[0] * load(payoffs, row, first)
    worth += tails[1] * load(payoffs, row + 1, first + 1)
    worth += tails[2] * load(payoffs, row + 1, first + 2)
    worth += tails[3] * load(payoffs, row + 1, first + 3)
    worth += tails[4] * load(payoffs, row + 1, first + 4)
    return worth + tails[5] * load(payoffs, row + 1, first + 5)


@step
def worth_of_hands(walk: Walk, by_count: Lanes, face: int, block: int) -> Lanes:
    return take(by_count, load(walk.deal.matches, walk.player * FACE_ROWS + face, block))


@step
def showdown(
    walk: Walk, node: int, move: int, own_turn: bool, reach: int, reached: Blocks
) -> tuple[Lanes, int]:
    """For `worth_of_hands`. It takes O(hands), not O(hands²), as only the count matters."""
    face = face_shown(walk, node, move)
    return worth_by_count(walk, node, move, own_turn, tail_masses(walk, reach, reached, face)), face


@step
def add_row(walk: Walk, source: int, target: int) -> None:
    for block in own_blocks(walk):
        store(
            walk.stack,
            target,
            block,
            load(walk.stack, target, block) + load(walk.stack, source, block),
        )


@step
def clear_row(walk: Walk, slot: int) -> None:
    for block in own_blocks(walk):
        store(walk.stack, slot, block, 0)


@step
def copy_row(source: LaneRows, row: int, target: LaneRows, slot: int) -> None:
    for block in range(0, source.shape[1], LANES):
        store(target, slot, block, load(source, row, block))
