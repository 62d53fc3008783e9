"""A blueprint: the part of a table that Monte Carlo CFR learns, as rows in layers."""

import functools
import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.layers import MAX_SLOTS, Abstraction
from bluffkit.policies.blueprint_rows import BlueprintRows, Blueprints, lone_blueprint, no_rows
from bluffkit.runtime.archive import Arrays, is_index, require, vector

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
        plan = self.abstraction.plan(self.features)
        return lone_blueprint(self.rows, self.fewest, self.abstraction.every_move, plan)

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
        layers, names = self.abstraction.layers, list(self.features)
        return self.rows._asdict() | {
            "reach": self.reach,
            "fact": np.array(
                [names.index(feature) for layer in layers for feature in layer], np.uint8
            ),
            "first_fact": np.cumsum([0, *map(len, layers)], dtype=np.int32),
            "fewest_players": np.array([self.fewest], np.uint8),
            "every_move": np.array([self.abstraction.every_move], np.uint8),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, features: Mapping[str, int]) -> Self:
        rows = BlueprintRows(
            *(vector(arrays, name, like.dtype.type) for name, like in no_rows()._asdict().items())
        )
        reach, first_feature = vector(arrays, "reach", np.float16), arrays["first_fact"]
        names = [list(features)[feature] for feature in vector(arrays, "fact", np.uint8)]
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
        abstraction = Abstraction(layers, bool(arrays["every_move"][0]))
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
