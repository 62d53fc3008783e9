"""Prune a multiplayer blueprint. What it drops is played by a coarser row, never by a fixed rule.

A squared error in its chances is taken to cost as much of the chance to win. An attacker can
steer to rare positions, so a row counts for more than its reach in self-play.
"""

from collections.abc import Callable

import numpy as np

from bluffkit.policies.blueprint import Blueprint
from bluffkit.policies.game_table import AnyBlueprint

_TEMPER = 0.8  # the power of a row's reach that it counts for
_ROW_BYTES = 8
_ROW_ERROR = 0.05  # squared, of a row of layers that its parent stands in for


def blueprint_pruner(blueprint: AnyBlueprint) -> Callable[[float], AnyBlueprint]:
    if not isinstance(blueprint, Blueprint):
        return lambda _: blueprint  # a network is small, and has no part that it could do without
    weight = blueprint.reach.astype(np.float64) ** _TEMPER
    worth = _ROW_ERROR * weight / max(weight.sum(), 1e-30)
    return lambda price: blueprint.keeping((worth >= _ROW_BYTES * price) | (blueprint.parents == 0))
