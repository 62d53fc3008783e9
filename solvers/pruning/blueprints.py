"""Prune a multiplayer blueprint. What it drops is played by a coarser row, never by a fixed rule.

A squared error in its chances is taken to cost as much of the chance to win. An attacker can
steer to rare positions, so a row counts for more than its reach in self-play.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.dice.network import NetworkBlueprint
from bluffkit.policies.export.trees import branches_by_depth, summed
from bluffkit.policies.game_table import AnyBlueprint
from bluffkit.policies.skull.tree import LEAF, Tree, TreeBlueprint, tree_of

_TEMPER = 0.8  # the power of a row's reach that it counts for
_LEAF_BYTES, _ROW_BYTES = 4, 8
_ROW_ERROR = 0.05  # squared, of a row of layers that its parent stands in for
# A leaf's chances are rounded to these. Every question of the playing tree rests on the reading.
_STEPS, _READING_STEPS = 17, 51
_READING_WORTH = 0.3  # beside the tree that plays


def blueprint_pruner(blueprint: AnyBlueprint) -> Callable[[float], AnyBlueprint]:
    if isinstance(blueprint, TreeBlueprint):
        reading = _tree_pruner(blueprint.reading, _READING_STEPS)
        playing = _tree_pruner(blueprint.playing, _STEPS)
        return lambda price: TreeBlueprint(
            reading(price / _READING_WORTH), playing(price), blueprint.fewest
        )
    if isinstance(blueprint, NetworkBlueprint):
        return lambda _: blueprint  # it is small, and has no part that it could do without
    worth = _ROW_ERROR * _tempered(blueprint.reach)
    return lambda price: blueprint.keeping((worth >= _ROW_BYTES * price) | (blueprint.parents == 0))


def _tempered(reach: NDArray[np.floating]) -> NDArray[np.float64]:
    weight = reach.astype(np.float64) ** _TEMPER
    return np.asarray(weight / max(weight.sum(), 1e-30))


def _tree_pruner(tree: Tree, steps: int) -> Callable[[float], Tree]:
    """Cost-complexity pruning (Breiman et al. 1984), by the squared error of the rows."""
    levels, reach = branches_by_depth(tree), summed(tree, tree.reach)[0]
    weight, rows = summed(tree, _tempered(tree.reach))
    explained = np.square(rows / 255).sum(axis=1) / weight

    def prune(price: float) -> Tree:
        worth, splits = explained - _LEAF_BYTES * price, np.zeros(len(tree.fact), np.bool_)
        for branches in reversed(levels):
            beneath = worth[tree.link[branches]] + worth[tree.link[branches] + 1]
            splits[branches] = beneath > worth[branches]
            worth[branches] = np.maximum(beneath, worth[branches])
        is_kept = np.arange(len(splits)) == 0
        for branches in levels:
            is_kept[tree.link[branches]] = is_kept[branches] & splits[branches]
            is_kept[tree.link[branches] + 1] = is_kept[tree.link[branches]]
        leaves = is_kept & ~splits
        return tree_of(
            np.where(splits, tree.fact, LEAF)[is_kept].astype(np.uint8),
            np.where(splits, tree.threshold, 0)[is_kept].astype(np.uint8),
            _rounded(rows[leaves], steps),
            4.0 ** np.round(np.log2(reach[leaves]) / 2),  # a rough reach packs far better
        )

    return prune


def _rounded(rows: NDArray[np.float64], count: int) -> NDArray[np.uint8]:
    """By the largest remainders, which leaves out the traces of a neighbour's moves."""
    steps = count * rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-300)
    whole = np.floor(steps + 1e-9)
    rank = np.argsort(np.argsort(whole - steps, axis=1, kind="stable"), axis=1)
    whole += rank < np.round((steps - whole).sum(axis=1, keepdims=True))
    return np.asarray(whole * (255 // count), np.uint8)
