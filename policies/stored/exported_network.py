"""Read a dice network from an export of version 3, which has a row for each input of a layer."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from bluffkit.abstractions.dice_inputs import INPUT_NAMES, WIDTH
from bluffkit.policies.dice.network import DEPTH, HEAVIEST, ROWS, NetworkBlueprint
from bluffkit.policies.dice.prospects import STRENGTHS
from bluffkit.policies.export.records import (
    STRENGTH,
    UNIT,
    Record,
    unreadable,
)
from bluffkit.runtime.errors import InputError

_UNITS = [f"{UNIT} {unit}" for unit in range(WIDTH)]
_ROWS = [
    f"layer {layer}; {name}"
    for layer in range(DEPTH + 1)
    for name in (*(_UNITS if layer else INPUT_NAMES), "bias")
]


def read_network(about: Mapping[str, Any], records: Iterable[Record]) -> NetworkBlueprint:
    """A weight that is missing is 0."""
    weight, strength = np.zeros((ROWS, WIDTH), np.float16), np.zeros(STRENGTHS, np.float16)
    for record in records:
        if not all(abs(number) <= HEAVIEST for number in record.moves.values()):
            raise InputError(f"the numbers at {record.place} must be within {HEAVIEST} of 0")
        try:
            if record.position.startswith(STRENGTH):
                _, kind, key = record.position.split()
                strength[int(kind), int(key)] = record.moves[STRENGTH]
            else:
                units = [_UNITS.index(name) for name in record.moves]
                weight[_ROWS.index(record.position), units] = list(record.moves.values())
        except (LookupError, ValueError):
            raise unreadable(record) from None
    return NetworkBlueprint(int(about["fewest_players"]), weight, strength)
