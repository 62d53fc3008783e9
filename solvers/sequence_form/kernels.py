"""CFR and best responses in sequence form: a sparse product, a sweep up and a sweep down.

Vectors are in the slots of `layout`, and a sweep takes eight infosets at a time. A strategy gives
each action's chance at its infoset, and a plan the product of those chances along a sequence.
"""

import math
from typing import NamedTuple

import numpy as np

from bluffkit.runtime.aligned import DOUBLE_LANES, Vector
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.lanes import (
    Lanes,
    add_at,
    gather,
    load_flat,
    spread_double,
    store_flat,
    total,
    where,
)
from bluffkit.runtime.relay import Runner, claim, finish
from bluffkit.solvers.regret import Averaging, Discount, Rule, averaging_at, discount_at, updated
from bluffkit.solvers.sequence_form.layout import Indices, Layout
from bluffkit.solvers.sequence_form.payoffs import Payoffs
from bluffkit.solvers.sequence_form.tasks import DOWN, UP, VALUES, Tasks

FREE = -1.0
_LEAST_LOG = -40.0  # so that products of chances do not become denormal
_TINY = 1e-200  # anything smaller counts as zero, for denormal numbers are slow


class Game(NamedTuple):
    layout: Layout
    payoffs: Payoffs
    # A counter-strategy also meets a fixed opponent. Its values are `fixed + heed * payoffs`.
    fixed: Vector  # [slot], or empty
    heed: Vector  # [part]
    locked: Vector  # [slot] its chance if that is fixed, and otherwise FREE; or empty


class Solution(NamedTuple):
    regret: Vector
    strategy: Vector
    plan: Vector
    average: Vector  # a weighted sum of plans
    values: Vector  # scratch


class Assessment(NamedTuple):
    plan: Vector
    values: Vector  # until VALUES are filled, the strategy
    earned: Vector  # [part] under the plans


@kernel
def iterate(
    game: Game, solution: Solution, rule: Rule, first: int, tasks: Tasks, runner: Runner
) -> int:
    """A relay whose rounds are iterations. Each player meets the others' latest strategies."""
    layout, now = game.layout, 0
    discount, averaging = Discount(0.0, 0.0), Averaging(0.0, 0.0)
    while True:
        done, task = claim(runner)
        if task < 0:
            return task
        if now != first + done:
            now = first + done
            discount, averaging = discount_at(rule, now), averaging_at(rule, now)
        part, steps = tasks.part[task], tasks.steps[task]
        if steps & VALUES:
            _fill_values(game, part, solution.plan, solution.values)
        if steps & UP:
            _collect_stubs(layout, part, solution.values)
            if rule.step:
                _descend(layout, part, solution, rule.step, rule.temperature / now**rule.decay)
            else:
                _update_regrets(game, part, solution, discount, rule.predictive * rule.prediction)
        if steps & DOWN:
            _update_plan(layout, part, solution, averaging)
            _feed_stubs(layout, part, solution.plan)
        finish(runner)


@kernel
def assess(game: Game, weights: Vector, found: Assessment, tasks: Tasks, runner: Runner) -> int:
    """A relay of one round, for the profile that plays in proportion to the weights."""
    layout, (plan, values, earned) = game.layout, found
    while True:
        _, task = claim(runner)
        if task < 0:
            return task
        part, steps = tasks.part[task], tasks.steps[task]
        if steps & DOWN:
            _follow(layout, part, weights, values, plan)
            _feed_stubs(layout, part, plan)
        if steps & VALUES:
            _fill_values(game, part, plan, values)
            earned[part] = _dot(layout, part, plan, values)
        if steps & UP:
            _collect_stubs(layout, part, values)
            _respond(game, part, values)
        finish(runner)


@routine
def _fill_values(game: Game, part: int, plan: Vector, values: Vector) -> None:
    """What each own sequence earns from the terminals at which it is the player's last."""
    heed, count = game.heed[part], len(game.payoffs.others)
    for rows in _rows_of_part(game.layout, part):
        for row in rows:
            if count == 1:  # a constant spares the innermost loop
                value = _sum_tiles(game.payoffs, row, plan, as_index(1))
            elif count == 2:
                value = _sum_tiles(game.payoffs, row, plan, as_index(2))
            else:
                value = _sum_tiles(game.payoffs, row, plan, count)
            store_flat(
                values, row, load_flat(game.fixed, row) + heed * value if len(game.fixed) else value
            )


@step
def _sum_tiles(payoffs: Payoffs, row: int, plan: Vector, other_players: int) -> Lanes:
    first_tile, others, pattern, amounts = payoffs
    value = spread_double(0.0)
    for tile in range(first_tile[row // DOUBLE_LANES], first_tile[row // DOUBLE_LANES + 1]):
        reach = plan[others[0, tile]]
        for other in range(1, other_players):
            reach *= plan[others[other, tile]]
        value += reach * load_flat(amounts, pattern[tile] * DOUBLE_LANES)
    return value


@routine
def _update_regrets(
    game: Game, part: int, solution: Solution, discount: Discount, foresight: float
) -> None:
    """From the last block up, so that an action's value is whole by the time it is needed."""
    layout, locked = game.layout, game.locked
    regret, strategy, _, _, values = solution
    for block in _blocks_upward(layout, part):
        rows, expected, summed = _rows(layout, block), spread_double(0.0), spread_double(0.0)
        for row in rows:
            expected += load_flat(strategy, row) * load_flat(values, row)
        add_at(values, layout.parent, block * DOUBLE_LANES, expected)
        if len(rows) == 1:
            continue
        for row in rows:
            instant = load_flat(values, row) - expected
            new = updated(load_flat(regret, row), instant, discount)
            store_flat(regret, row, where(max(new, 0.0 - new) > _TINY, new, 0.0))
            wish = max(new + foresight * instant, 0.0)
            if len(locked):
                wish = where(load_flat(locked, row) > FREE, load_flat(locked, row), wish)
            store_flat(strategy, row, wish)
            summed += wish
        _share_out(rows, strategy, summed, strategy)


@routine
def _descend(
    layout: Layout, part: int, solution: Solution, step: float, temperature: float
) -> None:
    """A proximal step under the dilated entropy. The regrets hold each action's log chance."""
    (logs, strategy, _, _, values), softness = solution, temperature + 1 / step
    for block in _blocks_upward(layout, part):
        rows = _rows(layout, block)
        for lane in range(DOUBLE_LANES):
            slots, highest, whole = (
                range(rows.start + lane, rows.stop, DOUBLE_LANES),
                -math.inf,
                0.0,
            )
            for slot in slots:  # a log of 0 stands for the first strategy, which is even
                log = logs[slot] if logs[slot] or strategy[slot] == 1 else -math.log(len(rows))
                logs[slot] = (values[slot] + log / step) / softness
                highest = max(highest, logs[slot])
            for slot in slots:
                whole += math.exp(max(logs[slot] - highest, _LEAST_LOG))
            soft = highest + math.log(whole)
            for slot in slots:
                logs[slot] = max(logs[slot] - soft, _LEAST_LOG)
                strategy[slot] = math.exp(logs[slot])
            if lane < layout.lanes[block]:
                values[layout.parent[block * DOUBLE_LANES + lane]] += softness * soft


@routine
def _update_plan(layout: Layout, part: int, solution: Solution, averaging: Averaging) -> None:
    """The plan that was played joins the average, and the new strategy's takes its place."""
    _, strategy, plan, average, _ = solution
    for block in _span(layout.first_block, part):
        reach = gather(plan, layout.parent, block * DOUBLE_LANES)
        for row in _rows(layout, block):
            kept = averaging.kept * load_flat(average, row)
            store_flat(average, row, kept + averaging.weight * load_flat(plan, row))
            store_flat(plan, row, reach * load_flat(strategy, row))


@routine
def _follow(layout: Layout, part: int, weights: Vector, strategy: Vector, plan: Vector) -> None:
    for block in _span(layout.first_block, part):
        rows, summed = _rows(layout, block), spread_double(0.0)
        for row in rows:
            summed += load_flat(weights, row)
        _share_out(rows, weights, summed, strategy)
        reach = gather(plan, layout.parent, block * DOUBLE_LANES)
        for row in rows:
            store_flat(plan, row, reach * load_flat(strategy, row))


@routine
def _respond(game: Game, part: int, values: Vector) -> None:
    """Carry a best response's values up to the part's stubs."""
    layout, locked = game.layout, game.locked
    for block in _blocks_upward(layout, part):
        rows, best, forced = _rows(layout, block), spread_double(-np.inf), spread_double(0.0)
        for row in rows:
            best = max(best, load_flat(values, row))
        if len(locked):
            for row in rows:
                forced += load_flat(locked, row) * load_flat(values, row)
            best = where(load_flat(locked, rows.start) > FREE, forced, best)
        add_at(values, layout.parent, block * DOUBLE_LANES, best)


@step
def _dot(layout: Layout, part: int, plan: Vector, values: Vector) -> float:
    summed = spread_double(0.0)
    for rows in _rows_of_part(layout, part):
        for row in rows:
            summed += load_flat(plan, row) * load_flat(values, row)
    return float(total(summed))


@step
def _collect_stubs(layout: Layout, part: int, values: Vector) -> None:
    for stub in _stubs_below(layout, part):
        values[layout.source[stub]] += values[stub]


@step
def _feed_stubs(layout: Layout, part: int, plan: Vector) -> None:
    for stub in _stubs_below(layout, part):
        plan[stub] = plan[layout.source[stub]]


@step
def _share_out(rows: range, weights: Vector, summed: Lanes, strategy: Vector) -> None:
    """In proportion to the weights, or evenly where they are all zero."""
    scale = where(summed > _TINY, 1.0 / summed, 0.0)
    even = where(summed > _TINY, spread_double(0.0), 1.0 / len(rows))
    for row in rows:
        store_flat(strategy, row, load_flat(weights, row) * scale + even)


@step
def _stubs_below(layout: Layout, part: int) -> range:
    return range(layout.first_stub[part + 1], layout.first_stub[layout.past[part]])


@step
def _rows_of_part(layout: Layout, part: int) -> tuple[range, range]:
    stubs, blocks, slots = layout.first_stub, layout.first_block, layout.first_slot
    return (
        range(stubs[part], stubs[part + 1], DOUBLE_LANES),
        range(slots[blocks[part]], slots[blocks[part + 1]], DOUBLE_LANES),
    )


@step
def _rows(layout: Layout, block: int) -> range:
    return range(layout.first_slot[block], layout.first_slot[block + 1], DOUBLE_LANES)


@step
def _blocks_upward(layout: Layout, part: int) -> range:
    return range(layout.first_block[part + 1] - 1, layout.first_block[part] - 1, -1)


@step
def _span(first: Indices, index: int) -> range:
    return range(first[index], first[index + 1])
