"""What a move is worth to each of the mover's hands, if all play the learner's strategy after it.

Only the bids are drawn. No dice are, and every call on the way counts by its exact chance.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.dice_move_features import COUNTS, Evidence, evidence_after
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.hands import MAX_HANDS
from bluffkit.rules.dice.public import convolve
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, routine, step
from bluffkit.runtime.portable import Buffer
from bluffkit.runtime.random import draw
from bluffkit.solvers.dice_self_play.nodes import (
    Node,
    dealt_to,
    expand,
    hands_of,
    joint_chance,
    observe,
)
from bluffkit.solvers.dice_self_play.sparring import BIDS, IS_ON, Sparring, partners_move

_ROULETTE = 0.3  # a rollout with less weight goes on only part of the time
_MIDDLING = 0.65  # about what a turn is worth


class Table(NamedTuple):
    """The round in hand, and room for a rollout in it."""

    node: Node
    sparring: Sparring
    tails: NDArray[np.float64]  # [sides that count, dice, k] the chance that k or more do
    ranges: NDArray[np.float64]  # [seat, hand]; from SLOTS on, as the rollout has changed them
    worth: NDArray[np.float64]  # [ending] to the hero: 0 if it loses a die, about 1 if another does
    right: NDArray[np.float64]  # [dice known to count] the chance that the call in hand is right
    weight: NDArray[np.float64]  # [hand] of the hero's own moves so far
    spread: NDArray[np.float64]  # scratch, as is the next
    by_count: NDArray[np.float64]


class Bidders(NamedTuple):
    """A bit for each seat."""

    ever: int  # the others' dice are as good as unrolled
    in_rollout: int


def new_table(node: Node, sparring: Sparring, sides: int) -> Table:
    return Table(
        node,
        sparring,
        np.array([dice.tail_chances(hits / sides) for hits in range(3)]),
        np.zeros((2 * tally.SLOTS, MAX_HANDS)),
        np.zeros(dice.ENDINGS),
        np.zeros(2 * COUNTS),
        np.zeros(MAX_HANDS),
        np.zeros(dice.MAX_TABLE + 1),
        np.zeros(COUNTS),
    )


@step
def _row_of(bidders: Bidders, seat: int) -> int:
    return seat + tally.SLOTS * (bidders.in_rollout >> seat & 1)


@routine
def fill_right(
    at: Borrowed[Table], position: Position, call: int, bidders: Bidders, hero: int
) -> None:
    """By the dice that count among the hero's and the caller's."""
    table, ladder, deck = value_at(at), position.ladder, value_at(at).node.deck
    face, spread, counts = dice.face_of(ladder, position.bid), table.spread, table.by_count
    spread[0], shown, known, unrolled = 1.0, as_index(0), 0, 0
    for seat in range(tally.SLOTS):
        dealt = tally.count(position.dice, seat)
        if seat in (hero, position.seat):
            known += dealt
        elif bidders.ever >> seat & 1:
            held, own = (
                deck.held[dealt_to(position, seat)][face],
                table.ranges[_row_of(bidders, seat)],
            )
            for count in range(dealt + 1):
                counts[count] = 0.0
                spread[shown + count] *= count == 0
            for hand in hands_of(deck, position, seat):
                counts[held[hand]] += own[hand]
            convolve(spread, shown, counts, dealt)
            shown += dealt
        else:
            unrolled += dealt
    tails = table.tails[dice.faces_that_count(ladder, face), unrolled]
    winning = dice.winning_counts(position, call)
    for count in range(known + 1):
        right = 0.0
        for seen in range(shown + 1):
            fewest, most = winning.start - count - seen, winning.stop - count - seen
            right += spread[seen] * (tails[max(fewest, 0)] - tails[max(most, 0)])
        table.right[count] = right


@step
def worth_of_call(table: Table, position: Position, call: int, count: int) -> float:
    """After `fill_right`."""
    if_right = table.worth[dice.ending_of(position, call, True)]
    if_wrong = table.worth[dice.ending_of(position, call, False)]
    return float(if_wrong + table.right[count] * (if_right - if_wrong))


@routine
def roll_out(
    at: Borrowed[Table],
    position: Position,
    evidence: Evidence,
    ever: int,
    bid: int,
    luck: int,
    values: Buffer,
) -> None:
    """An unbiased estimate for each hand of the mover, who is the hero.

    Values are taken about a pivot, so that the noise in the weights hardly matters.
    """
    table, hero, ladder = value_at(at), position.seat, position.ladder
    node, own, bidders = table.node, borrow(table.node), Bidders(ever, as_index(0))
    hands, trial = hands_of(node.deck, position, hero), table.ranges[tally.SLOTS + hero]
    pivot = weight = 1.0
    for hand in hands:
        values[hand], table.weight[hand] = pivot, 1.0
    for turn in range(dice.MAX_MOVES):
        evidence, position = evidence_after(evidence, position, bid), dice.after_bid(position, bid)
        seat, made = position.seat, table.sparring.round[BIDS] + turn
        table.sparring.bids[made] = bid
        if seat != hero and table.sparring.round[IS_ON]:
            bid = partners_move(borrow(table.sparring), position, made + 1, draw(luck, 2 * turn))
            if not dice.is_bid(ladder, bid):
                _add_partners_call(at, position, bid, bidders, hero, weight, pivot, values)
                return
            bidders = Bidders(bidders.ever | 1 << seat, bidders.in_rollout)
            continue
        if seat == hero:
            prior = node.deck.prior[tally.count(position.dice, hero)]
            for hand in hands:
                values[hand] += weight * table.weight[hand] * (_MIDDLING - pivot)
                trial[hand] = prior[hand] * table.weight[hand]
            pivot = _MIDDLING
        before = trial if seat == hero else table.ranges[_row_of(bidders, seat)]
        actions = raises = expand(own, position, evidence, before, False)
        while raises and not dice.is_bid(ladder, node.move[raises - 1]):
            raises -= 1
            if node.chance[raises] > 1e-5:
                _add_call(at, position, raises, bidders, hero, weight, pivot, values)
        raising = 0.0
        for action in range(raises):
            raising += node.chance[action]
        # At the hero's turn the chances are already weighted by its own moves.
        going_on = min(weight * raising / _ROULETTE, 1.0)
        if draw(luck, 2 * turn) >= going_on:
            return
        action = draw_action(node, raises, raising * draw(luck, 2 * turn + 1))
        bid, weight = node.move[action], weight * raising / going_on
        if seat == hero:
            held = node.deck.held[dealt_to(position, hero)][node.face[action]]
            for hand in hands:
                chance = node.weight[action, held[hand]] * node.scale[hand]
                table.weight[hand] *= chance / node.chance[action]
        else:
            observe(own, position, actions, bid, before, table.ranges[tally.SLOTS + seat])
            bidders = Bidders(bidders.ever | 1 << seat, bidders.in_rollout | 1 << seat)


@step
def draw_action(node: Node, actions: int, drawn: float) -> int:
    chosen = 0
    for action in range(actions):
        if drawn >= 0 and node.chance[action] > 0:
            chosen, drawn = action, drawn - node.chance[action]
    return chosen


@step
def _add_call(
    at: Borrowed[Table],
    position: Position,
    action: int,
    bidders: Bidders,
    hero: int,
    weight: float,
    pivot: float,
    values: Buffer,
) -> None:
    table = value_at(at)
    node, gains, caller = table.node, table.by_count, position.seat
    call, held = node.move[action], node.deck.held[dealt_to(position, hero)][node.face[action]]
    fill_right(at, position, call, bidders, hero)
    for count in range(tally.count(position.dice, hero) + 1):
        if caller == hero:
            gain = worth_of_call(table, position, call, count) - pivot
            gains[count] = gain * node.weight[action, count]
            continue
        gains[count] = 0.0
        for theirs in range(tally.count(position.dice, caller) + 1):
            gain = worth_of_call(table, position, call, count + theirs) - pivot
            gains[count] += gain * joint_chance(node, action, theirs)
    for hand in hands_of(node.deck, position, hero):
        scale = node.scale[hand] if caller == hero else 1.0
        values[hand] += weight * table.weight[hand] * scale * gains[held[hand]]


@step
def _add_partners_call(
    at: Borrowed[Table],
    position: Position,
    call: int,
    bidders: Bidders,
    hero: int,
    weight: float,
    pivot: float,
    values: Buffer,
) -> None:
    table, face = value_at(at), dice.face_of(position.ladder, position.bid)
    held = table.node.deck.held[dealt_to(position, hero)][face]
    theirs = dice.matches(position.ladder, table.sparring.hands[position.seat], face)
    fill_right(at, position, call, bidders, hero)
    for hand in hands_of(table.node.deck, position, hero):
        gain = worth_of_call(table, position, call, held[hand] + theirs) - pivot
        values[hand] += weight * table.weight[hand] * gain
