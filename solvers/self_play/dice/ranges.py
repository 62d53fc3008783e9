"""Sums over one seat's range, which is a row by hand."""

import numpy as np

from bluffkit.abstractions.dice_inputs import NO_SUMMARY
from bluffkit.policies.dice.network import NodeCache
from bluffkit.policies.dice.network_nodes import (
    action_of,
    columns_of,
    likelihood_at,
    load_dice,
    matches_at,
    rolled_at,
)
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.runtime.aligned import LaneRows
from bluffkit.runtime.jit import as_index, routine, step
from bluffkit.runtime.lanes import load, spread, store, total, where
from bluffkit.runtime.portable import Buffer

SLOT = 0  # a learner's node is good for one state, since its network is always changing


@step
def fill_prior(nodes: NodeCache, position: Position, seat: int, rows: LaneRows, row: int) -> None:
    load_dice(nodes, position, as_index(NO_SUMMARY))
    for column in columns_of(position, seat):
        store(rows, row, column, rolled_at(nodes, tally.count(position.dice, seat), column))


@step
def mass_of(position: Position, seat: int, rows: LaneRows, row: int) -> float:
    mass = spread(0)
    for column in columns_of(position, seat):
        mass += load(rows, row, column)
    return float(np.float64(total(mass)))


@step
def hand_at(position: Position, rows: LaneRows, row: int, mass: float) -> int:
    """The mover's, on which this much of the row's mass falls."""
    hand = 0
    for place in range(columns_of(position, position.seat).stop):
        if mass < 0:
            break
        if rows[row, place] > 0:
            hand, mass = place, mass - rows[row, place]
    return hand


@step
def copy_scaled(
    position: Position, rows: LaneRows, row: int, to: LaneRows, place: int, by: float
) -> None:
    """A row of the mover's."""
    for column in columns_of(position, position.seat):
        store(to, place, column, by * load(rows, row, column))


@routine
def sum_by_count(
    position: Position, seat: int, face: int, rows: LaneRows, row: int, sums: Buffer
) -> None:
    """By the dice that count for the face."""
    for count in range(tally.count(position.dice, seat) + 1):
        mass = spread(0)
        for column in columns_of(position, seat):
            has_count = matches_at(position, seat, face, column) == count
            mass += where(has_count, load(rows, row, column), 0)
        sums[count] = total(mass)


@step
def observe(
    nodes: NodeCache, position: Position, bid: int, rows: LaneRows, before: int, after: int
) -> None:
    """Bayes' rule for the mover's range, after any legal bid at the node."""
    action, face = action_of(nodes, SLOT, bid), dice.face_of(position.ladder, bid)
    for column in columns_of(position, position.seat):
        chances = likelihood_at(nodes, SLOT, position, action, face, column)
        store(rows, after, column, load(rows, before, column) * chances)
    copy_scaled(
        position, rows, after, rows, after, 1 / mass_of(position, position.seat, rows, after)
    )
