"""A blueprint that imitates a player, from a sample of its decisions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bluffkit.abstractions.layers import MAX_SLOTS, Abstraction
from bluffkit.policies.blueprint import HEAVIEST, Blueprint
from bluffkit.policies.blueprint_rows import BlueprintRows
from bluffkit.policies.rows import starts_of

_FEWEST_SAMPLES = 4  # for a row of its own
_INHERITANCE = 2.0  # the samples that its parent's mix counts for
_RAREST_MOVE = 0.01


class Decision(NamedTuple):
    features: tuple[int, ...]
    slot: int  # the abstract action taken


def fit_blueprint(
    abstraction: Abstraction, sizes: Mapping[str, int], decisions: Sequence[Decision]
) -> Blueprint:
    """A row plays each abstract action as often as the sample did, smoothed toward its parent."""
    features = np.array([each.features for each in decisions], np.int64).reshape(-1, len(sizes))
    slots = np.array([each.slot for each in decisions], np.int64)
    row, names = np.zeros(len(slots), np.int64), list(sizes)
    keys, mixes = np.zeros(1, np.int64), np.zeros((1, MAX_SLOTS))  # the root plays nothing
    for layer in abstraction.layers:
        digits = tuple(features[:, names.index(name)] for name in layer)
        code = np.ravel_multi_index(digits, [sizes[name] for name in layer])
        found, owner, counts = np.unique(row << 32 | code, return_inverse=True, return_counts=True)
        is_row = counts >= _FEWEST_SAMPLES
        seen = _INHERITANCE * mixes[found >> 32]
        np.add.at(seen, (owner, slots), 1)
        stays, numbers = is_row[owner], len(keys) + np.cumsum(is_row) - 1
        features, slots, row = features[stays], slots[stays], numbers[owner][stays]
        keys = np.append(keys, found[is_row])
        mixes = np.vstack([mixes, (seen / seen.sum(axis=1, keepdims=True))[is_row]])
    weights = np.rint(HEAVIEST * mixes * (mixes >= _RAREST_MOVE)).astype(np.uint8)
    owner, slot = np.nonzero(weights)
    rows = BlueprintRows(
        keys.astype(np.uint32),
        1 + starts_of(keys[1:] >> 32, len(keys)),
        starts_of(owner, len(keys)),
        slot.astype(np.uint8),
        weights[owner, slot],
    )
    return Blueprint(abstraction, sizes, 2, rows, np.zeros(len(keys), np.float16))
