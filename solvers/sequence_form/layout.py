"""Where each sequence lies in the kernels' vectors.

A *block* is up to eight infosets of one height and number of actions, side by side: a row of eight
*slots* for each action. A *part* is one player's blocks, from the top down. A small game has one
part a player, its *trunk*; a large one has whole subtrees cut off into *branches*, for the threads.
A branch hangs from *stubs*, slots of its own that stand for sequences of the trunk, so no two
threads write to one place. A trunk's one stub is the empty sequence.

The layout depends only on the game, and so the order of every sum does.
"""

import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.aligned import DOUBLE_LANES

Indices = NDArray[np.uint32]  # unsigned, which spares numba its test for negative ones
Integers = NDArray[np.int64]

_WORK_A_BRANCH = 50_000  # sequences and payoffs, on average; less would not repay a thread
_LEAST_BRANCHES, _MOST_BRANCHES = 4, 128
_SUBTREES_A_BRANCH = 16


class Treeplex(NamedTuple):
    """One player's decisions. Sequence 0 is empty, and an infoset comes after its ancestors."""

    parent: Indices  # [infoset] the sequence that leads to it
    first: Indices  # [infoset + 1] its actions are consecutive sequences


class Layout(NamedTuple):
    """All stubs come first, and then all blocks."""

    trunk: Indices  # [player + 1] its first part; the others are its branches
    past: Indices  # [part] the next one that does not hang from it
    first_stub: Indices  # [part + 1]
    first_block: Indices  # [part + 1]
    first_slot: Indices  # [block + 1]
    parent: Indices  # [block * WIDTH + lane] the slot that leads to that infoset
    source: Indices  # [stub] the slot that it stands for
    lanes: Indices  # [block] those that are not spare


class Load(NamedTuple):
    """What the payoffs ask of one player."""

    entries: Integers  # [sequence]
    partner: Integers  # [sequence] the last of the next player's sequences that it meets


class _Shape(NamedTuple):
    """Of each infoset."""

    parent: Integers
    actions: Integers
    part: Integers
    height: Integers
    partner: Integers


def lay_out(treeplexes: list[Treeplex], loads: Iterable[Load]) -> tuple[Layout, Indices]:
    """Also the slot of each of all players' sequences."""
    starts = np.cumsum([0, *(int(treeplex.first[-1]) for treeplex in treeplexes)])
    shape, trunk = _joined(list(map(_shape_of, treeplexes, loads)), starts)
    parent, actions, part = shape[:3]
    empty, is_action = starts[:-1], np.ones(starts[-1], np.bool_)
    is_action[empty] = False

    # A stub is known by its part and its sequence. Each part's fill whole cache lines.
    is_top = _by_sequence(part, actions, is_action)[parent] != part
    wanted = np.append(trunk[:-1], part[is_top]) * starts[-1] + np.append(empty, parent[is_top])
    stubs, asked = np.unique(wanted, return_inverse=True)
    stub_part, stub_sequence = np.divmod(stubs, starts[-1])
    stub_slot = _in_rows(stub_part)
    first_stub = np.append(
        stub_slot[starts_run(stub_part)], (stub_slot[-1] // DOUBLE_LANES + 1) * DOUBLE_LANES
    )

    place, leaders = _into_blocks(shape)
    first_block = np.searchsorted(part[leaders], np.arange(trunk[-1] + 1))
    first_slot = first_stub[-1] + DOUBLE_LANES * np.append(0, np.cumsum(actions[leaders]))
    slot = _by_sequence(
        first_slot[place // DOUBLE_LANES] + place % DOUBLE_LANES, actions, is_action
    )
    slot[is_action] += DOUBLE_LANES * _ranks(actions).astype(np.uint32)
    slot[empty] = first_stub[trunk[:-1]]

    # Spare lanes and stubs are worth nothing, so they may hang from anything of their own.
    above = slot[parent]
    above[is_top] = stub_slot[asked[len(empty) :]]
    parents = np.repeat(above[leaders], DOUBLE_LANES)
    parents[place] = above
    source = np.repeat(slot[empty], np.diff(first_stub[trunk]))
    source[stub_slot] = slot[stub_sequence]
    past = np.arange(1, trunk[-1] + 1)
    past[trunk[:-1]] = trunk[1:]
    arrays: tuple[NDArray[Any], ...] = (
        trunk,
        past,
        first_stub,
        first_block,
        first_slot,
        parents,
        source,
    )
    arrays += (np.bincount(place // DOUBLE_LANES, minlength=len(leaders)),)
    return Layout(*(array.astype(np.uint32) for array in arrays)), slot


def part_of_slots(layout: Layout) -> NDArray[np.int32]:
    parts = np.arange(layout.trunk[-1], dtype=np.int32)
    ends = layout.first_stub, layout.first_slot[layout.first_block]
    return np.concatenate([np.repeat(parts, np.diff(each)) for each in ends])


def parts_by_player(layout: Layout) -> list[range]:
    return list(itertools.starmap(range, itertools.pairwise(layout.trunk.tolist())))


def starts_run(*keys: Indices | Integers) -> NDArray[np.bool_]:
    """Of sorted items, whether each is the first with its keys."""
    is_first = np.zeros(len(keys[0]), np.bool_)
    is_first[:1] = True
    for key in keys:
        is_first[1:] |= key[1:] != key[:-1]
    return is_first


def _shape_of(treeplex: Treeplex, load: Load) -> _Shape:
    parent, first = (array.astype(np.int64) for array in treeplex)
    above = np.searchsorted(first, parent, side="right") - 1  # the infoset, or -1
    # Each is over an infoset's subtree, and has one more place, which -1 names, for the root.
    work = np.append(np.add.reduceat(load.entries + 1, first[:-1]), 0)
    partner = np.append(np.maximum.reduceat(load.partner, first[:-1]), 0)
    height = np.zeros_like(work)
    ups, works, partners, heights = above.data, work.data, partner.data, height.data
    for infoset in reversed(range(len(parent))):
        up = ups[infoset]
        works[up] += works[infoset]
        partners[up] = max(partners[up], partners[infoset])
        heights[up] = max(heights[up], heights[infoset] + 1)
    return _Shape(parent, np.diff(first), _cut(above, work, partner), height[:-1], partner[:-1])


def _cut(above: Integers, work: Integers, partner: Integers) -> Integers:
    """Each infoset's part, where 0 is the trunk.

    Subtrees that meet the same sequences of the opponent, such as the hands at one public state,
    go together, for then they share tiles of payoffs.
    """
    part, branches = np.zeros_like(above), min(work[-1] // _WORK_A_BRANCH, _MOST_BRANCHES)
    if branches < _LEAST_BRANCHES:
        return part
    is_trunk = work > work[-1] / (branches * _SUBTREES_A_BRANCH)
    tops = np.flatnonzero(is_trunk[above] & ~is_trunk[:-1])
    tops = tops[np.argsort(partner[tops], kind="stable")]
    share = (np.cumsum(work[tops]) - work[tops]) * branches // work[-1]
    part[tops] = 1 + np.unique(share, return_inverse=True)[1]
    top = np.where(is_trunk[above], np.arange(len(above)), above)
    while (top != top[top]).any():
        top = top[top]
    return part[top]


def _joined(shapes: list[_Shape], starts: Integers) -> tuple[_Shape, Integers]:
    """With all players' sequences and parts numbered in one run; and each player's first part."""
    trunk = np.cumsum([0, *(shape.part.max(initial=0) + 1 for shape in shapes)])
    for shape, start, first_part in zip(shapes, starts, trunk, strict=False):
        shape.parent[:] += start
        shape.part[:] += first_part
    return _Shape(*map(np.concatenate, zip(*shapes, strict=True))), trunk


def _into_blocks(shape: _Shape) -> tuple[Integers, Integers]:
    """Each infoset's place, which is block * WIDTH + lane, and each block's first infoset."""
    order = np.lexsort((shape.partner, shape.actions, -shape.height, shape.part))
    place = np.empty_like(order)
    place[order] = _in_rows(shape.part[order], shape.height[order], shape.actions[order])
    return place, order[place[order] % DOUBLE_LANES == 0]


def _by_sequence(by_infoset: Integers, actions: Integers, is_action: NDArray[np.bool_]) -> Indices:
    """An empty sequence has no infoset, and gets a number that none has."""
    spread = np.full(len(is_action), np.iinfo(np.uint32).max, np.uint32)
    spread[is_action] = np.repeat(by_infoset.astype(np.uint32), actions)
    return spread


def _in_rows(*keys: Integers) -> Integers:
    """Places for sorted items, such that each run of equal keys starts a new row."""
    counts = np.diff(np.flatnonzero(np.append(starts_run(*keys), True)))
    room = -(-counts // DOUBLE_LANES) * DOUBLE_LANES
    places = _ranks(counts)
    places += np.repeat(np.cumsum(room) - room, counts)
    return places


def _ranks(counts: Integers) -> Integers:
    """0 to count - 1, for each count in turn."""
    ranks = np.arange(counts.sum(), dtype=np.int64)
    ranks -= np.repeat(np.cumsum(counts) - counts, counts)
    return ranks
