"""A dice network as records: a row for each input of each layer, with its weight to each unit."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from bluffkit.abstractions.dice_inputs import INPUT_NAMES, WIDTH
from bluffkit.policies.dice.network import DEPTH, HEAVIEST, ROWS, NetworkBlueprint
from bluffkit.policies.dice.prospects import STRENGTHS
from bluffkit.policies.export.blueprints import FULL_TABLE
from bluffkit.policies.export.records import (
    STRENGTH,
    UNIT,
    Batch,
    Filter,
    Record,
    batch_of,
    unreadable,
)
from bluffkit.runtime.errors import InputError

_UNITS = [f"{UNIT} {unit}" for unit in range(WIDTH)]
_ROWS = [
    f"layer {layer}; {name}"
    for layer in range(DEPTH + 1)
    for name in (*(_UNITS if layer else INPUT_NAMES), "bias")
]


def describe_network(blueprint: NetworkBlueprint) -> dict[str, Any]:
    return {"fewest_players": blueprint.fewest}


def network_batches(blueprint: NetworkBlueprint, wanted: Filter) -> Iterator[Batch]:
    if not wanted.allows(FULL_TABLE):
        return
    for name, weights in zip(_ROWS, blueprint.weight, strict=True):
        moves = {_UNITS[unit]: float(weights[unit]) for unit in np.flatnonzero(weights)}
        if moves:
            yield batch_of([Record(FULL_TABLE, name, "", 1.0, moves)])
    for kind, key in () if wanted.is_terse else np.argwhere(blueprint.strength).tolist():
        moves = {STRENGTH: float(blueprint.strength[kind, key])}
        yield batch_of([Record(FULL_TABLE, f"{STRENGTH} {kind} {key}", "", 1.0, moves)])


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
