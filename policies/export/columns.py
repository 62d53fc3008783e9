"""A lookup table's rows, with a column for each feature and for each abstract action."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from bluffkit.abstractions.own import CHANCE, DEPTH, REACH, value_of
from bluffkit.policies.export.blueprints import FULL_TABLE
from bluffkit.policies.export.records import Record, plain
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.spreadsheet import read_number

_FIRST_VERSION = 4
_DECIMALS = re.compile(r"(?<=[0-9])[.,]0+$")  # which a spreadsheet may add


class Columns(NamedTuple):
    layers: list[list[str]]
    slots: dict[str, str]  # by their columns

    @classmethod
    def of(cls, about: Mapping[str, Any]) -> Self | None:
        """None for any other kind of export."""
        if about.get("kind") != "layers" or about["version"] < _FIRST_VERSION:
            return None
        slots = {CHANCE + re.sub(r"\W+", "_", slot): slot for slot in about["book"]["slots"]}
        return cls(about["book"]["layers"], slots)

    @property
    def names(self) -> list[str]:
        return [DEPTH, *(name for layer in self.layers for name in layer), *self.slots, REACH]

    def cells(self, record: Record) -> dict[str, Any]:
        """Those that are not empty. Four decimals give every stored weight back."""
        told = (each.split("=") for each in record.position.replace(";", "").split())
        cells: dict[str, Any] = {DEPTH: record.position.count(";") + 1}
        cells |= {name: value_of(label) for name, label in told}
        for column, slot in self.slots.items():
            if slot in record.moves:
                cells[column] = round(record.moves[slot], 4)
        return cells | {REACH: float(f"{record.reach:.2g}")}

    def record(self, cells: Mapping[str, Any], place: str) -> Record:
        given = {name: plain(str(cell)) for name, cell in cells.items() if cell not in ("", None)}
        depth = int(read_number(_DECIMALS.sub("", given.get(DEPTH, "")), f"{place}: {DEPTH}", True))
        for number, layer in enumerate(self.layers):
            for name in layer:
                if (name in given) != (number < depth):
                    state = "empty" if number < depth else "given"
                    raise InputError(f"{place}: {name} is {state}, in a row whose depth is {depth}")
        position = "; ".join(
            " ".join(f"{name}={_DECIMALS.sub('', given[name])}" for name in layer)
            for layer in self.layers[:depth]
        )
        moves = {
            slot: read_number(given[column], f"{place}: {column}")
            for column, slot in self.slots.items()
            if column in given
        }
        reach = read_number(given.get(REACH, "0"), f"{place}: {REACH}")
        return Record(FULL_TABLE, position, "", reach, moves)
