"""The forward pass for one row of inputs, inside a kernel. It skips the units that are zero."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.aligned import LANES, LaneRows, zero_rows
from bluffkit.runtime.jit import routine
from bluffkit.runtime.lanes import load, store
from bluffkit.runtime.networks.layers import Layers

_PANEL = 3 * LANES  # columns whose sums stay in registers


class Panels(NamedTuple):
    """Layers with their columns padded to whole panels."""

    rows: LaneRows  # each panel of each layer in turn: [input, then bias; column]
    sizes: NDArray[np.int64]  # [layer + 1]


class Activations(NamedTuple):
    values: LaneRows  # [layer + 1, unit] of which the first are the inputs
    active: NDArray[np.int64]


def to_panels(layers: Layers) -> Panels:
    padded = (np.pad(layer, ((0, 0), (0, -layer.shape[1] % _PANEL))) for layer in layers)
    joined = np.vstack(
        [part for each in padded for part in np.hsplit(each, each.shape[1] // _PANEL)]
    )
    rows = zero_rows(*joined.shape)
    rows[:] = joined
    return Panels(rows, np.array([len(layers[0]) - 1, *(layer.shape[1] for layer in layers)]))


def new_activations(*networks: Panels) -> Activations:
    widest = _PANEL + max(int(network.sizes.max()) for network in networks)
    deepest = max(len(network.sizes) for network in networks)
    return Activations(zero_rows(deepest, widest - widest % _PANEL), np.zeros(widest, np.int64))


@routine
def evaluate(network: Panels, activations: Activations) -> int:
    """Returns the row of the activations that has the logits."""
    (rows, sizes), (values, active), first = network, activations, 0
    for layer in range(len(sizes) - 1):
        count, least = 0, 0.0 if layer < len(sizes) - 2 else -np.inf
        for unit in range(sizes[layer]):
            active[count] = unit
            count += values[layer, unit] != 0
        for column in range(0, sizes[layer + 1], _PANEL):
            bias = first + sizes[layer]
            low, middle = load(rows, bias, 0), load(rows, bias, LANES)
            high = load(rows, bias, 2 * LANES)
            for index in range(count):
                source = np.uint64(active[index])  # unsigned, so it needs no check of its sign
                value, row = values[layer, source], np.uint64(first) + source
                low += value * load(rows, row, 0)
                middle += value * load(rows, row, LANES)
                high += value * load(rows, row, 2 * LANES)
            store(values, layer + 1, column, max(low, least))
            store(values, layer + 1, column + LANES, max(middle, least))
            store(values, layer + 1, column + 2 * LANES, max(high, least))
            first = bias + 1
    return len(sizes) - 1
