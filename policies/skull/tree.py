"""A blueprint whose rows are the leaves of decision trees. docs/formats.md describes the arrays."""

import functools
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_features import SLOTS
from bluffkit.abstractions.skull_range_features import FEATURES
from bluffkit.runtime.archive import Arrays, require, under, vector, within
from bluffkit.runtime.portable import Buffer, portable

LEAF = 255  # in place of a feature
WIDTH = len(SLOTS)
_RARITY = 8  # steps of `rarity` to a halving


class Tree(NamedTuple):
    """Its nodes are in order of depth, and a branch's two children are side by side."""

    fact: NDArray[np.uint8]  # [node] the feature that it asks about
    threshold: NDArray[np.uint8]  # [node] the least value that goes to the second child
    link: NDArray[np.int32]  # [node] its first child, or where its row begins in `weight`
    weight: NDArray[np.uint8]  # [leaf * WIDTH + slot] relative among the slots on offer
    rarity: NDArray[np.uint8]  # [leaf] of its share of the decisions that it was fitted to

    @property
    def rows(self) -> NDArray[np.uint8]:
        return self.weight.reshape(-1, WIDTH)

    @property
    def reach(self) -> NDArray[np.float64]:
        return np.exp2(-(self.rarity / _RARITY))


def tree_of(
    fact: NDArray[np.uint8],
    threshold: NDArray[np.uint8],
    rows: NDArray[np.uint8],
    reach: NDArray[np.float64],
) -> Tree:
    rarity = np.round(-_RARITY * np.log2(np.clip(reach, 2.0 ** (-255 / _RARITY), 1)))
    return Tree(fact, threshold, _links(fact), rows.ravel(), rarity.astype(np.uint8))


def _links(fact: NDArray[np.uint8]) -> NDArray[np.int32]:
    is_leaf = fact == LEAF
    links = np.where(is_leaf, WIDTH * (is_leaf.cumsum() - 1), 2 * (~is_leaf).cumsum() - 1)
    return np.asarray(links, np.int32)


def even_tree() -> Tree:
    leaf = np.full(1, LEAF, np.uint8)
    return tree_of(
        leaf, np.zeros_like(leaf), np.full((1, WIDTH), 255 // WIDTH, np.uint8), np.ones(1)
    )


@portable
def row_in(tree: Tree, features: Buffer) -> int:
    node = 0
    while tree.fact[node] != LEAF:
        node = tree.link[node] + int(features[tree.fact[node]] >= tree.threshold[node])
    return int(tree.link[node])


@dataclass(frozen=True, eq=False)
class TreeBlueprint:
    reading: Tree  # a small one, by which the ranges are updated
    playing: Tree
    fewest: int  # players; with fewer left, the heads-up part plays

    KIND = "trees"

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {"fewest_players": np.array([self.fewest], np.uint8)}
        for name, tree in (("reading", self.reading), ("playing", self.playing)):
            arrays |= under(name, {key: getattr(tree, key) for key in _STORED})
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        fewest = int(arrays["fewest_players"][0])
        require(fewest in (2, 3))
        return cls(_checked(within("reading", arrays)), _checked(within("playing", arrays)), fewest)


_STORED = [name for name in Tree._fields if name != "link"]


def _checked(arrays: Arrays) -> Tree:
    fact, threshold, weight, rarity = map(
        functools.partial(vector, arrays, dtype=np.uint8), _STORED
    )
    link, is_leaf = _links(fact), fact == LEAF
    require(
        len(fact) == len(threshold) == 2 * len(rarity) - 1,
        len(weight) == WIDTH * len(rarity) == WIDTH * is_leaf.sum(),
        is_leaf | (fact < len(FEATURES)) & (link > np.arange(len(fact))),
    )
    return Tree(fact, threshold, link, weight, rarity)
