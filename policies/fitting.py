"""A blueprint that imitates a player, from a sample of its decisions.

A decision has a number for each abstract action, and a row's mix follows from their means. A row is
worth what it gains over the row that would otherwise play. Those that are worth most are kept, and
each then plays for the decisions that are left to it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.layers import MAX_SLOTS, Abstraction
from bluffkit.policies.blueprint import HEAVIEST, Blueprint
from bluffkit.policies.blueprint_rows import BlueprintRows
from bluffkit.policies.rows import starts_of
from bluffkit.runtime.networks.layers import Matrix

_FEWEST_SAMPLES = 4  # for a row of its own
_INHERITANCE = 2.0  # the samples that a coarser mix counts for
_ALIKE = 0.02
_TRIALS = 16  # of a price


class Decision(NamedTuple):
    features: tuple[int, ...]
    slot: int  # the abstract action taken


class Sample(NamedTuple):
    codes: NDArray[np.uint32]  # [decision, layer]
    numbers: Matrix  # [decision, slot and then 1], all times how much the decision matters


class _Level(NamedTuple):
    """The rows that one layer could have."""

    parent: NDArray[np.intp]  # in the level above
    code: NDArray[np.uint32]
    sums: Matrix  # as a sample's numbers
    means: Matrix  # [row, slot]
    mix: Matrix  # likewise


def by_frequency(means: Matrix) -> Matrix:
    """For numbers that say which move was made."""
    return np.asarray(means / np.maximum(means.sum(axis=1, keepdims=True), 1e-9))


def by_score(means: Matrix, sharpness: float = 3.0) -> Matrix:
    """For numbers that are the logarithms of a player's chances, in doublings.

    A mean of chances would often make a move that is good in half of a row and a blunder in the
    rest. A mean of their logarithms is low for any move that is sometimes shunned.
    """
    mix = np.exp2(sharpness * (means - means.max(axis=1, keepdims=True)))
    for slot in range(1, means.shape[1]):  # two that score alike are all but always one move
        mix[:, slot] *= np.abs(means[:, :slot] - means[:, slot, None]).min(axis=1) > _ALIKE
    return by_frequency(mix)


class Fit:
    def __init__(
        self,
        abstraction: Abstraction,
        known: Mapping[str, int],
        sample: Sample,
        mix_of: Callable[[Matrix], Matrix],
    ) -> None:
        self._abstraction, self._known, self._mix_of = abstraction, known, mix_of
        keys = [key.astype(np.min_scalar_type(key.max(initial=0))) for key in sample.codes.T]
        order, self._levels = np.lexsort(keys[::-1]), list[_Level]()
        running = np.zeros((len(order) + 1, sample.numbers.shape[1]))
        np.cumsum(sample.numbers[order], axis=0, out=running[1:])
        self._whole = max(float(running[-1, -1]), 1e-9)
        self._inherited = _INHERITANCE * self._whole / max(len(order), 1)
        is_first, above = np.arange(len(order)) == 0, np.zeros(1, np.intp)
        means = np.zeros_like(running[:1, :-1], np.float32)
        for key in (each[order] for each in keys):
            is_first[1:] |= key[1:] != key[:-1]
            bounds = np.append(np.flatnonzero(is_first), len(order))
            is_row = np.diff(bounds) >= _FEWEST_SAMPLES
            starts, ends = bounds[:-1][is_row], bounds[1:][is_row]
            parent = above.searchsorted(starts, "right") - 1
            sums = (running[ends] - running[starts]).astype(np.float32)
            above, means, codes = starts, self._means(sums, means[parent]), key[starts]
            self._levels.append(_Level(parent, codes.astype(np.uint32), sums, means, mix_of(means)))

    def _means(self, sums: Matrix, coarser: Matrix) -> Matrix:
        return np.asarray(
            (sums[:, :-1] + self._inherited * coarser) / (sums[:, -1:].clip(0) + self._inherited)
        )

    def _kept_at(self, price: float) -> list[NDArray[np.bool_]]:
        kept, playing = list[NDArray[np.bool_]](), np.zeros_like(self._levels[0].mix[:1])
        for parent, _, sums, means, mix in self._levels:
            playing = playing[parent]
            gain = np.einsum("rs,rs->r", means, mix - playing) * sums[:, -1]
            kept.append((gain >= price * self._whole) | (not kept) | (not price))
            playing[kept[-1]] = mix[kept[-1]]
        return kept

    def _kept_of(self, most: int | None) -> list[NDArray[np.bool_]]:
        kept, low, high = self._kept_at(0.0), -22.0, 3.0
        if most is None or sum(map(np.count_nonzero, kept)) <= most:
            return kept
        for _ in range(_TRIALS):
            middle = (low + high) / 2
            is_over = sum(map(np.count_nonzero, self._kept_at(np.exp(middle)))) > most
            low, high = (middle, high) if is_over else (low, middle)
        return self._kept_at(np.exp(high))

    def blueprint(self, most_rows: int | None = None, rarest: float = 0.01) -> Blueprint:
        """A row leaves out the moves that are rarer. It has at least those of the first layer."""
        kept, parts = self._kept_of(most_rows), []
        taken, leads_on = np.zeros_like(self._levels[-1].sums), np.zeros_like(kept[-1])
        for depth, (parent, code, sums, means, _) in reversed(list(enumerate(self._levels))):
            is_kept, leads_on = kept[depth], leads_on | kept[depth]
            left, own = (sums - taken) * is_kept[:, None], np.zeros_like(means)
            own[is_kept] = self._mix_of(self._means(left[is_kept], means[is_kept]))
            parts.append((leads_on, parent, code, own, left[:, -1].clip(0) / self._whole))
            rows_above = len(kept[depth - 1]) if depth else 1
            passed_up = (np.bincount(parent, each, rows_above) for each in (taken + left).T)
            taken = np.column_stack(list(passed_up)).astype(np.float32)
            leads_on = np.bincount(parent, leads_on, rows_above) > 0
        number, first, rows = np.zeros(1, np.intp), 1, []
        for is_used, parent, *fields in reversed(parts):
            rows.append([number[parent[is_used]], *(each[is_used] for each in fields)])
            number, first = first + np.cumsum(is_used) - 1, first + is_used.sum()
        parents, codes, mixes, reach = map(np.concatenate, zip(*rows, strict=True))
        largest = mixes.max(axis=1, keepdims=True, initial=1e-9)
        weights = np.rint(HEAVIEST * mixes / largest * (mixes >= np.minimum(rarest, largest)))
        owner, slot = np.nonzero(weights)
        arrays = BlueprintRows(
            np.append(np.uint32(0), codes),
            1 + starts_of(parents, first),
            starts_of(owner + 1, first),
            slot.astype(np.uint8),
            weights[owner, slot].astype(np.uint8),
        )
        shares = np.append(0, Blueprint.REACH_UNIT * reach).astype(np.float16)
        return Blueprint(self._abstraction, self._known, 2, arrays, shares)


def fit_blueprint(
    abstraction: Abstraction, known: Mapping[str, int], decisions: Sequence[Decision]
) -> Blueprint:
    """With a row wherever the player was seen often enough."""
    features = np.array([each.features for each in decisions], np.int64).reshape(-1, len(known))
    columns = dict(zip(known, features.T, strict=True))
    codes = [
        np.ravel_multi_index([columns[name] for name in layer], [known[name] for name in layer])
        for layer in abstraction.layers
    ]
    numbers = np.eye(MAX_SLOTS + 1, dtype=np.float32)[[each.slot for each in decisions]]
    numbers[:, -1] = 1
    sample = Sample(np.column_stack(codes).astype(np.uint32), numbers)
    return Fit(abstraction, known, sample, by_frequency).blueprint()
