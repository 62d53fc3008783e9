"""An abstraction: layers of ever finer features, and the abstract actions that a row weighs.

A game describes a decision by a few small numbers, its features. A row stands for those of the
first few layers, and its children tell apart those of the next, so the rows form a trie. The
deepest row that a decision has is the one that plays.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.portable import Buffer, portable

NO_ROW = NO_MOVE = -1
MAX_SLOTS = 31  # abstract actions
MAX_FEATURES, MOST_OWN, MOST_INPUTS = 62, 12, 8  # the last for one feature or action of a user's
MOST_CASES = 500_000  # likewise
MAX_CODE = 2**32
ACTION_SETS = ("fine", "every", "plain")  # a file gives one's number, or OWN
FINE, EVERY, PLAIN, OWN = range(4)
_TARGET, _OFFSET, _INPUTS = range(3)  # a derivation's fields; each input has a number and a size

Layer = tuple[str, ...]


class Tabulated(NamedTuple):
    """A user's function of some of a game's features, as all its answers. So no file holds code."""

    inputs: tuple[str, ...]
    values: NDArray[np.int16]  # by the inputs as digits: a label's number, or else a move's code
    labels: tuple[str, ...] = ()


class Views(NamedTuple):
    """What one or more abstractions ask of a game, as kernels read it."""

    actions: NDArray[np.int64]  # [view] FINE to OWN
    wanted: NDArray[np.int64]  # [view] a bit for each feature
    span: NDArray[np.int64]  # [view, 2] of its derivations
    derivations: NDArray[np.int64]  # [derivation, field] a target below 0 is an abstract action
    values: NDArray[np.int16]


@dataclass(frozen=True)
class Abstraction:
    """What a solver or a lookup table tells apart. docs/abstractions.md has examples.

    `features` are the user's own, by name, and `actions` is one of our sets or the user's own.
    Each is a function whose parameters are named after the game's features.
    """

    layers: Sequence[Sequence[str]]
    features: Mapping[str, Any] = field(default_factory=dict)
    actions: str | Mapping[str, Any] = "plain"

    @property
    def action_set(self) -> int:
        return ACTION_SETS.index(self.actions) if isinstance(self.actions, str) else OWN

    @property
    def own_actions(self) -> Mapping[str, Any]:
        return {} if isinstance(self.actions, str) else self.actions

    @property
    def names(self) -> list[str]:
        return [feature for layer in self.layers for feature in layer]

    def plus(self, *layers: Layer) -> "Abstraction":
        """With further layers, less the features that it has already."""
        added = (tuple(name for name in layer if name not in self.names) for layer in layers)
        return replace(self, layers=(*self.layers, *filter(None, added)))

    def led_by(self, feature: str) -> "Abstraction":
        """With this feature in its first layer, unless it has it somewhere."""
        first, *rest = self.layers
        return self if feature in self.names else replace(self, layers=((feature, *first), *rest))

    def sizes(self, known: Mapping[str, int]) -> dict[str, int]:
        """Those of a game's features, and then of its own, once they are tabulated."""
        return {**known, **{name: len(own.labels) for name, own in self.features.items()}}

    def plan(self, known: Mapping[str, int]) -> NDArray[np.int64]:
        """[step] a feature's number, how many values it has, and whether it ends its layer."""
        sizes = self.sizes(known)
        steps = [
            (list(sizes).index(feature), sizes[feature], place == len(layer))
            for layer in self.layers
            for place, feature in enumerate(layer, 1)
        ]
        is_wide = any(math.prod(map(sizes.__getitem__, layer)) > MAX_CODE for layer in self.layers)
        if is_wide or not all(self.layers) or max(len(steps), len(sizes)) > MAX_FEATURES:
            raise ValueError("an abstraction's layer is empty or has too many features")
        return np.array(steps + [(0, 1, 1)] * (MAX_FEATURES - len(steps)), np.int64)

    def view(self, known: Mapping[str, int]) -> Views:
        names, own = list(known), [*self.features.values(), *self.own_actions.values()]
        targets = [*range(len(names), len(self.sizes(known))), *range(-1, -1 - MAX_SLOTS, -1)]
        rows, offset = np.zeros((len(own), _INPUTS + 2 * MOST_INPUTS), np.int64), 0
        for row, target, each in zip(rows, targets, own, strict=False):
            digits = [(names.index(name), known[name]) for name in each.inputs]
            row[:] = target, offset, *np.ravel(digits + [(0, 1)] * (MOST_INPUTS - len(digits)))
            offset += len(each.values)
        asked = {*self.names, *(name for each in own for name in each.inputs)} & {*names}
        return Views(
            np.array([self.action_set]),
            np.array([sum(1 << names.index(name) for name in asked)]),
            np.array([[0, len(own)]]),
            rows,
            np.concatenate([np.zeros(0, np.int16), *(each.values for each in own)]),
        )


def join_views(views: Sequence[Views]) -> Views:
    parts, rows, values = [], 0, 0
    for own in views:
        derivations = own.derivations.copy()
        derivations[:, _OFFSET] += values
        parts.append(own._replace(span=own.span + rows, derivations=derivations))
        rows, values = rows + len(derivations), values + len(own.values)
    return Views(*map(np.concatenate, zip(*parts, strict=True)))


class Scratch(NamedTuple):
    """Room for reading a row."""

    features: Buffer
    abstract_actions: Buffer


def new_scratch(compiled: bool = False) -> Scratch:
    if compiled:
        return Scratch(np.zeros(MAX_FEATURES, np.int64), np.zeros(MAX_SLOTS, np.int64))
    return Scratch([0] * MAX_FEATURES, [0] * MAX_SLOTS)


@portable
def derive(views: Views, view: int, scratch: Scratch) -> int:
    """Add the user's own features, and the codes of their own actions. Returns how many actions."""
    actions = 0
    for row in range(views.span[view, 0], views.span[view, 1]):
        target, index = views.derivations[row, _TARGET], 0
        for place in range(_INPUTS, _INPUTS + 2 * MOST_INPUTS, 2):
            size = views.derivations[row, place + 1]
            index = index * size + min(scratch.features[views.derivations[row, place]], size - 1)
        value = views.values[views.derivations[row, _OFFSET] + index]
        if target < 0:
            scratch.abstract_actions[-1 - target], actions = value, actions + 1
        else:
            scratch.features[target] = value
    return actions


@portable
def clipped(number: int, low: int, high: int) -> int:
    """The number held within these limits, and counted from the lower."""
    return min(max(number, low), high) - low
