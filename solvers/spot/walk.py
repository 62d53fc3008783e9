"""One pass over a spot's tree, with a vector over each seat's secrets.

Regrets are those of CFR+, weighted to favour late passes, since the early ones saw a smaller tree.
"""

from typing import Any, NamedTuple

from bluffkit.rules.public import IMPOSSIBLE
from bluffkit.runtime.aligned import LANES
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.cells import get
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.lanes import load, spread, store, total, where
from bluffkit.solvers.spot.tree import CHOICE, SHOWDOWN, Stack, Tree

UPDATE, EVALUATE, RESPOND = range(3)  # the last two are against the average strategy
_TINY = 1e-30


class Pass(NamedTuple):
    mode: int
    seats: int  # a bit for each whose values are wanted
    regret_weight: float = 0.0
    average_weight: float = 0.0
    least_mass: float = 0.0  # of a move's reach, so that the others learn to answer any move
    tremble: float = 0.0  # added to the chance of each move, times its weight


class _Walk(NamedTuple):
    tree: Tree
    horizon: Any
    stack: Stack
    how: Pass


@kernel
def walk(tree: Tree, horizon: Any, stack: Stack, how: Pass) -> None:
    """Leaves each seat's values in its target, and after those the root's strategy and values."""
    for seat in range(len(stack.width)):
        _clear(stack, stack.target[0, seat], seat)
    root = as_index(0)
    _visit(borrow(_Walk(tree, horizon, stack, how)), root, root, 3 * len(stack.width))


@routine
def _visit(at: Borrowed[_Walk], index: int, depth: int, top: int) -> None:
    """The stack is free from the row `top` on."""
    tree, horizon, stack, how = value_at(at)
    node, seats = tree.nodes[index], len(stack.width)
    if how.mode == EVALUATE:
        _record(tree, stack, index, depth)
    if node.kind == SHOWDOWN:
        action = tree.action[node.first_cause]
        horizon.add_showdown(get(tree.states, index), action, stack, depth, how.seats)
        return
    if node.kind != CHOICE:
        _add_estimate(tree, stack, index, depth, how.seats)
        return
    mover, slots = as_index(node.mover), as_index(node.end_slot - node.first_slot)
    strategy, values = top - node.first_slot, top + slots - node.first_slot  # plus a slot, a row
    is_wanted = how.seats >> mover & 1
    _fill_strategy(tree, stack, node, how.mode, strategy)
    for slot in range(node.first_slot, node.end_slot if is_wanted else 0):
        _clear(stack, values + slot, mover)
    for child in range(node.first_child, node.end_child):
        changed, below = tree.nodes[child].changed, top + 2 * slots
        for seat in range(seats):
            if changed >> seat & 1:
                _push(tree, stack, how, child, depth, seat, seat == mover, strategy, below)
                below += 3
            else:
                stack.reach[depth + 1, seat] = stack.reach[depth, seat]
                stack.target[depth + 1, seat] = stack.target[depth, seat]
                for part in range(2):
                    stack.mass[depth + 1, seat, part] = stack.mass[depth, seat, part]
        if is_wanted or how.mode != UPDATE or _mass_of(stack, depth + 1, mover) > 0:
            _visit(at, as_index(child), depth + 1, below)
            for seat in range(seats):
                if (changed & how.seats) >> seat & 1:
                    _pull(tree, stack, child, depth, seat, seat == mover, values)
    if is_wanted:
        _back_up(tree, stack, how, node, depth, strategy, values)


@step
def _clear(stack: Stack, row: int, seat: int) -> None:
    for column in range(0, stack.width[seat], LANES):
        store(stack.rows, row, column, 0)


@step
def _mass_of(stack: Stack, depth: int, seat: int) -> float:
    return float(stack.mass[depth, seat, 0] + stack.mass[depth, seat, 1])


@step
def _record(tree: Tree, stack: Stack, index: int, depth: int) -> None:
    visits = 1.0
    for seat in range(len(stack.width)):
        row, mass = stack.reach[depth, seat], _mass_of(stack, depth, seat)
        visits *= mass
        if tree.has_changes:
            reach = load(stack.rows, row, 0) + load(stack.rows, row + 1, 0)
            store(tree.ranges[index], seat, 0, reach / max(mass, _TINY))
    tree.nodes[index].visits = visits


@step
def _add_estimate(tree: Tree, stack: Stack, index: int, depth: int, seats: int) -> None:
    for seat in range(len(stack.width)):
        if seats >> seat & 1:
            others, row = 1.0, stack.target[depth, seat]
            for other in range(len(stack.width)):
                others *= 1.0 if other == seat else _mass_of(stack, depth, other)
            value = load(tree.estimate[index], seat, 0) * others
            for column in range(0, stack.width[seat], LANES):
                store(stack.rows, row, column, load(stack.rows, row, column) + value)


@step
def _fill_strategy(tree: Tree, stack: Stack, node: Any, mode: int, strategy: int) -> None:
    source, rows = tree.regret if mode == UPDATE else tree.average, stack.rows
    for column in range(0, stack.width[node.mover], LANES):
        whole = spread(0)
        for slot in range(node.first_slot, node.end_slot):
            weight = where(
                load(tree.regret, slot, column) < 0, 0, load(source, slot, column) + _TINY
            )
            store(rows, strategy + slot, column, weight)
            whole += weight
        scale = 1 / max(whole, _TINY)
        for slot in range(node.first_slot, node.end_slot):
            chance = load(rows, strategy + slot, column) * scale
            store(rows, strategy + slot, column, where(chance < 1e-9, 0, chance))


@step
def _push(
    tree: Tree,
    stack: Stack,
    how: Pass,
    child: int,
    depth: int,
    seat: int,
    is_mover: bool,
    strategy: int,
    row: int,
) -> None:
    """The seat's reach at the child goes in this row and the next, and its values in the third."""
    node, rows, before = tree.nodes[child], stack.rows, stack.reach[depth, seat]
    floor = min(how.least_mass / max(stack.mass[depth, seat, 0], _TINY), 1.0)
    free_mass = fixed_mass = spread(0)
    for column in range(0, stack.width[seat], LANES):
        free = fixed = spread(0)
        for slot in range(node.first_cause, node.end_cause if is_mover else node.first_cause + 1):
            own, modelled = load(rows, before, column), load(rows, before + 1, column)
            if is_mover:
                least = floor + how.tremble * tree.weight[slot]
                least = where(load(tree.regret, slot, column) < 0, 0, least)
                own *= max(load(rows, strategy + slot, column), least)
                modelled *= load(tree.model, slot, column)
            if tree.has_changes:
                becomes = tree.becomes[child, seat, slot - node.first_cause]
                own, modelled = (
                    _moved(rows, row, becomes, own),
                    _moved(rows, row, becomes, modelled),
                )
            free, fixed = free + own, fixed + modelled
        fixed = where(fixed < 1e-12, 0, fixed)  # or it would sink into slow denormals
        store(rows, row, column, free)
        store(rows, row + 1, column, fixed)
        store(rows, row + 2, column, 0)
        free_mass, fixed_mass = free_mass + free, fixed_mass + fixed
    stack.mass[depth + 1, seat, 0], stack.mass[depth + 1, seat, 1] = (
        total(free_mass),
        total(fixed_mass),
    )
    stack.reach[depth + 1, seat], stack.target[depth + 1, seat], stack.known[row] = row, row + 2, 0


@step
def _moved(rows: Any, spare: int, becomes: Any, weights: Any) -> Any:
    if becomes[LANES - 1]:  # which marks that no secret changes
        return weights
    store(rows, spare, 0, weights)
    store(rows, spare + 1, 0, 0)
    for secret in range(LANES // 2):
        if becomes[secret] != IMPOSSIBLE:
            rows[spare + 1, becomes[secret]] += rows[spare, secret]
    return load(rows, spare + 1, 0)


@step
def _pull(
    tree: Tree, stack: Stack, child: int, depth: int, seat: int, is_mover: bool, values: int
) -> None:
    node, rows, found = tree.nodes[child], stack.rows, stack.target[depth + 1, seat]
    for slot in range(node.first_cause, node.end_cause if is_mover else node.first_cause + 1):
        row = values + slot if is_mover else stack.target[depth, seat]
        becomes = tree.becomes[child * tree.has_changes, seat, slot - node.first_cause]
        if tree.has_changes and not becomes[LANES - 1]:
            for secret in range(LANES // 2):
                if becomes[secret] != IMPOSSIBLE:
                    rows[row, secret] += rows[found, becomes[secret]]
        else:
            for column in range(0, stack.width[seat], LANES):
                store(rows, row, column, load(rows, row, column) + load(rows, found, column))


@step
def _back_up(
    tree: Tree, stack: Stack, how: Pass, node: Any, depth: int, strategy: int, values: int
) -> None:
    rows, slots = stack.rows, range(node.first_slot, node.end_slot)
    target, reach = stack.target[depth, node.mover], stack.reach[depth, node.mover]
    for column in range(0, stack.width[node.mover], LANES):
        mean = best = spread(0)
        for slot in slots:
            value = load(rows, values + slot, column)
            mean += load(rows, strategy + slot, column) * value
            best = where(load(tree.regret, slot, column) < 0, best, max(best, value))
        found = best if how.mode == RESPOND else mean
        store(rows, target, column, load(rows, target, column) + found)
        weight = load(rows, reach, column) * how.average_weight
        for slot in range(node.first_slot, node.end_slot if how.mode == UPDATE else 0):
            regret = load(tree.regret, slot, column)
            added = (load(rows, values + slot, column) - mean) * how.regret_weight
            store(tree.regret, slot, column, where(regret < 0, regret, max(regret + added, 0)))
            added = load(rows, strategy + slot, column) * weight
            store(tree.average, slot, column, load(tree.average, slot, column) + added)
