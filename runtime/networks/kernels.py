"""The forward pass for one row of inputs, inside a kernel. It skips the units that are zero."""

import numpy as np

from bluffkit.runtime.aligned import LANES, LaneRows
from bluffkit.runtime.jit import step
from bluffkit.runtime.lanes import load, store
from bluffkit.runtime.networks.panels import PANEL, Activations, Layer, Panels


def evaluate(network: Panels, activations: Activations) -> int:
    """Returns the row of the activations that has the logits."""
    (rows, sizes), first = network, 0
    for index in range(len(sizes) - 1):
        layer = Layer(sizes[index], sizes[index + 1], first)
        floor = 0.0 if index < len(sizes) - 2 else -np.inf
        first = apply_layer(rows, layer, activations, index, index + 1, floor)
    return len(sizes) - 1


@step
def apply_layer(
    rows: LaneRows, layer: Layer, activations: Activations, source: int, target: int, floor: float
) -> int:
    """From one row of the activations to another, held at or above the floor.

    Returns the row after the layer's last.
    """
    (values, active), count, first = activations, 0, layer.first_row
    for unit in range(layer.inputs):
        active[count] = unit
        count += values[source, unit] != 0
    for column in range(0, layer.outputs, PANEL):
        bias = first + layer.inputs
        low, middle = load(rows, bias, 0), load(rows, bias, LANES)
        high = load(rows, bias, 2 * LANES)
        for index in range(count):
            place = np.uint64(active[index])  # unsigned, so it needs no check of its sign
            value, row = values[source, place], np.uint64(first) + place
            low += value * load(rows, row, 0)
            middle += value * load(rows, row, LANES)
            high += value * load(rows, row, 2 * LANES)
        store(values, target, column, max(low, floor))
        store(values, target, column + LANES, max(middle, floor))
        store(values, target, column + 2 * LANES, max(high, floor))
        first = bias + 1
    return first
