"""A pruned table's tries in a layout that gzip packs into half the room. docs/formats.md has it.

A node's entries are grouped by move. Within a group the hands that are likeliest to make the move
come first, so that the gaps between those that do are small.
"""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import Seat, seat_name, seats_of, start_of
from bluffkit.policies.dice.trie import BidTrie
from bluffkit.policies.rows import FULL_WEIGHT, starts_of
from bluffkit.rules import dice
from bluffkit.rules.dice.hands import all_hands
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.archive import Arrays, require, under, vector

PACKED = "packed"
PACKED_STEPS = 255
_UNIT = FULL_WEIGHT // PACKED_STEPS
_MOST_ENTRIES = 1_000_000  # which take some seconds to unpack, where a plain file opens at once
Numbers = NDArray[np.int64]


class _Guide:
    """Orders the hands for each group in turn, from the groups before it."""

    def __init__(self, rules: DiceRules, seat: Seat, node_bid: Numbers, children: Numbers) -> None:
        round_, role = seat
        ladder = start_of(rules, round_).ladder
        faces = [dice.face_of(ladder, bid) for bid in range(dice.bid_count(ladder))]
        held = all_hands(ladder, round_[role]).matches[faces].astype(np.int8)
        self._held = np.vstack([held, np.zeros_like(held[: dice.CALLS])])
        self._parent = [0, *np.repeat(np.arange(len(children)), children).tolist()]
        self._bid, self._made = node_bid.tolist(), dict[tuple[int, int], Numbers]()

    def enter(self, node: int) -> None:
        parent, hands = self._parent[node], self._held.shape[1]
        self._node, self._key = node, np.zeros(hands, np.int8)
        self.left = np.full(hands, PACKED_STEPS)
        if parent:
            self._key[self._made.get((self._parent[parent], self._bid[parent]), [])] = -8

    def order(self, move: int) -> Numbers:
        return np.argsort(self._key - self._held[move], kind="stable")

    def add(self, move: int, hands: Numbers, weights: Numbers) -> None:
        self._made[self._node, move] = hands
        self.left[hands] -= weights
        self._key[hands[self.left[hands] == 0]] = 8


def is_too_long(tries: Mapping[Seat, BidTrie]) -> bool:
    return sum(len(trie.entry_weight) for trie in tries.values()) > _MOST_ENTRIES


def can_pack(tries: Mapping[Seat, BidTrie]) -> bool:
    weights = [trie.entry_weight for trie in tries.values()]
    is_rounded = all(each.all() and not (each % _UNIT).any() for each in weights)
    return is_rounded and any(map(len, weights)) and not is_too_long(tries)


def pack(rules: DiceRules, tries: Mapping[Seat, BidTrie]) -> Arrays:
    seats = seats_of(rules)
    names = "node_bid", "children", "groups", "rise", "size", "gap", "weight"
    columns: dict[str, list[int]] = {name: [] for name in names}
    for seat in seats:
        for name, numbers in _numbers(rules, seat, tries[seat]):
            columns[name] += numbers
    return {name: np.array(column, np.uint8) for name, column in columns.items()} | {
        "tries": np.frombuffer(" ".join(map(seat_name, seats)).encode(), np.uint8),
        "nodes": np.array([len(tries[seat].node_bid) for seat in seats], np.int32),
    }


def _numbers(rules: DiceRules, seat: Seat, trie: BidTrie) -> Iterator[tuple[str, list[int]]]:
    children = np.diff(trie.first_child).astype(np.int64)
    guide = _Guide(rules, seat, trie.node_bid.astype(np.int64), children)
    yield from (("node_bid", trie.node_bid.tolist()), ("children", children.tolist()))
    for node, (start, end) in enumerate(itertools.pairwise(trie.first_entry.tolist())):
        bids, last = trie.entry_bid[start:end], int(trie.node_bid[node])
        yield "groups", [len(moves := sorted(set(bids.tolist())))]
        guide.enter(node)
        for move in moves:
            order, weights = guide.order(move), np.zeros_like(guide.left)
            own = start + np.flatnonzero(bids == move)
            weights[trie.entry_hand[own]] = trie.entry_weight[own] // _UNIT
            places = np.flatnonzero(weights[order])
            hands, weights = order[places], weights[order[places]]
            yield from (("rise", [move - last]), ("size", [len(places)]))
            yield "gap", [b - a - 1 for a, b in itertools.pairwise([-1, *places.tolist()])]
            yield "weight", (weights * (weights < guide.left[hands])).tolist()
            guide.add(last := move, hands, weights)


def unpack(rules: DiceRules, packed: Arrays) -> Arrays:
    """In the plain layout, which has yet to be checked."""
    seats = {seat_name(seat): seat for seat in seats_of(rules)}
    arrays, taken = Arrays(), dict[str, int]()
    require(len(packed["gap"]) <= _MOST_ENTRIES, packed["size"] > 0)

    def take(name: str, count: int) -> Numbers:
        start = taken.get(name, 0)
        taken[name] = start + int(count)
        return vector(packed, name, np.uint8)[start : taken[name]].astype(np.int64).reshape(count)

    names = packed["tries"].tobytes().decode().split()
    for name, nodes in zip(names, packed["nodes"], strict=True):
        node_bid, children, groups = (
            take(each, nodes) for each in ("node_bid", "children", "groups")
        )
        rises, sizes = take("rise", groups.sum()).tolist(), take("size", groups.sum())
        hand, weight = take("gap", sizes.sum()) + 1, take("weight", sizes.sum())
        guide, moves = _Guide(rules, seats[name], node_bid, children), list[int]()
        ends = [0, *sizes.cumsum().tolist()]
        for node in np.flatnonzero(groups).tolist():
            guide.enter(node)
            move = int(node_bid[node])
            for group in range(len(moves), len(moves) + groups[node]):
                moves.append(move := move + rises[group])
                own = slice(ends[group], ends[group + 1])
                hands = hand[own] = guide.order(move)[hand[own].cumsum() - 1]
                weight[own] = np.where(weight[own], weight[own], guide.left[hands])
                guide.add(move, hands, weight[own])
        node_of, bid = np.arange(nodes).repeat(groups).repeat(sizes), np.repeat(moves, sizes)
        order = np.lexsort((bid, hand, node_of))
        trie = BidTrie(
            node_bid.astype(np.uint8),
            np.cumsum(np.append(1, children), dtype=np.int32),
            starts_of(node_of, nodes),
            hand[order].astype(np.uint8),
            bid[order].astype(np.uint8),
            (weight[order] * _UNIT).astype(np.uint16),
        )
        arrays |= under(name, trie._asdict())
    return arrays
