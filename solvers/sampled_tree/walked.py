"""External sampling in a kernel, for a game whose whole tree has been walked into arrays."""

import copy
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.random import draw, mix
from bluffkit.solvers.regret import Discount, Rule
from bluffkit.solvers.sampled_tree.sampler import Row, faded_after
from bluffkit.solvers.sequence_form.compile import SequenceForm

_MOVER, _CHILD, _COUNT, _FIRST = range(4)


class _Tree(NamedTuple):
    """A state's children are side by side."""

    states: NDArray[np.int32]  # [state, field]; the last is its first sequence, or its ending
    chance: NDArray[np.float64]  # [state]
    returns: NDArray[np.float64]  # [ending, player]
    regret: NDArray[np.float64]  # [sequence]
    average: NDArray[np.float64]  # [sequence]
    updates: NDArray[np.int64]  # [sequence] as in `Row`, at the row's first
    row_faded: NDArray[np.float64]  # [sequence, sign] likewise
    faded: NDArray[np.float64]  # [sign]
    value: NDArray[np.float64]  # [place] scratch, for the hero's choices on the way here
    line: NDArray[np.int64]  # [choice, 3] likewise: its state, its first place, the action in hand
    reach: NDArray[np.float64]  # [choice] the hero's own


class WalkedSampler:
    """As `Sampler`. A traversal tries all of the hero's actions, since the tree bounds its cost."""

    def __init__(self, form: SequenceForm, rule: Rule, seed: int) -> None:
        assert form.visits is not None
        self.iterations = 0
        self._form, self._rule, self._seed = form, rule, seed % 2**63
        depth, mover, first, chance, returns = form.visits
        is_ending, size = mover == TERMINAL, int(form.offsets[-1])
        first = np.where(is_ending, is_ending.cumsum() - 1, first + form.offsets[mover.clip(0)])
        # Read backwards, the walk has a state's children just before it, and in their order.
        order = len(depth) - 1 - np.argsort(depth[::-1], kind="stable")
        places = (depth[order] + 1) * len(depth) - order
        ends = np.searchsorted(places, places + len(depth))
        starts = np.append(1, ends[:-1])
        fields = mover[order], starts, ends - starts, first[order]
        self._tree = _Tree(
            np.stack(fields, axis=1).astype(np.int32),
            chance[order],
            returns,
            np.zeros(size),
            np.zeros(size),
            np.zeros(size, np.int64),
            np.zeros((size, 2)),
            np.zeros(2),
            np.zeros(size),  # no line has a sequence twice
            np.zeros((depth.max() + 1, 3), np.int64),
            np.ones(depth.max() + 2),
        )

    def advance(self, goal: int, moves: int) -> None:
        """Up to that iteration, or until about so many more moves have been made."""
        self.iterations = _advance(self._tree, self._rule, self._seed, self.iterations, goal, moves)

    def copy(self) -> Self:
        """With enough of its own to give the average strategy."""
        other, tree = copy.copy(self), self._tree
        kept = {name: getattr(tree, name).copy() for name in ("regret", "average", "updates")}
        vars(other)["_tree"] = tree._replace(**kept)
        return other

    @property
    def faded(self) -> Discount:
        return Discount(*self._tree.faded.tolist())

    def weights(self) -> NDArray[np.float64]:
        """[sequence] in step with each row's `average_strategy`."""
        tree, offsets = self._tree, self._form.offsets
        firsts = (
            offset + own.first for offset, own in zip(offsets, self._form.treeplexes, strict=False)
        )
        starts = np.unique(np.concatenate([offsets, *firsts]))
        weights = np.ones(offsets[-1])
        for better in (tree.regret.clip(0), tree.average):
            has_any = np.add.reduceat(better, starts[:-1]) > 0
            weights = np.where(has_any.repeat(np.diff(starts)), better, weights)
        return weights

    def _spans(self, player: int) -> Iterator[tuple[str, slice]]:
        ends = (self._form.offsets[player] + self._form.treeplexes[player].first).tolist()
        spans = itertools.starmap(slice, itertools.pairwise(ends))
        return zip(self._form.keys[player], spans, strict=True)

    @property
    def rows(self) -> list[dict[str, Row]]:
        """Copies of those that have been met."""
        tree, actions = self._tree, np.concatenate(self._form.actions)
        legal, regret, average = (each.tolist() for each in (actions, tree.regret, tree.average))
        faded, updates = tree.row_faded.tolist(), tree.updates.tolist()
        return [
            {
                key: Row(
                    legal[span],
                    regret[span],
                    average[span],
                    Discount(*faded[span.start]),
                    updates[span.start],
                )
                for key, span in self._spans(player)
                if updates[span.start] or any(average[span])
            }
            for player in range(len(self._form.keys))
        ]

    def restore(self, rows: list[dict[str, Row]], iterations: int, faded: Discount) -> None:
        self.iterations, tree = iterations, self._tree
        tree.faded[:] = faded
        for player, own in enumerate(rows):
            for key, span in self._spans(player):
                if row := own.get(key):
                    tree.regret[span], tree.average[span] = row.regret, row.average
                    tree.row_faded[span.start], tree.updates[span.start] = row.faded, row.updates


@kernel
def _advance(tree: _Tree, rule: Rule, seed: int, done: int, goal: int, moves: int) -> int:
    while done < goal and moves > 0:
        done += 1
        weight = float(done) ** rule.average_exponent
        for hero in range(tree.returns.shape[1]):
            moves -= _traverse(tree, hero, weight, mix(mix(seed, done), hero))
        tree.faded[0], tree.faded[1] = faded_after(
            Discount(tree.faded[0], tree.faded[1]), rule, done
        )
    return done


@step
def _traverse(tree: _Tree, hero: int, weight: float, key: int) -> int:
    """On a stack of its own, so that no game is too deep. Returns the number of moves."""
    states, line, averaged = tree.states, tree.line, (hero + 1) % tree.returns.shape[1]
    state = choices = place = moves = 0
    while True:
        moves += 1
        mover, child, count = states[state, _MOVER], states[state, _CHILD], states[state, _COUNT]
        first = states[state, _FIRST]
        if mover == CHANCE:
            left, state = draw(key, moves) * tree.chance[state], child
            while state < child + count - 1 and (left := left - tree.chance[state]) >= 0:
                state += 1
        elif mover != TERMINAL:
            whole, left = _positive_regret(tree, first, count), draw(key, moves)
            if mover == averaged:
                scale = weight * (tree.reach[choices] if mover == hero else 1.0)
                for sequence in range(first, first + count):
                    tree.average[sequence] += scale * _share(tree, sequence, whole, count)
            if mover == hero:
                line[choices, 0], line[choices, 1], line[choices, 2] = state, place, 0
                tree.reach[choices + 1] = tree.reach[choices] * _share(tree, first, whole, count)
                choices, place, state = choices + 1, place + count, child
            else:
                state = child
                for sequence in range(first, first + count - 1):
                    left -= _share(tree, sequence, whole, count)
                    state += left >= 0
        else:
            value = tree.returns[first, hero]
            while choices:
                above, start, action = (
                    line[choices - 1, 0],
                    line[choices - 1, 1],
                    line[choices - 1, 2],
                )
                first, count = states[above, _FIRST], states[above, _COUNT]
                tree.value[start + action] = value
                if action + 1 < count:
                    line[choices - 1, 2], state = action + 1, states[above, _CHILD] + action + 1
                    if averaged == hero:
                        share = _share(
                            tree, first + action + 1, _positive_regret(tree, first, count), count
                        )
                        tree.reach[choices] = tree.reach[choices - 1] * share
                    break
                value, choices, place = _learn(tree, first, count, start), choices - 1, start
            if not choices:
                return moves


@step
def _positive_regret(tree: _Tree, first: int, count: int) -> float:
    whole = 0.0
    for sequence in range(first, first + count):
        whole += max(tree.regret[sequence], 0.0)
    return whole


@step
def _share(tree: _Tree, sequence: int, whole: float, count: int) -> float:
    return float(max(tree.regret[sequence], 0.0) / whole if whole > 0 else 1 / count)


@step
def _learn(tree: _Tree, first: int, count: int, place: int) -> float:
    whole, expected = _positive_regret(tree, first, count), 0.0
    for action in range(count):
        expected += _share(tree, first + action, whole, count) * tree.value[place + action]
    positive = math.exp(tree.faded[0] - tree.row_faded[first, 0])
    negative = math.exp(tree.faded[1] - tree.row_faded[first, 1])
    for action in range(count):
        regret = tree.regret[first + action]
        kept = regret * (positive if regret > 0 else negative)
        tree.regret[first + action] = kept + tree.value[place + action] - expected
    tree.row_faded[first, 0], tree.row_faded[first, 1] = tree.faded[0], tree.faded[1]
    tree.updates[first] += 1
    return expected
