"""The steps that every walk of a bid tree shares.

A walk is for one player. It passes the opponent's reach down and values up, both as rows of a
stack. A value is the opponent's reach that a hand beats, so at the root it is a chance to win.
"""

from typing import NamedTuple

from bluffkit.runtime.aligned import LANES, LaneRows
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
def opposing_blocks(walk: Walk) -> range:
    return range(0, walk.deal.width[1 - walk.player], LANES)


@step
def children_of(tree: Tree, node: int) -> range:
    first = tree.first_child[node]
    return range(first, first + tree.child_count[node])


@step
def tail_masses(walk: Walk, reach: int, face: int, width: int) -> Lanes:
    """In lane k, the reach of the first `width` opposing hands with at least k dice that count."""
    row = (1 - walk.player) * FACE_ROWS + face
    none = one = two = three = four = five = spread(0)
    for block in range(0, width, LANES):
        mass, matches = load(walk.stack, reach, block), load(walk.deal.matches, row, block)
        none += mass
        one += where(matches >= 1, mass, 0)
        two += where(matches >= 2, mass, 0)
        three += where(matches >= 3, mass, 0)
        four += where(matches >= 4, mass, 0)
        five += where(matches >= 5, mass, 0)
    tails = spread(0)
    for count, masses in enumerate((none, one, two, three, four, five)):
        if count < walk.deal.ladder.dice:  # at least one of the dice is the walker's
            tails = where(1 << count, total(masses), tails)
    return tails


@step
def mass_that_holds(walk: Walk, tails: Lanes, quantity: int, face: int, block: int) -> Lanes:
    """For these hands of the walker's, the opposing reach with which the bid is true."""
    matches = load(walk.deal.matches, walk.player * FACE_ROWS + face, block)
    return take(tails, max(quantity - matches, 0))


@step
def showdown(walk: Walk, bid: int, challenging: bool, reach: int, out: int) -> None:
    """It takes O(hands), not O(hands²): only the number of dice that count matters."""
    quantity, face = walk.deal.quantity[bid], walk.deal.face[bid]
    tails = tail_masses(walk, reach, face, walk.deal.width[1 - walk.player])
    won = take(tails, spread(0)) - tails if challenging else tails
    for block in own_blocks(walk):
        store(walk.stack, out, block, mass_that_holds(walk, won, quantity, face, block))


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
