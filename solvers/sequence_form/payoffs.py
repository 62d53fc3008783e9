"""The sparse matrix of payoffs times chance, from a game's terminals.

It is kept in *tiles*: what one sequence of each other player pays to a row of eight slots. Games
repeat few *patterns* of eight amounts, so those are stored once, and stay in the processor's cache.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.aligned import DOUBLE_LANES, Vector, aligned
from bluffkit.solvers.sequence_form.layout import Indices, Integers, Layout, Load, starts_run


class Entries(NamedTuple):
    """One player's, in all players' sequences, and sorted by them."""

    others: Indices  # [entry, other player], from the next on
    own: Indices  # [entry]
    amount: Vector  # [entry]


class Payoffs(NamedTuple):
    first_tile: NDArray[np.uint64]  # [row + 1]
    others: Indices  # [other player, tile] their slots
    pattern: Indices  # [tile]
    amounts: Vector  # [pattern * WIDTH + lane]


class _Tiles(NamedTuple):
    row: Indices
    others: Indices  # [tile, other player]
    pattern: Indices


def entries_of(ends: Indices, amounts: Vector, player: int) -> Entries:
    """`ends` is [terminal, player]. Terminals that only chance tells apart become one entry."""
    players = ends.shape[1]
    columns = [ends[:, (player + 1 + step) % players] for step in range(players)]
    if players == 1:  # a lone player's payoffs hang on the empty sequence, which is always played
        columns.insert(0, np.zeros(len(ends), np.uint32))
    order = np.lexsort(columns[::-1])
    keys = np.stack(columns, axis=1)[order]
    firsts = np.flatnonzero(starts_run(*keys.T))
    merged = np.add.reduceat(amounts[order], firsts)
    keys = keys[firsts[merged != 0]]
    return Entries(keys[:, :-1], keys[:, -1], merged[merged != 0])


def load_of(entries: Entries, start: int, end: int) -> Load:
    own, partner = entries.own - start, np.zeros(end - start, np.uint32)
    np.maximum.at(partner, own, entries.others[:, 0])
    return Load(np.bincount(own, minlength=end - start), partner.astype(np.int64))


def arrange(players: list[Entries], layout: Layout, slot: Indices) -> Payoffs:
    """It empties the list as it goes, to spare memory."""
    tiles, amounts = list[_Tiles](), list[Vector]()
    while players:
        own, patterns = _tiles_of(players.pop(0), slot)
        tiles.append(own._replace(pattern=own.pattern + sum(map(len, amounts)) // DOUBLE_LANES))
        amounts.append(patterns)
    row, others, pattern = map(np.concatenate, zip(*tiles, strict=True))
    del tiles, own
    order = np.argsort(row, kind="stable")
    counts = np.bincount(row, minlength=layout.first_slot[-1] // DOUBLE_LANES)
    return Payoffs(
        np.append(0, np.cumsum(counts)).astype(np.uint64),
        others[order].T.copy(),
        pattern[order],
        np.concatenate(amounts, out=aligned(sum(map(len, amounts)))),
    )


def _tiles_of(entries: Entries, slot: Indices) -> tuple[_Tiles, Vector]:
    order = np.argsort(slot[entries.own] // DOUBLE_LANES, kind="stable")
    row, lane = np.divmod(slot[entries.own[order]], DOUBLE_LANES)
    others, amount = entries.others[order], entries.amount[order]
    del order, entries
    is_first = starts_run(row, *others.T)
    tile = np.cumsum(is_first) - 1
    pattern = _number_patterns(tile, lane, amount)
    amounts = np.zeros((pattern.max(initial=-1) + 1, DOUBLE_LANES))
    amounts[pattern[tile], lane] = amount
    return _Tiles(row[is_first], slot[others[is_first]], pattern.astype(np.uint32)), amounts.ravel()


def _number_patterns(tile: Integers, lane: Indices, amount: Vector) -> Integers:
    """Equal tiles get one number. Each lane is a digit; numbers are packed lest they overflow."""
    distinct = np.unique(amount)
    base, numbers = len(distinct) + 1, np.zeros(tile.max(initial=-1) + 1, np.int64)
    for each in range(DOUBLE_LANES):
        if numbers.max(initial=0) >= np.iinfo(np.int64).max // base:
            numbers = np.unique(numbers, return_inverse=True)[1]
        numbers *= base
        numbers[tile[lane == each]] += 1 + np.searchsorted(distinct, amount[lane == each])
    return np.unique(numbers, return_inverse=True)[1]
