"""Grow a spot's tree.

A leaf has only its showdowns, and one action that stands for all the rest, with an estimate of its
value. Once a node is expanded only the model takes that action, for moves too rare for a child.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules.public import IMPOSSIBLE, MAX_OUTCOMES, PublicGame
from bluffkit.runtime.aligned import LANES, LaneRows, padded, zero_rows
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.cells import Cells, get, new_cells, put
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.lanes import load, spread, store, total
from bluffkit.solvers.spot.tree import (
    CHOICE,
    DEEPEST,
    ESTIMATE,
    ILLEGAL,
    NOTHING,
    SHOWDOWN,
    Tree,
)

_LEAF, _EXPANDED, _ROOT = range(3)
_SOLVERS_SHARE = 0.1  # how likely a move of weight 1 is taken to be, beside the model's chance


class Growth(NamedTuple):
    game: Any
    horizon: Any
    model: Any
    tree: Tree
    memories: Cells  # [node] the model's
    trust: NDArray[np.float64]  # [seat]
    ranges: LaneRows  # [seat, secret] at the root
    rarest: float  # a move gets a child if it would be visited this often
    outcomes: NDArray[np.int64]
    actions: NDArray[np.int64]
    slot_of: NDArray[np.int64]  # [action]
    chances: LaneRows  # [action, secret] the model's


def new_growth(
    game: PublicGame,
    horizon: Any,
    model: Any,
    tree: Tree,
    memory: Any,
    trust: Any,
    ranges: Any,
    rarest: float,
) -> Growth:
    rows = zero_rows(game.seats, padded(game.secrets))
    rows[:, : game.secrets] = ranges
    outcomes, actions, slot_of = np.zeros((3, MAX_OUTCOMES), np.int64)
    memories, chances = new_cells(memory, len(tree.nodes)), zero_rows(game.actions, rows.shape[1])
    return Growth(
        game,
        horizon,
        model,
        tree,
        memories,
        trust,
        rows,
        rarest,
        outcomes,
        actions,
        slot_of,
        chances,
    )


def room_for_one(game: PublicGame) -> int:
    """The most nodes that one expansion can add."""
    return 8 * game.actions


@kernel
def expand(growth: Growth, chosen: NDArray[np.int32], size: int) -> None:
    """These nodes in turn, while the tree is smaller than this. The first call plants the root."""
    tree = growth.tree
    if not tree.size[0]:
        put(tree.states, 0, tree.states.example)
        put(growth.memories, 0, growth.memories.example)
        tree.size[0] = 1
    for index in chosen:
        if tree.size[0] >= size:
            return
        node = tree.nodes[index]
        for old in range(node.first_child, node.end_child):
            tree.nodes[old].grows = NOTHING
        _branch(borrow(growth), as_index(index), _EXPANDED if index else _ROOT)
        for child in range(node.first_child, node.end_child):
            if tree.nodes[child].grows == child:
                _branch(borrow(growth), as_index(child), as_index(_LEAF))


@kernel
def estimate(tree: Tree, horizon: Any, first: int) -> None:
    """At the nodes from this one on."""
    for index in range(first, tree.size[0]):
        node = tree.nodes[index]
        if node.kind == ESTIMATE and (node.visits > 0 or not tree.has_changes):
            ranges = tree.ranges[index * tree.has_changes]
            horizon.fill_estimate(get(tree.states, index), node.mark, ranges, tree.estimate[index])


@routine
def _branch(at: Borrowed[Growth], index: int, level: int) -> None:
    growth = value_at(at)
    game, horizon, tree = growth.game, growth.horizon, growth.tree
    node, state, memory = tree.nodes[index], get(tree.states, index), get(growth.memories, index)
    outcomes, mover = (
        growth.outcomes[: game.list_outcomes(state, growth.outcomes)],
        game.mover(state),
    )
    weights = tree.ranges[index, mover] if tree.has_changes and index else growth.ranges[mover]
    count, goes_on = _list_candidates(growth, state, outcomes, level)
    if not count:
        return
    if not game.is_choice(state):
        for secret in range(game.secrets):
            for action in growth.actions[:count]:
                growth.chances[action, secret] = game.chance_of(state, secret, action)
    elif growth.trust[mover] > 0:
        growth.model.add_chances(
            game, state, memory, weights, growth.actions[:count], growth.chances
        )
    node.kind, node.mover, node.grows = CHOICE, mover, NOTHING
    node.first_child, node.first_slot = tree.size[0], tree.size[1]
    for outcome in outcomes:
        actions = game.actions_behind(state, outcome)
        first, is_showdown = actions.start, horizon.is_showdown(state, actions.start)
        is_new, weight = growth.slot_of[first] == NOTHING, horizon.weight_of(state, first)
        if growth.slot_of[first] < NOTHING or (is_showdown and not is_new):
            continue
        if is_new and level == _EXPANDED and weight < 1:
            chance = _SOLVERS_SHARE * weight + growth.trust[mover] * _mean(growth, first, weights)
            if node.visits * chance < growth.rarest:
                continue
        for action in range(first, actions.stop if is_new else 0):
            growth.slot_of[action] = _add_slot(growth, state, action, weight)
        cause = growth.slot_of[first]
        child = _add_node(tree, index, cause, cause + actions.stop - first)
        if is_showdown:
            tree.nodes[child].kind = SHOWDOWN
        else:
            _enter(growth, index, child, outcome)
    if goes_on:
        _add_rest(growth, index, level, weights)
    node.end_child, node.end_slot = tree.size[0], tree.size[1]


@step
def _list_candidates(growth: Growth, state: Any, outcomes: Any, level: int) -> tuple[int, bool]:
    """Returns how many actions may get a slot, and whether any other may be left without."""
    game, horizon, count, goes_on = growth.game, growth.horizon, 0, False
    for action in range(game.actions):
        growth.slot_of[action] = NOTHING - 1
    for outcome in outcomes:
        actions = game.actions_behind(state, outcome)
        is_candidate = horizon.is_showdown(state, actions.start) or level == _ROOT
        if not is_candidate:
            weight = horizon.weight_of(state, actions.start) if level == _EXPANDED else 0.0
            is_candidate, goes_on = weight > 0, goes_on or weight < 1
        for action in actions:
            if is_candidate and growth.slot_of[action] != NOTHING:
                growth.actions[count], growth.slot_of[action], count = action, NOTHING, count + 1
                for column in range(0, growth.chances.shape[1], LANES):
                    store(growth.chances, action, column, 0)
    return count, goes_on


@step
def _mean(growth: Growth, action: int, weights: Any) -> float:
    sums = spread(0)
    for column in range(0, len(weights), LANES):
        sums += load(growth.chances, action, column) * load(weights[None], 0, column)
    return float(total(sums))


@step
def _add_slot(growth: Growth, state: Any, action: int, weight: float) -> int:
    game, tree, slot = growth.game, growth.tree, as_index(growth.tree.size[1])
    tree.size[1], tree.action[slot], tree.weight[slot] = slot + 1, action, weight
    for secret in range(game.secrets):
        if not game.chance_of(state, secret, action):
            tree.regret[slot, secret] = ILLEGAL
    for column in range(0, growth.chances.shape[1], LANES):
        store(tree.model, slot, column, load(growth.chances, action, column))
    return slot


@step
def _add_node(tree: Tree, parent: int, first_cause: int, end_cause: int) -> int:
    """An estimate, at the parent's state."""
    index, above = as_index(tree.size[0]), tree.nodes[parent]
    node, tree.size[0] = tree.nodes[index], index + 1
    node.kind, node.depth, node.grows, node.mark = ESTIMATE, above.depth + 1, NOTHING, above.mark
    node.first_cause, node.end_cause, node.changed = first_cause, end_cause, 1 << above.mover
    node.mover = NOTHING
    put(tree.states, index, get(tree.states, parent))
    if tree.has_changes:
        tree.becomes[index, above.mover, 0, LANES - 1] = 1
    return index


@step
def _enter(growth: Growth, parent: int, index: int, outcome: int) -> None:
    game, tree, before = growth.game, growth.tree, get(growth.tree.states, parent)
    node, after = tree.nodes[index], game.after(before, outcome)
    put(tree.states, index, after)
    node.mark = growth.horizon.mark_after(node.mark, before, after)
    if not game.ends_round(before, outcome) and growth.horizon.can_grow(after):
        node.mover, node.grows = game.mover(after), index if node.depth < DEEPEST else NOTHING
        put(
            growth.memories,
            index,
            growth.model.remember(get(growth.memories, parent), before, after),
        )
    for seat in range(game.seats if tree.has_changes else 0):
        for cause in range(node.end_cause - node.first_cause):
            becomes, action = (
                tree.becomes[index, seat, cause],
                tree.action[node.first_cause + cause],
            )
            becomes[LANES - 1] = 1
            for secret in range(LANES // 2):
                becomes[secret] = IMPOSSIBLE
                if secret < game.secrets:
                    becomes[secret] = game.secret_after(before, outcome, action, seat, secret)
                    becomes[LANES - 1] &= becomes[secret] == secret
            node.changed |= (1 - becomes[LANES - 1]) << seat


@step
def _add_rest(growth: Growth, index: int, level: int, weights: Any) -> None:
    tree, slot = growth.tree, as_index(growth.tree.size[1])
    node, sums = tree.nodes[index], spread(0)
    for column in range(0, tree.model.shape[1], LANES):
        rest = spread(1.0 * (growth.trust[node.mover] > 0))
        for other in range(node.first_slot, slot):
            rest -= load(tree.model, other, column)
        store(tree.model, slot, column, max(rest, 0))
        sums += max(rest, 0) * load(weights[None], 0, column)
    if level == _LEAF or total(sums) > 1e-5:
        tree.size[1], tree.action[slot], tree.weight[slot] = slot + 1, NOTHING, 1.0
        child = _add_node(tree, index, slot, slot + 1)
        tree.nodes[child].grows = index if level == _LEAF else NOTHING
        for column in range(0, tree.model.shape[1] * (level != _LEAF), LANES):
            store(tree.regret, slot, column, ILLEGAL)
