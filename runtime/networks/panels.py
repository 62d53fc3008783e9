"""A network's weights in the order in which a kernel reads them. This needs no numba."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.aligned import LANES, LaneRows, zero_rows
from bluffkit.runtime.networks.layers import Layers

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
