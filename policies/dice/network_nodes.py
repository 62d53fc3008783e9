"""A network's strategy at one public state, for every hand at once, inside a kernel.

A row that is by hand has every hand of a seat's dice, in lanes. Those past the last have no weight.
"""

import math

import numpy as np

from bluffkit.abstractions.dice_inputs import (
    COUNTS,
    FACE,
    INPUTS,
    MOVE,
    OPTIONS,
    PLACE,
    TERMS,
    WIDTH,
    Inputs,
    Summaries,
    describe,
    own_summary,
    summary_of,
    weight_of_face,
)
from bluffkit.policies.dice.network import DEPTH, FIRST_ROWS, Networks, NodeCache
from bluffkit.policies.dice.network_play import TREMBLE, WIDEST, moves_of_hand, settle_calls
from bluffkit.policies.policy import Mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.hands import MAX_HANDS, all_hands
from bluffkit.runtime.aligned import LANES, LaneRows, padded, zero_rows
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, routine, step
from bluffkit.runtime.lanes import (
    Lanes,
    fine_exp2,
    fused,
    load,
    lowest_bit,
    spread,
    store,
    take_low,
    total,
)
from bluffkit.runtime.random import mix as hashed

NO_ACTION = -1
_FACES, _TILE = dice.MAX_SIDES + 1, 4  # the last in options whose sums stay in registers


def _deck() -> tuple[LaneRows, LaneRows]:
    """Hands with fewer sides come first, so this serves them too."""
    held, rolls = (
        zero_rows(COUNTS * _FACES, padded(MAX_HANDS)),
        zero_rows(COUNTS, padded(MAX_HANDS)),
    )
    ladder = dice.Ladder(dice.MAX_TABLE, dice.MAX_SIDES, dice.FACE_FIRST, dice.NO_WILD)
    for count in range(COUNTS):
        _, chances, matches = all_hands(ladder, count)
        held[count * _FACES :][:_FACES, : len(chances)] = matches
        rolls[count, : len(chances)] = chances * dice.MAX_SIDES**count
    return held, rolls


_HELD, _ROLLS = _deck()  # [dice * _FACES + face, hand], and [dice, hand] the orders of its dice
_HANDS = np.array([[math.comb(max(n + s - 1, 0), n) for n in range(COUNTS)] for s in range(_FACES)])


def network_moves(
    networks: Networks,
    blueprint: int,
    position: Position,
    summaries: Summaries,
    hand: int,
    mix: Mix,
) -> int:
    nodes, slot = networks.nodes, _slot_of(networks, blueprint, position, summaries)
    actions = nodes.actions[slot, : nodes.size[slot]]
    return moves_of_hand(position.ladder, actions, nodes.weight[slot], hand, mix)


def summary_after(
    networks: Networks, blueprint: int, position: Position, summaries: Summaries, bid: int
) -> int:
    nodes, slot = networks.nodes, _slot_of(networks, blueprint, position, summaries)
    action = action_of(nodes, slot, bid)
    if action != NO_ACTION and nodes.summary[slot, action]:
        return int(nodes.summary[slot, action])
    fill_scale(borrow(nodes), slot, position)
    summary = summary_at(borrow(nodes), slot, position, summaries, bid)
    if action != NO_ACTION:
        nodes.summary[slot, action] = summary
    return summary


@step
def _slot_of(networks: Networks, blueprint: int, position: Position, summaries: Summaries) -> int:
    ladder, nodes = position.ladder, networks.nodes
    small = ((position.bid * 8 + position.seat) * 2 + ladder.is_palifico) * 4 + ladder.calls
    is_full = tally.count(dice.stock_of(position) ^ position.ledger.full, position.seat) == 0
    key = hashed(networks.checksum[blueprint], position.dice)
    key = hashed(key, (small * _FACES + ladder.wild) * 2 + is_full)
    for back in range(tally.occupied(position.dice)):
        key = hashed(key, summaries[back])
    slot = key & len(nodes.key) - 1
    if nodes.key[slot] != key:
        nodes.key[slot], rows = key, networks.rows[networks.first_row[blueprint] :]
        fill_node(borrow(nodes), slot, rows, position, summaries)
        for action in range(nodes.size[slot]):
            nodes.summary[slot, action] = 0
    return int(slot)


@step
def action_of(nodes: NodeCache, slot: int, move: int) -> int:
    for action in range(nodes.size[slot]):
        if nodes.actions[slot, action, MOVE] == move:
            return action
    return NO_ACTION


@routine
def fill_node(
    at: Borrowed[NodeCache], slot: int, rows: LaneRows, position: Position, summaries: Summaries
) -> int:
    """Returns its number of options."""
    nodes = value_at(at)
    options, nodes.size[slot] = describe(position, summaries, nodes.inputs, nodes.actions[slot])
    inputs, units = nodes.inputs, nodes.units
    _add_terms(rows, inputs, OPTIONS, rows[INPUTS:], units[OPTIONS:], -np.inf)
    for option in range(options + -options % _TILE):
        # A spare row repeats the last, so that it wakes no unit of its own.
        _add_terms(rows, inputs, min(option, options - 1), units[OPTIONS:], units[option:], 0.0)
    for layer in range(DEPTH):
        below, above = layer % 2 * OPTIONS, (layer + 1) % 2 * OPTIONS
        least = 0.0 if layer < DEPTH - 1 else -WIDEST
        for first in range(0, options, _TILE):
            _multiply(rows[FIRST_ROWS[layer] :], units, below + first, above + first, least)
    for option in range(options):
        for column in range(0, WIDTH, LANES):
            score = min(load(units, DEPTH % 2 * OPTIONS + option, column), WIDEST)
            store(nodes.score, 0, option * WIDTH + column, score)
            store(nodes.weight, slot, option * WIDTH + column, fine_exp2(score))
    settle_calls(position, nodes.actions[slot, : nodes.size[slot]], nodes.weight[slot])
    return options


@step
def _add_terms(
    rows: LaneRows, inputs: Inputs, row: int, start: LaneRows, to: LaneRows, least: float
) -> None:
    """Add the weights of this row of the inputs to the first row of `start`."""
    a, b = load(start, 0, 0), load(start, 0, LANES)
    c, d = load(start, 0, 2 * LANES), load(start, 0, 3 * LANES)
    for term in range(TERMS):
        value, number = inputs.value[row, term], inputs.number[row, term]
        a = fused(value, load(rows, number, 0), a)
        b = fused(value, load(rows, number, LANES), b)
        c = fused(value, load(rows, number, 2 * LANES), c)
        d = fused(value, load(rows, number, 3 * LANES), d)
    for block, sums in enumerate((a, b, c, d)):
        store(to, 0, block * LANES, max(sums, least))


@step
def _multiply(layer: LaneRows, units: LaneRows, below: int, above: int, least: float) -> None:
    """One tile. Its options have much in common, so over half the units are 0 in them all."""
    a, b, c, d = units[below], units[below + 1], units[below + 2], units[below + 3]
    awake = as_index(0)
    for column in range(0, WIDTH, LANES):
        for option in range(below, below + _TILE):
            awake |= as_index(load(units, option, column) > 0) << column
    for column in range(0, WIDTH, LANES):
        first = second = third = fourth = load(layer, WIDTH, column)
        left = awake
        while left:
            unit, left = lowest_bit(left), left & left - 1
            weights = load(layer, unit, column)
            first, second = fused(a[unit], weights, first), fused(b[unit], weights, second)
            third, fourth = fused(c[unit], weights, third), fused(d[unit], weights, fourth)
        store(units, above, column, max(first, least))
        store(units, above + 1, column, max(second, least))
        store(units, above + 2, column, max(third, least))
        store(units, above + 3, column, max(fourth, least))


@step
def columns_of(position: Position, seat: int) -> range:
    return range(0, _HANDS[position.ladder.sides, tally.count(position.dice, seat)], LANES)


@step
def matches_at(position: Position, seat: int, face: int, column: int) -> Lanes:
    """The dice that count for the face, in these of the seat's hands."""
    first, wild = tally.count(position.dice, seat) * _FACES, position.ladder.wild
    return load(_HELD, first + face, column) + load(_HELD, first + wild * (wild != face), column)


@step
def matches_of(position: Position, face: int, hand: int) -> int:
    """Likewise, in one hand of the mover's."""
    first, wild = tally.count(position.dice, position.seat) * _FACES, position.ladder.wild
    return int(_HELD[first + face, hand] + _HELD[first + wild * (wild != face), hand])


@routine
def fill_scale(at: Borrowed[NodeCache], slot: int, position: Position) -> None:
    nodes = value_at(at)
    for face in range(_FACES):
        store(nodes.by_face, face, 0, 0)
    for action in range(nodes.size[slot]):
        face, place = nodes.actions[slot, action, FACE], nodes.actions[slot, action, PLACE]
        store(
            nodes.by_face, face, 0, load(nodes.by_face, face, 0) + load(nodes.weight, slot, place)
        )
    for column in columns_of(position, position.seat):
        whole = spread(0)
        for face in range(1, position.ladder.sides + 1):
            held = matches_at(position, position.seat, face, column)
            whole += take_low(load(nodes.by_face, face, 0), held)
        store(nodes.scale, 0, column, 1 / whole)


@step
def chances_at(nodes: NodeCache, slot: int, position: Position, action: int, column: int) -> Lanes:
    """Of the action, from these of the mover's hands. It needs the node's scale."""
    held = matches_at(position, position.seat, nodes.actions[slot, action, FACE], column)
    weights = load(nodes.weight, slot, nodes.actions[slot, action, PLACE])
    return take_low(weights, held) * load(nodes.scale, 0, column)


@step
def likelihood_at(
    nodes: NodeCache, slot: int, position: Position, action: int, face: int, column: int
) -> Lanes:
    """As `chances_at`, with a tremble, for any bid on the face."""
    tremble = TREMBLE * (1 + matches_at(position, position.seat, face, column))
    if action == NO_ACTION:
        return tremble
    return tremble + chances_at(nodes, slot, position, action, column)


@step
def load_dice(nodes: NodeCache, position: Position, summary: int) -> None:
    """Set each face's chance to each power, for `rolled_at`."""
    sides, whole = position.ladder.sides, 0.0
    for face in range(1, sides + 1):
        whole += weight_of_face(position, summary, face)
    for face in range(1, _FACES):
        chance, power = weight_of_face(position, summary, face) / whole * (face <= sides), 1.0
        for count in range(COUNTS):
            nodes.by_face[face, count], power = power, power * chance


@step
def rolled_at(nodes: NodeCache, held: int, column: int) -> Lanes:
    """The chances of these hands of so many dice."""
    chances = load(_ROLLS, held, column)
    for face in range(1, _FACES):
        chances *= take_low(load(nodes.by_face, face, 0), load(_HELD, held * _FACES + face, column))
    return chances


@routine
def summary_at(
    at: Borrowed[NodeCache], slot: int, position: Position, summaries: Summaries, bid: int
) -> int:
    """`summary_after`, at a node whose scale is filled in."""
    nodes, before = value_at(at), own_summary(position, summaries)
    action, face = action_of(nodes, slot, bid), dice.face_of(position.ladder, bid)
    held, sums = tally.count(position.dice, position.seat), nodes.units
    load_dice(nodes, position, before)
    for each in range(_FACES):
        store(sums, each, 0, 0)
    for column in columns_of(position, position.seat):
        mass = rolled_at(nodes, held, column)
        mass *= likelihood_at(nodes, slot, position, action, face, column)
        store(sums, 0, 0, load(sums, 0, 0) + mass)
        for each in range(1, _FACES):
            count = load(_HELD, held * _FACES + each, column)
            store(sums, each, 0, fused(count, mass, load(sums, each, 0)))
    chance = np.float64(total(load(sums, 0, 0)))
    for each in range(1, _FACES):
        nodes.held[each] = total(load(sums, each, 0)) / chance
    return summary_of(position, before, bid, float(chance), nodes.held)
