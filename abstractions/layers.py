"""A strategy for a full table, as layers of ever finer summaries, and how to read it.

A game describes a decision by a few small numbers, its facts. An abstraction groups some of them
into layers. A row stands for the facts of the first few layers, and its children tell apart those
of the next, so the rows form a trie. The deepest row that a decision has is the one that plays.
docs/tables.md describes the arrays.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rows import Buffer, find_row, normalised
from bluffkit.rules import tally
from bluffkit.runtime.portable import portable

NO_ROW = -1
MAX_SLOTS = 31  # on a menu
MAX_FACTS = 48
EVERY_FACT = 2**MAX_FACTS - 1
MAX_CODE = 2**32
NOBODY_LEFT = tally.SLOTS + 1

Layer = tuple[str, ...]


@dataclass(frozen=True)
class Abstraction:
    layers: tuple[Layer, ...]
    every_move: bool = False  # the menu is all the legal moves, rather than a choice of them

    def plus(self, *layers: Layer) -> "Abstraction":
        """With further layers, less the facts that it has already."""
        known = {fact for layer in self.layers for fact in layer}
        added = (tuple(fact for fact in layer if fact not in known) for layer in layers)
        return Abstraction((*self.layers, *filter(None, added)), self.every_move)

    def wanted(self, sizes: Mapping[str, int]) -> int:
        """A bit for each of its facts."""
        return sum({1 << list(sizes).index(fact) for layer in self.layers for fact in layer})

    def plan(self, sizes: Mapping[str, int]) -> NDArray[np.int64]:
        """[step] a fact's number, how many values it has, and whether it ends its layer."""
        steps = [
            (list(sizes).index(fact), sizes[fact], place == len(layer))
            for layer in self.layers
            for place, fact in enumerate(layer, 1)
        ]
        is_wide = any(math.prod(map(sizes.__getitem__, layer)) > MAX_CODE for layer in self.layers)
        if is_wide or not all(self.layers) or len(steps) > MAX_FACTS:
            raise ValueError("an abstraction's layer is empty or has too many facts")
        return np.array(steps + [(0, 1, 1)] * (MAX_FACTS - len(steps)), np.int64)


class Rows(NamedTuple):
    code: NDArray[np.uint32]  # [row] the facts of its layer, as the digits of one number
    first_child: NDArray[np.int32]  # [row + 1] children are consecutive, and sorted by code
    first_entry: NDArray[np.int32]  # [row + 1]
    entry_slot: NDArray[np.uint8]  # [entry] a place on the menu
    entry_weight: NDArray[np.uint8]  # [entry] relative to the others in its row


class Shelf(NamedTuple):
    """The rows of one or more tables, each of which is a book."""

    rows: Rows
    root: NDArray[np.int64]  # [book]
    fewest: NDArray[np.int64]  # [book] players; with fewer left, a heads-up table plays
    every_move: NDArray[np.bool_]  # [book]
    plan: NDArray[np.int64]  # [book, step, 3]


def no_rows() -> Rows:
    none = np.zeros(0, np.uint8)
    return Rows(np.zeros(1, np.uint32), np.ones(2, np.int32), np.zeros(2, np.int32), none, none)


def shelve(rows: Rows, fewest: int, every_move: bool, plan: NDArray[np.int64]) -> Shelf:
    return Shelf(
        rows, np.zeros(1, np.int64), np.array([fewest]), np.array([every_move]), np.array([plan])
    )


NO_BOOK = shelve(no_rows(), NOBODY_LEFT, False, Abstraction(()).plan({}))


def join_shelves(shelves: Sequence[Shelf]) -> Shelf:
    """A book for each, in order. One that is given twice is stored once."""
    roots: dict[int, int] = {}
    parts, row, entry = [], 0, 0
    for rows in {id(shelf.rows): shelf.rows for shelf in shelves}.values():
        roots[id(rows)] = row
        parts.append(
            rows._replace(
                code=np.append(rows.code, np.uint32(0)),  # a spare row keeps the indices' ends
                first_child=rows.first_child + row,
                first_entry=rows.first_entry + entry,
            )
        )
        row, entry = row + len(rows.first_child), entry + len(rows.entry_slot)
    return Shelf(
        Rows(*map(np.concatenate, zip(*parts, strict=True))),
        np.array([roots[id(shelf.rows)] for shelf in shelves]),
        np.concatenate([shelf.fewest for shelf in shelves]),
        np.concatenate([shelf.every_move for shelf in shelves]),
        np.concatenate([shelf.plan for shelf in shelves]),
    )


@portable
def row_moves(
    shelf: Shelf,
    book: int,
    facts: Buffer,
    menu: Buffer,
    offered: int,
    moves: Buffer,
    chances: Buffer,
) -> int:
    """Fill in the moves of the deepest row that has any on offer. Returns how many.

    `offered` has a bit for each slot of the menu that holds a move.
    """
    row, code, playing = int(shelf.root[book]), 0, NO_ROW
    for step in range(MAX_FACTS):
        code = code * shelf.plan[book, step, 1] + facts[shelf.plan[book, step, 0]]
        if shelf.plan[book, step, 2]:
            rows = shelf.rows
            found = find_row(
                rows.code, int(rows.first_child[row]), int(rows.first_child[row + 1]), code
            )
            if len(found) == 0:
                break
            row, code = found.start, 0
            for entry in range(rows.first_entry[row], rows.first_entry[row + 1]):
                if offered >> int(rows.entry_slot[entry]) & 1:
                    playing = row
                    break
    return 0 if playing == NO_ROW else _on_menu(shelf.rows, playing, menu, offered, moves, chances)


@portable
def _on_menu(
    rows: Rows, row: int, menu: Buffer, offered: int, moves: Buffer, chances: Buffer
) -> int:
    count = 0
    for entry in range(rows.first_entry[row], rows.first_entry[row + 1]):
        if offered >> int(rows.entry_slot[entry]) & 1:
            moves[count] = menu[rows.entry_slot[entry]]
            chances[count] = float(rows.entry_weight[entry])
            count += 1
    return normalised(chances, count)


class Scratch(NamedTuple):
    """Room for reading a row."""

    facts: Buffer
    menu: Buffer


def new_scratch(compiled: bool = False) -> Scratch:
    if compiled:
        return Scratch(np.zeros(MAX_FACTS, np.int64), np.zeros(MAX_SLOTS, np.int64))
    return Scratch([0] * MAX_FACTS, [0] * MAX_SLOTS)


@portable
def clipped(number: int, low: int, high: int) -> int:
    """The number held within these limits, and counted from the lower."""
    return min(max(number, low), high) - low
