"""Rows of a round that stay fixed. Their lines are always in the tree, and are never learned."""

import functools
from collections import defaultdict

import numpy as np

from bluffkit.abstractions.rounds import Round, start_of
from bluffkit.policies.dice.trie import default_move
from bluffkit.policies.export.records import Record
from bluffkit.policies.export.tries import dice_rows
from bluffkit.rules import dice
from bluffkit.rules.dice.hands import all_hands
from bluffkit.rules.parameters import DiceRules
from bluffkit.runtime.aligned import zero_rows
from bluffkit.runtime.errors import InputError
from bluffkit.solvers.bid_tree.memory import GrowingTree
from bluffkit.solvers.bid_tree.tree import ROOT, Tree, live_blocks

Line = tuple[int, ...]  # moves
RoundRows = dict[Line, dict[int, list[tuple[int, float]]]]  # by hand, the moves and their chances


def rows_by_round(rules: DiceRules, records: list[Record]) -> dict[Round, RoundRows]:
    rows: dict[Round, RoundRows] = defaultdict(dict)
    for record, (round_, bids, hand, moves) in zip(records, dice_rows(rules, records), strict=True):
        ladder = functools.reduce(dice.after_bid, bids, start_of(rules, round_)).ladder
        held = int(all_hands(ladder, round_[len(bids) % 2]).tallies[hand])
        challenge = dice.challenge(ladder)
        if challenge in dict(moves) and default_move(ladder, held, bids[-1]) != challenge:
            raise InputError(
                f"the row {record.place} challenges a bid that its own dice prove, which only a "
                "table in sequence form can hold; try --engine sequence_form"
            )
        rows[round_].setdefault(bids, {})[hand] = moves
    return rows


class Locks:
    def __init__(self, rows: RoundRows, ladder: dice.Ladder, width: int) -> None:
        self._challenge = dice.challenge(ladder)
        made = {(*bids, move) for bids in rows for row in rows[bids].values() for move, _ in row}
        lines = {line[:length] for line in made for length in range(len(line) + 1)}
        self._lines = sorted(lines, key=lambda line: (len(line), line))
        self._number = {line: number for number, line in enumerate(self._lines, 1)}
        self._rows = zero_rows(2 * len(lines) + 2, width)  # as in `Tree.locks`
        for bids, hands in rows.items():
            for hand, moves in hands.items():
                self._rows[2 * self._number[bids], hand] = 1
                for move, chance in moves:
                    self._rows[2 * self._number[*bids, move] + 1, hand] = chance

    def plant(self, growing: GrowingTree) -> None:
        """Add the lines to the tree, a level at a time."""
        for length in range(1, len(self._lines[-1]) + 1):
            nodes = self._nodes(growing.tree)
            missing = [
                (nodes[line[:-1]], line[-1])
                for line in self._lines
                if len(line) == length and line not in nodes and line[-1] != self._challenge
            ]
            parents, bids = np.array(missing, np.int32).reshape(-1, 2).T
            growing.reshape(parents, bids, np.zeros(len(growing), np.bool_), 0)

    def _nodes(self, tree: Tree) -> dict[Line, int]:
        nodes: dict[Line, int] = {(): ROOT}
        for line in self._lines[1:]:
            if (parent := nodes.get(line[:-1])) is not None:
                first = int(tree.first_child[parent])
                moves = tree.move[first : first + tree.child_count[parent]].tolist()
                if line[-1] in moves:
                    nodes[line] = first + moves.index(line[-1])
        return nodes

    def attach(self, growing: GrowingTree) -> None:
        """Whenever its nodes have been numbered anew."""
        lock = np.zeros(len(growing), np.int32)
        for line, node in self._nodes(growing.tree).items():
            lock[node] = self._number[line]
        growing.tree = growing.tree._replace(lock=lock, locks=self._rows)
        children = 1 + np.flatnonzero(lock[growing.parent[1:]])
        child, hand = np.nonzero(self._rows[2 * lock[growing.parent[children]]])
        self._cells = children[child], hand
        self._chances = self._rows[2 * lock[children[child]] + 1, hand]
        self._made = np.unique(children[child])
        self.enforce(growing.tree)

    def enforce(self, tree: Tree) -> None:
        """Undo what an update has done to the fixed rows."""
        tree.preference[self._cells] = tree.average[self._cells] = self._chances
        tree.live[self._made] = live_blocks(tree.preference[self._made])
