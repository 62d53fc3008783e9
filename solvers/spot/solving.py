"""Solve a spot. Each rival is a model with some chance, and otherwise solves too.

That is a restricted Nash response (Johanson, Zinkevich and Bowling 2007). Nothing here depends on
the mover's own secret, so one solution advises every secret.
"""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules.public import PublicGame, PublicState
from bluffkit.runtime.aligned import LANES
from bluffkit.solvers.spot.growth import estimate, expand, new_growth, room_for_one
from bluffkit.solvers.spot.models import NoModel
from bluffkit.solvers.spot.tree import CHOICE, NOTHING, SHOWDOWN, Stack, Tree, new_stack, new_tree
from bluffkit.solvers.spot.walk import EVALUATE, RESPOND, UPDATE, Pass, walk

Chances = NDArray[np.float64]
_FREEST = 1e-4  # the least share of a range that solves
_LEAST_MASS, _EXPLORING = 1e-5, 0.02
_GROWING = 0.45  # the share of the passes
_REGRET_POWER, _AVERAGE_POWER = 1.5, 7  # of a pass's number, for its weight
# Estimates that depend on the ranges are made again this often, as in fictitious play. With few
# renewals a solution is a pure reply to the last, which a rival who knows it can beat at will.
_RENEWALS, _SMALLER, _MORE_PASSES = 60, 6, 4  # the tree is that many times smaller, to pay for it
_RENEWED_AVERAGE_POWER = 2
_MOST_PASSES = 30  # times the usual number, on a small tree
_RAREST = 0.01  # a rarer move is left over from early passes
# A move is clearly worse by this much of the match, or by this share of all that is at stake.
_CLEARLY, _CLEARLY_IN_LEAD = 0.004, 0.05


class Effort(NamedTuple):
    """It is counted and not timed, so that an answer does not depend on the machine's speed."""

    size: int  # of the tree: its nodes, times what one costs
    stages: int  # of its growth
    passes: int


USUAL, QUICK = Effort(100_000, 16, 130), Effort(24_000, 12, 60)


class Root(NamedTuple):
    game: PublicGame
    state: PublicState
    horizon: Any
    ranges: Chances  # [seat, secret] of a seat that solves
    mark: int = 0
    model: Any = NoModel()
    memory: Any = (0,)  # the model's
    modelled: Any = 0.0  # [seat, secret] the range of a seat that is the model, times that chance


class Solution(NamedTuple):
    strategy: Chances  # [secret, action] the mover's
    values: Chances  # [secret, action] its chance of the match, or NaN for an illegal move
    ranges: Chances  # [seat, secret]
    worth: Chances  # [seat] its chance of the match, if it solves
    gain: float  # what a best response in the tree would add, as the mean over the seats that solve
    tree: Tree

    def sequel(self, action: int, secret: int) -> tuple[float, Counter[int], float]:
        """The chance that the next move is a showdown, and that the mover gets another turn.

        Between them, what this secret then does. NOTHING is a move that the tree lacks.
        """
        tree, nodes, moves = self.tree, self.tree.nodes, Counter[int]()
        firsts = [
            child
            for child in _children(nodes[0])
            if action in tree.action[nodes[child]["first_cause"] : nodes[child]["end_cause"]]
        ]
        whole, waiting, again = nodes["visits"][firsts].sum(), list(firsts), 0.0
        shown = [each for first in firsts for each in _children(nodes[first])]
        called = sum(nodes["visits"][each] for each in shown if nodes[each]["kind"] == SHOWDOWN)
        while waiting:
            node = nodes[waiting.pop()]
            if node["mover"] != nodes[0]["mover"]:
                waiting += _children(node)
                continue
            slots, again = slice(node["first_slot"], node["end_slot"]), again + node["visits"]
            weights = tree.average[slots, secret].astype(float)
            for move, weight in zip(tree.action[slots].tolist(), weights, strict=True):
                moves[move] += node["visits"] * weight / (weights.sum() or 1)
        return float(called / whole), moves, float(again / whole)


def _children(node: Any) -> range:
    return range(node["first_child"], node["end_child"]) if node["kind"] == CHOICE else range(0)


def solve(root: Root, effort: Effort = USUAL) -> Solution:
    game, horizon = root.game, root.horizon
    fixed = root.modelled + np.zeros_like(root.ranges)
    trust = fixed.sum(axis=1)
    free = root.ranges * np.maximum(1 - trust, _FREEST)[:, None]
    stack = new_stack(game, free, fixed)
    size = effort.size if game.deals_afresh() else effort.size // _SMALLER
    most = size // (int(stack.width.mean()) // LANES + game.seats + 4)
    tree = new_tree(game, root.state, most + 2 * room_for_one(game))
    growth = new_growth(game, horizon, root.model, tree, root.memory, trust, free + fixed, 4 / most)
    tree.nodes["mark"][0], seats = root.mark, root.horizon.seats_in(root.state)
    passes = _Passes(tree, horizon, stack, seats, effort.passes)
    chosen, first_size = np.zeros(1, np.int32), 0
    for stage in range(effort.stages + 1):
        before = int(tree.size[0])
        wanted = first_size * (most / max(first_size, 1)) ** (stage / effort.stages)
        expand(growth, chosen, min(max(int(wanted), before + 8), most))
        first_size = first_size or int(tree.size[0])
        passes.estimate(0 if stage % 4 == 0 else before)
        passes.update(math.ceil(_GROWING * effort.passes / effort.stages))
        passes.survey()
        nodes = tree.nodes[: tree.size[0]]
        leaves = np.flatnonzero((nodes["grows"] != NOTHING) & (nodes["visits"] > 0))
        chosen = nodes["grows"][leaves[np.argsort(-nodes["visits"][leaves], kind="stable")]]
    left = (1 - _GROWING) * effort.passes * min(most / tree.size[0], _MOST_PASSES)
    values = None
    if tree.has_changes:
        values = passes.settle(math.ceil(left * _MORE_PASSES / _RENEWALS))
    else:
        passes.update(math.ceil(left))
    solving = [seat for seat in seats if trust[seat] < 1 - _FREEST]
    return _solution(root, tree, stack, solving, values)


class _Passes:
    def __init__(
        self, tree: Tree, horizon: Any, stack: Stack, seats: list[int], usual: int
    ) -> None:
        self._parts, self._usual, self._done = (tree, horizon, stack), usual, 0
        self._estimated = 0  # nodes
        self._power = _RENEWED_AVERAGE_POWER if tree.has_changes else _AVERAGE_POWER
        # A seat plays mostly against its neighbours, so they take turns as in heads-up CFR+.
        self._halves = [sum(1 << seat for seat in seats[first::2]) for first in (1, 0)]

    def update(self, count: int) -> None:
        for _ in range(count + count % 2):
            turn, age = self._done % 2, (self._done // 2 + 1) / self._usual
            walk(
                *self._parts,
                Pass(UPDATE, self._halves[turn], age**_REGRET_POWER, age**self._power, _LEAST_MASS),
            )
            self._done += 1

    def settle(self, count: int) -> Chances:
        """Returns [slot, secret] the root's mean values, which are what its regrets balance."""
        tree, _, stack = self._parts
        estimates, slots = tree.estimate[: tree.size[0]], tree.nodes[0]["end_slot"]
        rows = stack.rows[3 * len(stack.width) + slots :][:slots]
        mean, values, whole = np.zeros_like(estimates), np.zeros(rows.shape), 0.0
        for _ in range(_RENEWALS):
            self.estimate(0)
            self.update(count)
            whole += (weight := self._done**self._power)
            mean += (estimates - mean) * np.float32(weight / whole)
            values += (rows - values) * weight / whole  # the last pass was the mover's
        estimates[:] = mean
        return values

    def survey(self) -> None:
        walk(*self._parts, Pass(EVALUATE, 0, least_mass=_LEAST_MASS, tremble=_EXPLORING))

    def estimate(self, first: int) -> None:
        """Where estimates depend on the ranges, they are made again from this node on."""
        tree, horizon, _ = self._parts
        if tree.has_changes:
            self.survey()
        estimate(tree, horizon, first if tree.has_changes else self._estimated)
        self._estimated = int(tree.size[0])


def _solution(
    root: Root, tree: Tree, stack: Stack, solving: list[int], worth: Chances | None
) -> Solution:
    game, rows, found = root.game, stack.rows[:, : root.game.secrets], []
    for mode in (RESPOND, EVALUATE):
        walk(tree, root.horizon, stack, Pass(mode, -1, least_mass=_LEAST_MASS * 1e-3))
        found.append((rows[stack.target[0]] * root.ranges).sum(axis=1))
    gain = float((found[0] - found[1])[solving].mean())
    slots, first = tree.nodes[0]["end_slot"], 3 * game.seats
    strategy, values = (
        np.zeros((game.secrets, game.actions)),
        np.full((game.secrets, game.actions), np.nan),
    )
    is_legal = tree.regret[:slots, : game.secrets] >= 0
    strategy[:, tree.action[:slots]] = rows[first : first + slots].T
    by_slot = (rows[first + slots :] if worth is None else worth)[:slots, : game.secrets]
    values[:, tree.action[:slots]] = np.where(is_legal, by_slot, np.nan).T
    ranges = (rows[stack.reach[0]] + rows[stack.reach[0] + 1]).astype(np.float64)
    held = ranges[game.mover(root.state)] > 0
    strategy[held], strategy[~held] = _tidied(strategy[held], values[held]), 0
    return Solution(
        strategy, values, ranges / ranges.sum(axis=1, keepdims=True), found[1], max(gain, 0.0), tree
    )


def _tidied(strategy: Chances, values: Chances) -> Chances:
    """Without what CFR has yet to unlearn: rare moves, and those that its own values rule out."""
    best, worst = (extreme(values, axis=1, keepdims=True) for extreme in (np.nanmax, np.nanmin))
    margin = np.minimum(
        _CLEARLY, _CLEARLY_IN_LEAD * np.maximum(best - worst, best * (1 - best) / 2)
    )
    kept = strategy * (values >= best - margin) * (strategy >= _RAREST)
    kept += (values == best) * ~kept.any(axis=1, keepdims=True)
    return np.asarray(kept / kept.sum(axis=1, keepdims=True))
