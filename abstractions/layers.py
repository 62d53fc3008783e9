"""An abstraction for multiplayer play: layers of ever finer features.

A game describes a decision by a few small numbers, its features. A row stands for those of the
first few layers, and its children tell apart those of the next, so the rows form a trie. The
deepest row that a decision has is the one that plays.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.portable import Buffer, portable

NO_ROW = -1
MAX_SLOTS = 31  # abstract actions
MAX_FEATURES = 48
EVERY_FEATURE = 2**MAX_FEATURES - 1
MAX_CODE = 2**32

Layer = tuple[str, ...]


@dataclass(frozen=True)
class Abstraction:
    layers: tuple[Layer, ...]
    every_move: bool = False  # the abstract actions are all the legal moves

    def plus(self, *layers: Layer) -> "Abstraction":
        """With further layers, less the features that it has already."""
        known = {feature for layer in self.layers for feature in layer}
        added = (tuple(feature for feature in layer if feature not in known) for layer in layers)
        return Abstraction((*self.layers, *filter(None, added)), self.every_move)

    def wanted(self, sizes: Mapping[str, int]) -> int:
        """A bit for each of its features."""
        return sum({1 << list(sizes).index(feature) for layer in self.layers for feature in layer})

    def plan(self, sizes: Mapping[str, int]) -> NDArray[np.int64]:
        """[step] a feature's number, how many values it has, and whether it ends its layer."""
        steps = [
            (list(sizes).index(feature), sizes[feature], place == len(layer))
            for layer in self.layers
            for place, feature in enumerate(layer, 1)
        ]
        is_wide = any(math.prod(map(sizes.__getitem__, layer)) > MAX_CODE for layer in self.layers)
        if is_wide or not all(self.layers) or len(steps) > MAX_FEATURES:
            raise ValueError("an abstraction's layer is empty or has too many features")
        return np.array(steps + [(0, 1, 1)] * (MAX_FEATURES - len(steps)), np.int64)


class Scratch(NamedTuple):
    """Room for reading a row."""

    features: Buffer
    abstract_actions: Buffer


def new_scratch(compiled: bool = False) -> Scratch:
    if compiled:
        return Scratch(np.zeros(MAX_FEATURES, np.int64), np.zeros(MAX_SLOTS, np.int64))
    return Scratch([0] * MAX_FEATURES, [0] * MAX_SLOTS)


@portable
def clipped(number: int, low: int, high: int) -> int:
    """The number held within these limits, and counted from the lower."""
    return min(max(number, low), high) - low
