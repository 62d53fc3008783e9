"""The public tree of a spot, and what a game must say to have one solved."""

from abc import abstractmethod
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules.public import PublicGame, PublicState
from bluffkit.runtime.aligned import LANES, LaneRows, padded, zero_rows
from bluffkit.runtime.cells import Cells, new_cells
from bluffkit.runtime.portable import Buffer

CHOICE, SHOWDOWN, ESTIMATE = range(3)  # kinds of node
NOTHING = -1  # in place of a node, or of the action that stands for all those not in the tree
DEEPEST = 64
ILLEGAL = -1.0  # in place of a regret
NODE = np.dtype(
    [
        ("kind", np.int32),
        ("mover", np.int32),
        ("depth", np.int32),
        ("grows", np.int32),  # the node to expand, if this estimate is to be replaced
        ("first_child", np.int32),
        ("end_child", np.int32),
        ("first_slot", np.int32),  # a slot is one action of one node
        ("end_slot", np.int32),
        ("first_cause", np.int32),  # the parent's slots that lead here
        ("end_cause", np.int32),
        ("changed", np.int64),  # a bit for each seat whose range differs from the parent's
        ("mark", np.int64),  # the horizon's own memory
        ("visits", np.float64),  # the chance of coming here, when that was last asked
    ],
    align=True,
)


class Stack(NamedTuple):
    """The vectors of a walk. A seat's reach is two rows: the part that solves, and the model's."""

    rows: LaneRows
    width: NDArray[np.int64]  # [seat] the columns that it needs
    reach: NDArray[np.int64]  # [depth, seat] a row
    target: NDArray[np.int64]  # [depth, seat] the row to which its counterfactual values are added
    mass: NDArray[np.float64]  # [depth, seat, part] the sum of each row of its reach
    known: NDArray[np.int64]  # [row] for a horizon to note what it has worked out; 0 if it is new


class Horizon(Protocol):
    """What is known of one game beyond its rules: which moves matter, and what ends are worth.

    A value is a seat's chance of winning the match. A named tuple, for one thread.
    """

    @abstractmethod
    def seats_in(self, state: PublicState) -> list[int]:
        """Those that are still in the match, from the mover on."""

    def weight_of(self, state: PublicState, action: int) -> float:
        """1 for a move that every node should have, 0 for one that only the root need have."""
        return 1.0

    def is_showdown(self, state: PublicState, action: int) -> bool:
        return False

    def add_showdown(
        self, state: PublicState, action: int, stack: Stack, depth: int, seats: int
    ) -> None:
        """Add to the targets of the seats that have a bit."""
        return

    def can_grow(self, state: PublicState) -> bool:
        return True

    def mark_after(self, mark: int, before: PublicState, after: PublicState) -> int:
        return 0

    @abstractmethod
    def fill_estimate(self, state: PublicState, mark: int, ranges: Buffer, values: Buffer) -> None:
        """[seat, secret] if play goes on from here with no showdown at once.

        Where secrets are dealt afresh, it gets no ranges, and all secrets must have one value.
        """


class Tree(NamedTuple):
    nodes: NDArray[Any]
    size: NDArray[np.int64]  # the nodes, and the slots
    states: Cells  # [node]
    action: NDArray[np.int64]  # [slot]
    weight: NDArray[np.float64]  # [slot] the horizon's
    regret: LaneRows  # [slot, secret]
    average: LaneRows
    model: LaneRows
    estimate: LaneRows  # [node, seat, secret]
    # The rest are used only where secrets change within a round. There are then few of them.
    has_changes: bool
    ranges: LaneRows  # [node, seat, secret]
    becomes: NDArray[np.int8]  # [node, seat, cause, secret]


def new_tree(game: PublicGame, root: PublicState, nodes: int) -> Tree:
    changing = 1 if game.deals_afresh() else nodes
    return Tree(
        np.zeros(nodes, NODE),
        np.zeros(2, np.int64),
        new_cells(root, nodes),
        np.zeros(nodes, np.int64),
        np.zeros(nodes),
        zero_rows(nodes, padded(game.secrets)),
        zero_rows(nodes, padded(game.secrets)),
        zero_rows(nodes, padded(game.secrets)),
        zero_rows(nodes, game.seats, LANES),
        not game.deals_afresh(),
        zero_rows(changing, game.seats, LANES),
        np.zeros((changing, game.seats, 2, LANES), np.int8),
    )


def stack_rows(game: PublicGame) -> int:
    return 3 * game.seats + DEEPEST * (2 * game.actions + 8)


def new_stack(game: PublicGame, free: NDArray[np.float64], fixed: NDArray[np.float64]) -> Stack:
    """From the two parts of each seat's range at the root, as [seat, secret]."""
    seats, rows = game.seats, zero_rows(stack_rows(game), padded(game.secrets))
    reach, target = np.zeros((2, DEEPEST + 3, seats), np.int64)
    reach[0], target[0] = 3 * np.arange(seats), 3 * np.arange(seats) + 2
    rows[reach[0], : game.secrets], rows[reach[0] + 1, : game.secrets] = free, fixed
    mass = np.zeros((DEEPEST + 3, seats, 2))
    mass[0] = np.stack([free.sum(axis=1), fixed.sum(axis=1)], axis=1)
    width = [padded(1 + int(np.flatnonzero(own)[-1])) for own in free + fixed]
    return Stack(rows, np.array(width), reach, target, mass, np.zeros(len(rows), np.int64))
