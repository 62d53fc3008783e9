"""A blueprint's rows as kernels read them. docs/formats.md describes the arrays."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.layers import MAX_FEATURES, NO_ROW, Abstraction, Views, join_views
from bluffkit.policies.policy import Mix
from bluffkit.policies.rows import find_row, normalised
from bluffkit.rules import tally
from bluffkit.runtime.portable import Buffer, portable

NOBODY_LEFT = tally.SLOTS + 1


class BlueprintRows(NamedTuple):
    code: NDArray[np.uint32]  # [row] the features of its layer, as the digits of one number
    first_child: NDArray[np.int32]  # [row + 1] children are consecutive, and sorted by code
    first_entry: NDArray[np.int32]  # [row + 1]
    entry_slot: NDArray[np.uint8]  # [entry] an abstract action
    entry_weight: NDArray[np.uint8]  # [entry] relative to the others in its row


class Blueprints(NamedTuple):
    """The rows of one or more blueprints."""

    rows: BlueprintRows
    root: NDArray[np.int64]  # [blueprint]
    fewest: NDArray[np.int64]  # [blueprint] players; with fewer left, a heads-up table plays
    plan: NDArray[np.int64]  # [blueprint, step, 3]
    views: Views


def no_rows() -> BlueprintRows:
    none = np.zeros(0, np.uint8)
    return BlueprintRows(
        np.zeros(1, np.uint32), np.ones(2, np.int32), np.zeros(2, np.int32), none, none
    )


def lone_blueprint(
    rows: BlueprintRows, fewest: int, abstraction: Abstraction, known: Mapping[str, int]
) -> Blueprints:
    plan, views = np.array([abstraction.plan(known)]), abstraction.view(known)
    return Blueprints(rows, np.zeros(1, np.int64), np.array([fewest]), plan, views)


NO_BLUEPRINT = lone_blueprint(no_rows(), NOBODY_LEFT, Abstraction(()), {})


def join_blueprints(blueprints: Sequence[Blueprints]) -> Blueprints:
    """A blueprint for each, in order. One that is given twice is stored once."""
    roots: dict[int, int] = {}
    parts, row, entry = [], 0, 0
    for rows in {id(blueprints.rows): blueprints.rows for blueprints in blueprints}.values():
        roots[id(rows)] = row
        parts.append(
            rows._replace(
                code=np.append(rows.code, np.uint32(0)),  # a spare row keeps the indices' ends
                first_child=rows.first_child + row,
                first_entry=rows.first_entry + entry,
            )
        )
        row, entry = row + len(rows.first_child), entry + len(rows.entry_slot)
    return Blueprints(
        BlueprintRows(*map(np.concatenate, zip(*parts, strict=True))),
        np.array([roots[id(blueprints.rows)] for blueprints in blueprints]),
        np.concatenate([blueprints.fewest for blueprints in blueprints]),
        np.concatenate([blueprints.plan for blueprints in blueprints]),
        join_views([blueprints.views for blueprints in blueprints]),
    )


@portable
def row_moves(
    blueprints: Blueprints,
    blueprint: int,
    offered: int,
    mix: Mix,
) -> int:
    """Fill in the moves of the deepest row that has any on offer. Returns how many.

    `offered` has a bit for each abstract action that is legal.
    """
    moves, chances, (features, abstract_actions) = mix
    row, code, playing = int(blueprints.root[blueprint]), 0, NO_ROW
    for step in range(MAX_FEATURES):
        code = (
            code * blueprints.plan[blueprint, step, 1]
            + features[blueprints.plan[blueprint, step, 0]]
        )
        if blueprints.plan[blueprint, step, 2]:
            rows = blueprints.rows
            found = find_row(
                rows.code, int(rows.first_child[row]), int(rows.first_child[row + 1]), code
            )
            if len(found) == 0:
                break
            row, code = found.start, 0
            for entry in range(rows.first_entry[row], rows.first_entry[row + 1]):
                if offered >> int(rows.entry_slot[entry]) & 1:
                    playing = row
                    break
    return (
        0
        if playing == NO_ROW
        else _on_offer(blueprints.rows, playing, abstract_actions, offered, moves, chances)
    )


@portable
def _on_offer(
    rows: BlueprintRows,
    row: int,
    abstract_actions: Buffer,
    offered: int,
    moves: Buffer,
    chances: Buffer,
) -> int:
    count = 0
    for entry in range(rows.first_entry[row], rows.first_entry[row + 1]):
        if offered >> int(rows.entry_slot[entry]) & 1:
            place, moves[count], chances[count] = 0, abstract_actions[rows.entry_slot[entry]], 0.0
            while moves[place] != moves[count]:  # two abstract actions may be one move
                place += 1
            chances[place] += float(rows.entry_weight[entry])
            count += place == count
    return normalised(chances, count)


def as_views(blueprints: Blueprints) -> Blueprints:
    """Python reads a memory view far faster than an array."""
    rows, *rest, own = blueprints
    views: list[Any] = [
        BlueprintRows._make(array.data for array in rows),
        *(array.data for array in rest),
        Views._make(array.data for array in own),
    ]
    return Blueprints._make(views)
