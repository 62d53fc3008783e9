"""A network's weights in the order in which a kernel reads them. This needs no numba."""

import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.aligned import LANES, LaneRows, zero_rows
from bluffkit.runtime.networks.layers import Layers
from bluffkit.runtime.portable import twinned

PANEL = 3 * LANES  # columns whose sums stay in registers


class Layer(NamedTuple):
    """Its weights are [input, output], and one more row for the bias."""

    inputs: int
    outputs: int
    first_row: int  # among the panels


class Panels(NamedTuple):
    """Layers with their columns padded to whole panels."""

    rows: LaneRows  # each panel of each layer in turn: [input, then bias; column]
    sizes: NDArray[np.int64]  # [layer + 1]


def to_panels(layers: Layers) -> Panels:
    padded = (np.pad(layer, ((0, 0), (0, -layer.shape[1] % PANEL))) for layer in layers)
    joined = np.vstack(
        [part for each in padded for part in np.hsplit(each, each.shape[1] // PANEL)]
    )
    rows = zero_rows(*joined.shape)
    rows[:] = joined
    return Panels(rows, np.array([len(layers[0]) - 1, *(layer.shape[1] for layer in layers)]))


class Activations(NamedTuple):
    values: LaneRows  # [layer + 1, unit] of which the first are the inputs
    active: NDArray[np.int64]


def new_activations(*networks: Panels) -> Activations:
    widest = PANEL + max(int(network.sizes.max()) for network in networks)
    deepest = max(len(network.sizes) for network in networks)
    return Activations(zero_rows(deepest, widest - widest % PANEL), np.zeros(widest, np.int64))


@twinned("bluffkit.runtime.networks.kernels")
def evaluate(network: Panels, activations: Activations) -> int:
    """Returns the row of the activations that has the logits."""
    rows, values, last = network.rows, activations.values, len(network.sizes) - 1
    for index, (inputs, outputs) in enumerate(itertools.pairwise(network.sizes.tolist()), 1):
        panels, rows = np.split(rows, [(inputs + 1) * -(-outputs // PANEL)])
        panels = panels.reshape(-1, inputs + 1, PANEL)
        sums = (values[index - 1, :inputs] @ panels[:, :-1] + panels[:, -1]).ravel()
        values[index, : len(sums)] = sums if index == last else np.maximum(sums, 0)
    return last
