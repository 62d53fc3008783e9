"""A blueprint that is a small network. docs/formats.md describes the arrays."""

import functools
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.dice_inputs import (
    INPUTS,
    MOST_ACTIONS,
    OPTIONS,
    WIDTH,
    Inputs,
    new_inputs,
)
from bluffkit.policies.blueprint_rows import NOBODY_LEFT
from bluffkit.policies.dice.prospects import STRENGTHS
from bluffkit.rules import dice
from bluffkit.rules.dice.hands import MAX_HANDS
from bluffkit.runtime.aligned import LANES, LaneRows, padded, zero_rows
from bluffkit.runtime.archive import Arrays, require, vector
from bluffkit.runtime.portable import Buffer

DEPTH = 3  # layers after the first
FIRST_ROWS = INPUTS + 1 + (WIDTH + 1) * np.arange(DEPTH + 1)  # of those, and then the end
ROWS = int(FIRST_ROWS[-1])
OUTPUTS = OPTIONS * WIDTH + LANES  # of all the options, with room to load the last as lanes
HEAVIEST = 100  # of a weight or a strength, so that nothing overflows


class NodeCache(NamedTuple):
    """What a kernel last worked out for some public states, and its room to do so.

    A search meets the same states over and over. Only one thread may use this.
    """

    key: NDArray[np.int64]  # [slot]
    size: NDArray[np.int64]  # [slot] its number of actions
    actions: NDArray[np.int64]  # [slot, action, field]
    weight: LaneRows  # [slot, output] a hand's chances are in step with these
    summary: NDArray[np.int64]  # [slot, action] the mover's after it, or 0 until that is asked for
    inputs: Inputs  # of the node that was filled last, as are the scores
    score: LaneRows  # [1, output] in doublings
    units: LaneRows  # [2 * OPTIONS, unit] of two layers in turn
    by_face: LaneRows  # [face, dice of it]
    held: NDArray[np.float64]  # [face]
    scale: LaneRows  # [1, hand] which turns its weights into chances


class Networks(NamedTuple):
    """Those of one or more blueprints, as kernels read them."""

    rows: LaneRows  # [network * ROWS + row, unit] each layer's inputs, and then its bias
    first_row: NDArray[np.int64]  # [blueprint]
    checksum: NDArray[np.int64]  # [blueprint] which tells networks apart
    fewest: NDArray[np.int64]  # [blueprint] players; with fewer left, another part plays
    nodes: NodeCache


def new_node_cache(slots: int = 1) -> NodeCache:
    return NodeCache(
        np.zeros(slots, np.int64),
        np.zeros(slots, np.int64),
        np.zeros((slots, MOST_ACTIONS, 3), np.int64),
        zero_rows(slots, OUTPUTS),
        np.zeros((slots, MOST_ACTIONS), np.int64),
        new_inputs(),
        zero_rows(1, OUTPUTS),
        zero_rows(2 * OPTIONS, WIDTH),
        zero_rows(dice.MAX_SIDES + 1, LANES),
        np.zeros(dice.MAX_SIDES + 1),
        zero_rows(1, padded(MAX_HANDS)),
    )


def _alone(checksum: int, fewest: int) -> tuple[Buffer, Buffer, Buffer]:
    return np.zeros(1, np.int64), np.array([checksum]), np.array([fewest])


def layers_in(rows: LaneRows) -> list[LaneRows]:
    """Views of one network's."""
    return np.split(rows, FIRST_ROWS[:-1])


@dataclass(frozen=True, eq=False)
class NetworkBlueprint:
    fewest: int  # players; with fewer left, the heads-up part plays
    weight: NDArray[np.float16]  # [row, unit]
    # As in `Prospects`. Advice needs it to price a move, but play does not.
    strength: NDArray[np.float16] = field(default_factory=lambda: np.zeros(STRENGTHS, np.float16))

    KIND = "network"

    @functools.cached_property
    def arrays(self) -> Networks:
        rows, checksum = zero_rows(ROWS, WIDTH), zlib.crc32(self.weight.tobytes())
        rows[:] = self.weight
        return Networks(rows, *_alone(checksum, self.fewest), new_node_cache())

    def to_arrays(self) -> Arrays:
        return {
            "weight": self.weight.ravel(),
            "strength": self.strength.ravel(),
            "fewest_players": np.array([self.fewest], np.uint8),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        weight, strength = (vector(arrays, name, np.float16) for name in ("weight", "strength"))
        fewest = int(arrays["fewest_players"][0])
        require(np.abs(weight) <= HEAVIEST, np.abs(strength) <= HEAVIEST, fewest in (2, 3))
        return cls(fewest, weight.reshape(ROWS, WIDTH), strength.reshape(STRENGTHS))


NO_NETWORKS = Networks(zero_rows(0, WIDTH), *_alone(0, NOBODY_LEFT), new_node_cache())


def join_networks(every: Sequence[Networks]) -> Networks:
    """A blueprint for each, in order. One that is given twice is stored once."""
    distinct = {id(own.rows): own.rows for own in every}
    starts = np.cumsum([0, *map(len, distinct.values())])
    rows = zero_rows(starts[-1], WIDTH)
    np.concatenate(list(distinct.values()), out=rows)
    return Networks(
        rows,
        starts[[list(distinct).index(id(own.rows)) for own in every]],
        np.concatenate([own.checksum for own in every]),
        np.concatenate([own.fewest for own in every]),
        new_node_cache(),
    )


def with_nodes(networks: Networks, slots: int) -> Networks:
    """For one thread. With no network there is nothing to keep."""
    return networks._replace(nodes=new_node_cache(slots)) if len(networks.rows) else networks
