"""The network's shape, and the file that holds its weights."""

import functools
import itertools
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.student.features import MOVE_INPUTS, SLOTS, STRETCHES, TURN_INPUTS
from bluffkit.runtime.aligned import LaneRows
from bluffkit.runtime.archive import (
    Arrays,
    Format,
    format_of,
    read_archive,
    reading,
    require,
    write_archive,
)
from bluffkit.runtime.networks.panels import PANEL, Layer, to_panels

STUDENT_FILE, STUDENT_FORMAT = "student.safetensors", Format("student", 1)
MEMORY, WIDTH = 32, 192
_LARGEST_WEIGHT = 1e3  # far above any that is learned, and too small for a sum to overflow


_SHAPES = {
    "move": (MOVE_INPUTS, PANEL),
    "gates_from_move": (PANEL, 3 * MEMORY),  # reset, update and candidate
    "gates_from_memory": (MEMORY, 3 * MEMORY),
    "turn": (TURN_INPUTS + 2 * MEMORY, WIDTH),  # the memories of the bidder and the next player
    "hidden": (WIDTH, WIDTH),
    "choice": (WIDTH, SLOTS + STRETCHES),
}
_ROWS = ((inputs + 1) * outputs // PANEL for inputs, outputs in _SHAPES.values())
*_FIRST_ROWS, ROWS = itertools.accumulate(_ROWS, initial=0)
LAYERS = {
    name: Layer(*shape, row)
    for (name, shape), row in zip(_SHAPES.items(), _FIRST_ROWS, strict=True)
}
NO_NETWORK: LaneRows = np.zeros((0, PANEL), np.float32)


class Network(NamedTuple):
    weights: Mapping[str, NDArray[np.float32]]

    def panels(self) -> LaneRows:
        """In the order in which a kernel reads them."""
        return to_panels([self.weights[name] for name in LAYERS]).rows

    def forgetful(self) -> "Network":
        """The same with its memory cleared every round: gates of zero leave a memory blank."""
        gates = ("gates_from_move", "gates_from_memory")
        return Network({**self.weights, **{name: 0 * self.weights[name] for name in gates}})


def write_network(path: Path, network: Network, header: Mapping[str, Any]) -> None:
    write_archive(path, STUDENT_FORMAT, header, dict(network.weights))


def student_in(path: Path) -> Path | None:
    """The file of weights that this is, under any name, or that this folder holds."""
    path = path / STUDENT_FILE if path.is_dir() else path
    if path.name == STUDENT_FILE and path.is_file():  # even if damaged, so that the error names it
        return path
    return path if format_of(path) == STUDENT_FORMAT.name else None


def read_network(path: Path) -> Network:
    _, arrays = read_archive(path, STUDENT_FORMAT)
    with reading(path, STUDENT_FORMAT):
        return network_of(arrays)


def network_of(arrays: Arrays) -> Network:
    for name, layer in LAYERS.items():
        weights = arrays[name]
        require(weights.dtype == np.float32, weights.shape == (layer.inputs + 1, layer.outputs))
        require(is_sound(weights))
    return Network({name: arrays[name] for name in LAYERS})


def is_sound(weights: NDArray[np.float32]) -> bool:
    return bool((np.abs(weights) <= _LARGEST_WEIGHT).all())


def shipped_path() -> Path:
    return Path(str(resources.files("bluffkit.shipped")), STUDENT_FILE)


@functools.cache
def shipped_network() -> Network:
    return read_network(shipped_path())
