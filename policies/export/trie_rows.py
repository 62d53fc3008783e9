"""Every row of a trie with its reach, found a whole level of the bidding at a time."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import Round, start_of
from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.dice.trie import OFF_TREE, BidTrie, child_of, default_move
from bluffkit.policies.export.records import Filter
from bluffkit.policies.rows import FULL_WEIGHT
from bluffkit.rules import dice
from bluffkit.rules.dice.hands import all_hands

Indices = NDArray[np.intp]
_MOST_AT_ONCE = 2_000  # lines
_MOVES = dice.MAX_MOVES


class TrieRows(NamedTuple):
    """In the order of their lines, and then of their hands."""

    lines: list[tuple[int, ...]]  # of bids
    line: Indices  # [row]
    hand: Indices  # [row]
    reach: NDArray[np.float64]  # [row]
    first_move: Indices  # [row + 1]
    move: Indices
    weight: Indices


class _Level(NamedTuple):
    """Lines of one length."""

    bids: list[tuple[int, ...]]
    ladders: list[dice.Ladder]  # [line], since a bid may end a face's being wild
    nodes: list[Indices]  # [player][line]
    reaches: list[NDArray[np.float64]]  # [player][line, hand]

    def only(self, lines: Indices) -> "_Level":
        listed = ([each[line] for line in lines.tolist()] for each in self[:2])
        return _Level._make((*listed, *([own[lines] for own in pair] for pair in self[2:])))


def rows_of(table: DiceTable, round_: Round, role: int, wanted: Filter) -> TrieRows:
    tries, start = (table.tries[round_, 0], table.tries[round_, 1]), start_of(table.rules, round_)
    priors = [all_hands(start.ladder, count).chances[None] for count in round_[:2]]
    waiting = [_Level([()], [start.ladder], [np.zeros(1, np.intp)] * 2, priors)]
    lines, found = list[tuple[int, ...]](), [[np.zeros(0, np.intp)] * 5]
    while waiting:
        level = waiting.pop()
        mover = len(level.bids[0]) % 2
        reach = level.reaches[role] * level.reaches[1 - role].sum(axis=1, keepdims=True)
        is_shown = (level.reaches[role] > 0) & (reach >= wanted.least_reach)
        is_reached = is_shown.any(axis=1)
        line, hand, move, weight, is_stored = _moves(tries[mover], level, round_[mover], is_reached)
        if mover == role:
            kept = is_shown[line, hand] & ((is_stored > 0) | (not wanted.is_terse))
            found.append(
                [each[kept] for each in (line + len(lines), hand, move, weight, reach[line, hand])]
            )
            lines += level.bids
        above, bid = _answered(tries[role], level, role, is_reached)
        child = np.full((len(level.bids), _MOVES), len(above))
        child[above, bid] = np.arange(len(above))
        shares = np.zeros((len(above) + 1, priors[mover].size))
        shares[child[line, move], hand] = weight / FULL_WEIGHT
        below = _after(tries, start, level.only(above), bid)
        below.reaches[mover] *= shares[:-1]
        cuts = range(0, len(above), _MOST_AT_ONCE)
        waiting += [below.only(np.arange(len(above))[cut:][:_MOST_AT_ONCE]) for cut in cuts]
    line, hand, move, weight, reach = map(np.concatenate, zip(*found, strict=True))
    rank = np.argsort(sorted(range(len(lines)), key=lines.__getitem__))
    order = np.argsort(rank[line], kind="stable")
    line, hand = line[order], hand[order]
    firsts = np.flatnonzero(np.diff(line, prepend=-1) | np.diff(hand, prepend=-1))
    rows = line[firsts], hand[firsts], reach[order[firsts]], np.append(firsts, len(order))
    return TrieRows(lines, *rows, move[order], weight[order])


def _spans(
    starts: NDArray[np.integer], nodes: Indices, is_wanted: NDArray[np.bool_]
) -> tuple[Indices, Indices]:
    """Every index that belongs to one of these nodes, and which of them that is."""
    first = starts[nodes].astype(np.intp)
    counts = (starts[nodes + 1] - first) * (is_wanted & (nodes != OFF_TREE))
    owner = np.arange(len(nodes)).repeat(counts)
    return owner, np.arange(len(owner)) + (first - counts.cumsum() + counts)[owner]


def _moves(trie: BidTrie, level: _Level, held: int, is_wanted: NDArray[np.bool_]) -> list[Indices]:
    """In order, each line, hand and move that has a weight; that; and whether the row is stored."""
    mover = len(level.bids[0]) % 2
    line, entry = _spans(trie.first_entry, level.nodes[mover], is_wanted)
    standing = (bids[-1] if bids else dice.NO_BID for bids in level.bids)
    defaults = np.array(
        [_defaults(*each, held) for each in zip(level.ladders, standing, strict=True)]
    )
    row = line * defaults.shape[1] + trie.entry_hand[entry]
    given = np.bincount(row, trie.entry_weight[entry], defaults.size)
    rest = np.flatnonzero((given < FULL_WEIGHT) & (level.reaches[mover] > 0).ravel())
    keys = np.append(row * _MOVES + trie.entry_bid[entry], rest * _MOVES + defaults.ravel()[rest])
    order = keys.argsort(kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    weights = np.append(trie.entry_weight[entry], FULL_WEIGHT - given[rest]).astype(np.intp)
    row, move = np.divmod(keys[order[firsts]], _MOVES)
    weights = np.add.reduceat(weights[order], firsts)
    found = np.array((*np.divmod(row, defaults.shape[1]), move, weights, given[row] > 0))
    return list(found[:, weights > 0])


@functools.lru_cache(4096)
def _defaults(ladder: dice.Ladder, bid: int, held: int) -> Indices:
    hands = all_hands(ladder, held).tallies.tolist()
    return np.array([default_move(ladder, hand, bid) for hand in hands])


def _answered(
    trie: BidTrie, level: _Level, role: int, is_wanted: NDArray[np.bool_]
) -> tuple[Indices, Indices]:
    """Each line and bid that the trie goes on from."""
    above, child = _spans(trie.first_child, level.nodes[role], is_wanted)
    bids = trie.node_bid[child].astype(np.intp)
    if level.bids[0] or not is_wanted[0]:
        return above, bids
    # An export has no pass, so each opening gets its rows.
    passes = [
        bid for bid in range(trie.node_bid[0]) if dice.is_legal(level.ladders[0], dice.NO_BID, bid)
    ]
    bids = np.union1d(bids, passes).astype(np.intp)
    return np.zeros_like(bids), bids


def _after(
    tries: tuple[BidTrie, BidTrie], start: dice.Position, level: _Level, bids: Indices
) -> _Level:
    made = bids.tolist()
    nodes = [
        np.array([child_of(trie, *step) for step in zip(own.tolist(), made, strict=True)], np.intp)
        for trie, own in zip(map(_listed, tries), level.nodes, strict=True)
    ]
    lines = [(*before, bid) for before, bid in zip(level.bids, made, strict=True)]
    ladders = [_ladder_after(start, *step) for step in zip(level.ladders, made, strict=True)]
    return _Level(lines, ladders, nodes, level.reaches)


def _listed(trie: BidTrie) -> BidTrie:
    """Python reads these far faster than it does arrays."""
    return BidTrie._make(each.data for each in trie)


@functools.lru_cache(4096)
def _ladder_after(start: dice.Position, ladder: dice.Ladder, bid: int) -> dice.Ladder:
    return dice.after_bid(start._replace(ladder=ladder), bid).ladder
