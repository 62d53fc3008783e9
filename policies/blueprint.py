"""A blueprint: rows in layers, as Monte Carlo CFR learns them or as they are fitted to a player."""

import functools
import itertools
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.layers import (
    ACTION_SETS,
    MAX_SLOTS,
    MOST_CASES,
    MOST_INPUTS,
    MOST_OWN,
    Abstraction,
    Tabulated,
)
from bluffkit.policies.blueprint_rows import BlueprintRows, Blueprints, lone_blueprint, no_rows
from bluffkit.runtime.archive import Arrays, is_index, require, vector

_FIRST_OWN = 128  # in a file, the number of the first feature of the user's own
HEAVIEST = 255  # the weight of a row's likeliest move


@dataclass(frozen=True, eq=False)
class Blueprint:
    abstraction: Abstraction
    features: Mapping[str, int]  # all of the game's, with their sizes
    fewest: int  # players; with fewer left, the heads-up part plays
    rows: BlueprintRows
    reach: NDArray[np.float16]  # [row] its share of decisions, times REACH_UNIT

    KIND = "layers"
    REACH_UNIT = 2.0**15  # which keeps the rarest within a half float's range

    @functools.cached_property
    def arrays(self) -> Blueprints:
        return lone_blueprint(self.rows, self.fewest, self.abstraction, self.features)

    @property
    def row_count(self) -> int:
        """Of those that play."""
        return int(np.count_nonzero(np.diff(self.rows.first_entry)))

    @property
    def parents(self) -> NDArray[np.int64]:
        """[row] with the root as its own."""
        children = np.diff(self.rows.first_child)
        return np.append(0, np.repeat(np.arange(len(children)), children))

    def keeping(self, wanted: NDArray[np.bool_]) -> Self:
        """With these rows and their ancestors. What the others reached goes to their parents."""
        parents, kept, reach = self.parents, wanted.copy(), self.reach.astype(np.float64)
        kept[0] = True
        for _ in self.abstraction.layers:
            kept[parents[kept]] = True
        for _ in self.abstraction.layers:
            moved = np.where(kept, 0, reach)
            reach += np.bincount(parents, moved, len(reach)) - moved
        code, first_child, first_entry, slot, weight = self.rows
        entries, renamed = np.repeat(kept, np.diff(first_entry)), np.append(0, kept.cumsum())
        rows = BlueprintRows(
            code[kept],
            renamed[first_child[np.append(kept, True)]].astype(np.int32),
            np.append(0, np.diff(first_entry)[kept].cumsum()).astype(np.int32),
            slot[entries],
            weight[entries],
        )
        return type(self)(
            self.abstraction, self.features, self.fewest, rows, reach[kept].astype(np.float16)
        )

    def to_arrays(self) -> Arrays:
        layers, names, own = self.abstraction.layers, list(self.features), self.abstraction.features
        numbers = {
            name: number for number, name in (*enumerate(names), *enumerate(own, _FIRST_OWN))
        }
        spelled, arrays = spell_own(self.abstraction), Arrays()
        if spelled:
            arrays["own"] = np.frombuffer(json.dumps(spelled).encode(), np.uint8)
        return (
            arrays
            | self.rows._asdict()
            | {
                "reach": self.reach,
                "fact": np.array([numbers[name] for name in self.abstraction.names], np.uint8),
                "first_fact": np.cumsum([0, *map(len, layers)], dtype=np.int32),
                "fewest_players": np.array([self.fewest], np.uint8),
                "every_move": np.array([self.abstraction.action_set], np.uint8),
            }
        )

    @classmethod
    def from_arrays(cls, arrays: Arrays, features: Mapping[str, int]) -> Self:
        rows = BlueprintRows(
            *(vector(arrays, name, like.dtype.type) for name, like in no_rows()._asdict().items())
        )
        reach, first_feature = vector(arrays, "reach", np.float16), arrays["first_fact"]
        own, actions = read_own("own" in arrays and json.loads(arrays["own"].tobytes()), features)
        by_number = dict((*enumerate(features), *enumerate(own, _FIRST_OWN)))
        names = [by_number[number] for number in vector(arrays, "fact", np.uint8).tolist()]
        count, entries, fewest = len(rows.code), len(rows.entry_slot), arrays["fewest_players"][0]
        require(
            len(rows.first_child) == len(rows.first_entry) == len(reach) + 1 == count + 1,
            len(rows.entry_weight) == entries,
            is_index(rows.first_child - 1, count - 1),
            is_index(rows.first_entry, entries),
            is_index(first_feature, len(names)),
            rows.entry_slot < MAX_SLOTS,
            rows.entry_weight > 0,
            (reach >= 0) & (reach < np.inf),
            fewest in (2, 3),
        )
        layers = tuple(tuple(names[a:b]) for a, b in itertools.pairwise(first_feature))
        abstraction = Abstraction(layers, own, actions or ACTION_SETS[arrays["every_move"][0]])
        abstraction.plan(features)  # which checks it
        blueprint = cls(abstraction, features, int(fewest), rows, reach)
        owner = np.repeat(np.arange(count), np.diff(rows.first_entry))
        depth = np.zeros(count, np.int64)
        for _ in range(len(layers) + 1):
            depth[1:] = depth[blueprint.parents[1:]] + 1
        require(
            depth <= len(layers),
            np.diff(blueprint.parents[1:] << 32 | rows.code[1:]) > 0,
            np.diff(owner * MAX_SLOTS + rows.entry_slot) > 0,
        )
        return blueprint


def spell_own(abstraction: Abstraction) -> dict[str, Any] | None:
    """The user's features and actions for JSON, if there are any. Their answers are in runs."""

    def in_runs(own: Tabulated) -> dict[str, Any]:
        starts = np.flatnonzero(np.append(True, own.values[1:] != own.values[:-1]))
        repeats = np.diff(starts, append=len(own.values)).tolist()
        return own._asdict() | {"values": own.values[starts].tolist(), "repeats": repeats}

    parts = {"features": abstraction.features, "actions": abstraction.own_actions}
    spelled = {kind: {name: in_runs(own[name]) for name in own} for kind, own in parts.items()}
    return spelled if any(parts.values()) else None


def read_own(spelled: Any, known: Mapping[str, int]) -> list[dict[str, Tabulated]]:
    def tabulated(own: Mapping[str, Any]) -> Tabulated:
        inputs, cases = tuple(own["inputs"]), math.prod(known[name] for name in own["inputs"])
        require(sum(own["repeats"]) == cases <= MOST_CASES, len(inputs) <= MOST_INPUTS)
        values = np.repeat(np.array(own["values"], np.int16), own["repeats"])
        return Tabulated(inputs, values, tuple(own["labels"]))

    features, actions = parts = [
        {name: tabulated(own) for name, own in (spelled[kind] if spelled else {}).items()}
        for kind in ("features", "actions")
    ]
    require(len(actions) <= MAX_SLOTS, len(features) <= MOST_OWN, not features.keys() & known)
    require(*((own.values >= 0) & (own.values < len(own.labels)) for own in features.values()))
    return parts
