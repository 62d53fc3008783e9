"""Grow a decision tree on examples of a strategy, by least squares."""

import itertools

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_range_features import FEATURES, LEVELS
from bluffkit.policies.skull.tree import LEAF, WIDTH, Tree, tree_of
from bluffkit.runtime.aligned import LANES, LaneRows, zero_rows
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.lanes import load, spread, store, total
from bluffkit.runtime.threads import Workers

# An example is a row of bytes: its features, each slot's chance, and its weight, both out of FULL.
Examples = NDArray[np.uint8]
CHANCES, FULL = len(FEATURES), 255
WEIGHT = CHANCES + WIDTH
_EXAMPLE, _SUM = CHANCES * LEVELS, CHANCES * LEVELS + 1  # rows after the histograms
_LEAST_WEIGHT = 1.0  # on each side of a split
_JOB = 200_000  # examples


def grow_tree(
    examples: Examples, least_gain: float, least_chance: float, workers: Workers, unit: int = 1
) -> Tree:
    """A node splits if that cuts the weighted squared error by `least_gain`. Examples move.

    A row's weights are multiples of `unit`.
    """
    bounds, levels = np.array([[0, len(examples)]]), []
    while len(bounds):
        splits, sums = np.zeros((len(bounds), 3), np.int64), zero_rows(len(bounds), LANES)
        cuts = np.flatnonzero(np.diff((bounds[:, 1] - bounds[:, 0]).cumsum() // _JOB, prepend=0))
        jobs = [
            (examples, bounds[a:b], least_gain, splits[a:b], sums[a:b], zero_rows(_SUM + 1, LANES))
            for a, b in itertools.pairwise([0, *cuts, len(bounds)])
        ]
        workers.map(lambda job: _split_all(*job), jobs)
        is_leaf = splits[:, 0] == LEAF
        levels.append((splits[:, 0], splits[:, 1], sums[is_leaf]))
        (starts, ends), middles = bounds[~is_leaf].T, splits[~is_leaf, 2]
        bounds = np.column_stack([starts, middles, middles, ends]).reshape(-1, 2)
    fact, threshold, sums = map(np.concatenate, zip(*levels, strict=True))
    weights = sums[:, WIDTH].astype(np.float64)
    chances = sums[:, :WIDTH] / np.maximum(weights, 1e-9)[:, None]
    reach, rows = weights / max(weights.sum(), 1e-9), _rounded(chances, least_chance, unit)
    return tree_of(fact.astype(np.uint8), threshold.astype(np.uint8), rows, reach)


def _rounded(chances: NDArray[np.float64], least_chance: float, unit: int) -> NDArray[np.uint8]:
    """Every row comes to exactly FULL, so that its chances in an export give its weights back."""
    chances = np.where(chances >= least_chance, chances, 0) + 1e-9
    running = np.round(chances.cumsum(axis=1) / chances.sum(axis=1, keepdims=True) * FULL / unit)
    return np.asarray(unit * np.diff(running, prepend=0), np.uint8)


@kernel
def _split_all(
    examples: Examples,
    bounds: NDArray[np.int64],
    least_gain: float,
    splits: NDArray[np.int64],
    sums: LaneRows,
    histograms: LaneRows,
) -> None:
    """For each node, the feature, the threshold and where the second child's examples begin."""
    for node in range(len(bounds)):
        start, end = bounds[node]
        _count(examples[start:end], histograms)
        store(sums, node, 0, load(histograms, _SUM, 0))
        feature, threshold = _best_split(histograms, least_gain)
        while start < end and feature != LEAF:
            if examples[start, feature] < threshold:
                start += 1
            elif examples[end - 1, feature] >= threshold:
                end -= 1
            else:
                one, other = examples[start], examples[end - 1]
                for column in range(WEIGHT + 1):
                    one[column], other[column] = other[column], one[column]
        splits[node, 0], splits[node, 1], splits[node, 2] = feature, threshold, start


@step
def _count(examples: Examples, histograms: LaneRows) -> None:
    """For each value of each feature, the weighted chances, and in the last lane the weight."""
    whole = spread(0.0)
    for index in range(len(examples)):
        example = examples[index]
        for slot in range(WIDTH):
            histograms[_EXAMPLE, slot] = example[CHANCES + slot]
        histograms[_EXAMPLE, WIDTH] = FULL
        weighted = load(histograms, _EXAMPLE, 0) * (example[WEIGHT] / FULL**2)
        whole += weighted
        for feature in range(CHANCES):
            row = np.uint64(feature * LEVELS) + example[feature]
            store(histograms, row, 0, load(histograms, row, 0) + weighted)
    store(histograms, _SUM, 0, whole)


@step
def _best_split(histograms: LaneRows, least_gain: float) -> tuple[int, int]:
    """It leaves the histograms clear."""
    whole, weight = load(histograms, _SUM, 0), histograms[_SUM, WIDTH]
    best, found = least_gain, (LEAF, 0)
    for feature in range(CHANCES):
        below, lower, last = spread(0.0), 0.0, 0
        for value in range(LEVELS):
            row = feature * LEVELS + value
            if histograms[row, WIDTH] == 0:
                continue
            # Rounding in a large node's sums must not pass for a few examples.
            if min(lower, weight - lower) >= _LEAST_WEIGHT + 1e-3 * weight:
                apart = below * (1 / lower) - (whole - below) * (1 / (weight - lower))
                gain = total(apart * apart) * lower * (weight - lower) / weight
                if gain > best:
                    best, found = gain, (feature, (last + value + 1) // 2)
            below, lower, last = (
                below + load(histograms, row, 0),
                lower + histograms[row, WIDTH],
                value,
            )
            store(histograms, row, 0, 0.0)
    return found
