"""A heads-up dice strategy as a trie of bids, and how to read it.

A row lists one hand's moves, but for the challenge, after one sequence of bids. Whatever weight it
leaves goes to the default move, so most positions need no row. docs/formats.md has the arrays.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.rows import FULL_WEIGHT, find_row
from bluffkit.rules import dice
from bluffkit.rules.dice.hands import hand_index
from bluffkit.runtime.portable import Buffer, portable

OFF_TREE = -1
NO_PASS = 0  # no bid is below it


class BidTrie(NamedTuple):
    node_bid: NDArray[np.uint8]  # [node] the bid that leads to it; at a root, its pass
    first_child: NDArray[np.int32]  # [node + 1] children are consecutive nodes
    first_entry: NDArray[np.int32]  # [node + 1] a node's entries are sorted by hand
    entry_hand: NDArray[np.uint8]  # [entry]
    entry_bid: NDArray[np.uint8]  # [entry]
    entry_weight: NDArray[np.uint16]  # [entry] out of FULL_WEIGHT


def empty_trie(nodes: int = 1, entries: int = 0) -> BidTrie:
    """By default a lone root, which always makes the default move."""
    return BidTrie(
        np.zeros(nodes, np.uint8),
        np.full(nodes + 1, nodes, np.int32),
        np.zeros(nodes + 1, np.int32),
        np.zeros(entries, np.uint8),
        np.zeros(entries, np.uint8),
        np.zeros(entries, np.uint16),
    )


def join_tries(tries: Sequence[BidTrie]) -> tuple[BidTrie, list[int]]:
    """One set of arrays for them all, and where each one's nodes start in it.

    Each is followed by a spare node that nothing leads to, so that its indices keep their end.
    """
    joined = empty_trie(
        sum(len(trie.first_child) for trie in tries), sum(len(trie.entry_hand) for trie in tries)
    )
    starts, node, entry = [], 0, 0
    for trie in tries:
        starts.append(node)
        shifted = trie._replace(
            first_child=trie.first_child + node, first_entry=trie.first_entry + entry
        )
        for name, source in shifted._asdict().items():
            start = entry if name.startswith("entry") else node
            getattr(joined, name)[start : start + len(source)] = source
        node, entry = node + len(trie.first_child), entry + len(trie.entry_hand)
    return joined, starts


@portable
def child_of(trie: BidTrie, node: int, bid: int) -> int:
    """An opening below a root's pass is read as that, unless it has a node of its own."""
    found = OFF_TREE
    if node != OFF_TREE:
        for child in range(trie.first_child[node], trie.first_child[node + 1]):
            if trie.node_bid[child] == bid:
                return child
            if bid < trie.node_bid[child] == trie.node_bid[node]:
                found = child
    return found


@portable
def list_moves(
    trie: BidTrie,
    node: int,
    ladder: dice.Ladder,
    bid: int,
    hand: int,
    moves: Buffer,
    chances: Buffer,
) -> int:
    """Fill in the hand's moves at this node, where `bid` stands. Returns how many there are."""
    count, left = 0, FULL_WEIGHT
    for entry in _row(trie, node, hand):
        moves[count] = int(trie.entry_bid[entry])
        chances[count] = int(trie.entry_weight[entry]) / FULL_WEIGHT
        left -= int(trie.entry_weight[entry])
        count += 1
    if left == 0:
        return count
    default = default_move(ladder, hand, bid)
    for listed in range(count):
        if moves[listed] == default:
            chances[listed] += left / FULL_WEIGHT
            return count
    moves[count], chances[count] = default, left / FULL_WEIGHT
    return count + 1


@portable
def _row(trie: BidTrie, node: int, hand: int) -> range:
    if node == OFF_TREE or trie.first_entry[node] == trie.first_entry[node + 1]:
        return range(0, 0)
    start, end = int(trie.first_entry[node]), int(trie.first_entry[node + 1])
    return find_row(trie.entry_hand, start, end, hand_index(hand))


@portable
def default_move(ladder: dice.Ladder, hand: int, bid: int) -> int:
    """Challenge, unless that is sure to lose; then make the highest of the safest raises.

    The hand proves no bid above that raise, so the default raises at most once a round, and a
    best response can afford to follow it. Where losses vary a raise may lose more than a sure
    loss, so there it always challenges.
    """
    move = dice.challenge(ladder)
    if bid != dice.NO_BID and (
        dice.has_varied_losses(ladder) or not dice.proves(ladder, hand, bid)
    ):
        return move
    least_risk = 3 * ladder.dice
    for face in range(1, ladder.sides + 1):
        held = dice.matches(ladder, hand, face)
        quantity = max(held, dice.least_quantity(ladder, bid, face))
        if quantity <= ladder.dice:
            missing = quantity - held
            risk = 2 * missing + (missing > 0 and face == ladder.wild)
            candidate = dice.bid_of(ladder, quantity, face)
            if risk < least_risk or (risk == least_risk and candidate > move):
                move, least_risk = candidate, risk
    return move
