"""The rows of a blueprint, as records."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bluffkit.abstractions.layers import ACTION_SETS, Abstraction
from bluffkit.abstractions.own import slots_of
from bluffkit.policies.blueprint import HEAVIEST, Blueprint, read_own, spell_own
from bluffkit.policies.blueprint_rows import BlueprintRows
from bluffkit.policies.export.records import Batch, Filter, Record, batch_of, shares, unreadable
from bluffkit.policies.rows import starts_of
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.errors import InputError

FULL_TABLE = "full table"


class Words(NamedTuple):
    features: Mapping[str, int]
    labels: Mapping[str, Sequence[str]]  # for the features that are not plain counts
    slots: Sequence[str]


def _words(rules: Rules, abstraction: Abstraction) -> Words:
    known, own = rules.spec.features, abstraction.features
    labels = known.LABELS | {name: each.labels for name, each in own.items()}
    return Words(abstraction.sizes(known.FEATURES), labels, slots_of(known, abstraction))


def describe_blueprint(rules: Rules, blueprint: Blueprint) -> dict[str, Any]:
    """What a reader needs beside the rows."""
    abstraction, words = blueprint.abstraction, _words(rules, blueprint.abstraction)
    book = {
        "fewest_players": blueprint.fewest,
        "every_move": abstraction.action_set,
        "layers": abstraction.layers,
        "labels": {name: own for name, own in words.labels.items() if name in abstraction.names},
        "slots": words.slots,
    }
    own = spell_own(abstraction)
    return book | {"own": own} if own else book


def blueprint_batches(rules: Rules, blueprint: Blueprint, wanted: Filter) -> Iterator[Batch]:
    blueprint = blueprint.keeping(
        blueprint.reach / Blueprint.REACH_UNIT >= np.float64(wanted.least_reach)
    )
    words, (code, _, first_entry, slot, weight) = (
        _words(rules, blueprint.abstraction),
        blueprint.rows,
    )
    positions, depths = [""], [0]
    for row, parent in enumerate(blueprint.parents.tolist()[1:], 1):
        told = spell_layer(words, blueprint.abstraction.layers[depths[parent]], int(code[row]))
        positions.append(f"{positions[parent]}; {told}" if parent else told)
        depths.append(depths[parent] + 1)
        entries = slice(first_entry[row], first_entry[row + 1])
        slots, weights = slot[entries].tolist(), weight[entries].tolist()
        moves = {
            words.slots[each]: share / sum(weights)
            for each, share in zip(slots, weights, strict=True)
            if each < len(words.slots)
        }
        if moves:
            reach = float(blueprint.reach[row]) / Blueprint.REACH_UNIT
            yield batch_of([Record(FULL_TABLE, positions[row], "", reach, moves)])


def spell_layer(words: Words, layer: Sequence[str], code: int) -> str:
    told = []
    for feature in reversed(layer):
        code, value = divmod(code, words.features[feature])
        told.append(
            f"{feature}={words.labels[feature][value] if feature in words.labels else value}"
        )
    return " ".join(reversed(told))


def read_blueprint(rules: Rules, about: Mapping[str, Any], records: Iterable[Record]) -> Blueprint:
    known = rules.spec.features.FEATURES
    own, actions = read_own(about.get("own"), known)
    layers = tuple(map(tuple, about["layers"]))
    abstraction = Abstraction(layers, own, actions or ACTION_SETS[about["every_move"]])
    words = _words(rules, abstraction)
    found: dict[tuple[int, ...], tuple[float, list[tuple[int, float]]]] = {}
    for record in records:
        try:
            told = record.position.split(";")
            pairs = zip(layers[: len(told)], told, strict=True)
            path = tuple(read_layer(words, layer, text) for layer, text in pairs)
            moves = [(words.slots.index(move), chance) for move, chance in shares(record)]
        except (KeyError, ValueError) as error:
            raise (error if isinstance(error, InputError) else unreadable(record)) from None
        if path in found:
            raise InputError(f"the row {record.place} is given twice")
        found[path] = min(record.reach, 1.0), sorted(moves)
    paths = {path[:length] for path in found for length in range(len(path) + 1)} | {()}
    order = sorted(paths, key=lambda path: (len(path), path))
    number = {path: row for row, path in enumerate(order)}
    rows = [found.get(path, (0.0, [])) for path in order]
    entries = [
        (row, slot, max(round(HEAVIEST * chance / max(share for _, share in moves)), 1))
        for row, (_, moves) in enumerate(rows)
        for slot, chance in moves
    ]
    owner, slot, weight = np.array(entries, np.int32).reshape(-1, 3).T
    parents = np.array([number[path[:-1]] for path in order[1:]], np.int32)
    arrays = BlueprintRows(
        np.array([0, *(path[-1] for path in order[1:])], np.uint32),
        1 + starts_of(parents, len(order)),
        starts_of(owner, len(order)),
        slot.astype(np.uint8),
        weight.astype(np.uint8),
    )
    reach = np.array([Blueprint.REACH_UNIT * share for share, _ in rows], np.float16)
    return Blueprint(abstraction, known, int(about["fewest_players"]), arrays, reach)


def read_layer(words: Words, layer: Sequence[str], text: str) -> int:
    code = 0
    for feature, told in zip(layer, text.split(), strict=True):
        name, label = told.split("=")
        value = words.labels[feature].index(label) if feature in words.labels else int(label)
        if name != feature or not 0 <= value < words.features[feature]:
            raise ValueError(told)
        code = code * words.features[feature] + value
    return code
