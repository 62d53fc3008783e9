"""What a move is worth to each of the mover's hands, if all play the learner's strategy after it.

Only the bids are drawn. No dice are, and every call on the way counts by its exact chance.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.dice_inputs import COUNTS, FACE, MOVE, PLACE, Summaries, with_summary
from bluffkit.policies.dice.network import NodeCache, new_node_cache
from bluffkit.policies.dice.network_nodes import (
    chances_at,
    columns_of,
    fill_node,
    fill_scale,
    matches_at,
    matches_of,
    summary_at,
)
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.rules.dice.hands import MAX_HANDS
from bluffkit.rules.dice.public import convolve
from bluffkit.runtime.aligned import LANES, LaneRows, padded, zero_rows
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, routine, step
from bluffkit.runtime.lanes import load, spread, store, take_low, total
from bluffkit.runtime.random import draw, mix
from bluffkit.solvers.self_play.dice.ranges import SLOT, hand_at, mass_of, observe, sum_by_count
from bluffkit.solvers.self_play.dice.rivals import BIDS, CrowdSeats, is_taken, sample_reply

# A rollout goes on only as often as its weight is of this. Most of a move's worth is in the first
# reply, so many short rollouts teach more than a few long ones.
_ROULETTE = 1.5
_MIDDLING = 0.65  # about what a turn is worth
_RETURNING = 0.25  # about what the chance of another turn takes from a raise's worth, heads-up
# Rows by hand, after each seat's range and then each as a rollout has changed it: the mover's
# prior, its values, the weights of its own moves so far, and the hands that raise or that call.
PRIOR, VALUES, _WEIGHT, _RAISING, CALLING = range(2 * tally.SLOTS, 2 * tally.SLOTS + 5)


class RolloutState(NamedTuple):
    """The round in hand, and room for a rollout in it."""

    network: LaneRows
    node: NodeCache
    crowd: CrowdSeats
    tails: NDArray[np.float64]  # [sides that count, dice, k] the chance that k or more do
    by_hand: LaneRows
    worth: NDArray[np.float64]  # [ending] to the hero: 0 if it loses a die, about 1 if another does
    of_call: NDArray[np.float64]  # [dice known to count] the worth of the call in hand
    spread: NDArray[np.float64]  # scratch, as are the rest
    by_count: NDArray[np.float64]
    gains: LaneRows


class Bidders(NamedTuple):
    """A bit for each seat."""

    in_round: int  # the others' dice are as good as unrolled
    in_rollout: int


def new_rollout_state(network: LaneRows, crowd: CrowdSeats, sides: int) -> RolloutState:
    return RolloutState(
        network,
        new_node_cache(),
        crowd,
        np.array([dice.tail_chances(hits / sides) for hits in range(3)]),
        zero_rows(CALLING + 1, padded(MAX_HANDS)),
        np.zeros(showdowns.ENDINGS),
        np.zeros(2 * COUNTS),
        np.zeros(dice.MAX_TABLE + 1),
        np.zeros(COUNTS),
        zero_rows(1, LANES),
    )


@step
def _row_of(bidders: Bidders, seat: int) -> int:
    return seat + tally.SLOTS * (bidders.in_rollout >> seat & 1)


@step
def expand(at: Borrowed[RolloutState], position: Position, summaries: Summaries) -> None:
    node = borrow(value_at(at).node)
    fill_node(node, SLOT, value_at(at).network, position, summaries)
    fill_scale(node, SLOT, position)


@routine
def fill_call(
    at: Borrowed[RolloutState], position: Position, call: int, bidders: Bidders, hero: int
) -> None:
    """Its worth, by the dice that count among the hero's and the caller's."""
    rollout, ladder = value_at(at), position.ladder
    face, spread, counts = dice.face_of(ladder, position.bid), rollout.spread, rollout.by_count
    spread[0], shown, known, unrolled = 1.0, as_index(0), 0, 0
    for seat in range(tally.SLOTS):
        dealt = tally.count(position.dice, seat)
        if seat in (hero, position.seat):
            known += dealt
        elif bidders.in_round >> seat & 1:
            for count in range(1, dealt + 1):
                spread[shown + count] = 0.0
            sum_by_count(position, seat, face, rollout.by_hand, _row_of(bidders, seat), counts)
            convolve(spread, shown, counts, dealt)
            shown += dealt
        else:
            unrolled += dealt
    tails = rollout.tails[dice.faces_that_count(ladder, face), unrolled]
    last = showdowns.verdict_count(ladder, call) - 1
    base = rollout.worth[showdowns.ending_for(position, call, last)]
    for count in range(known + 1):
        rollout.of_call[count] = base
    for verdict in range(last):
        gain = rollout.worth[showdowns.ending_for(position, call, verdict)] - base
        counting = showdowns.counts_for(position, call, verdict)
        for count in range((known + 1) * (gain != 0)):
            chance = 0.0
            for seen in range(shown + 1):
                fewest, most = counting.start - count - seen, counting.stop - count - seen
                chance += spread[seen] * (_tail(tails, fewest) - _tail(tails, most))
            rollout.of_call[count] += chance * gain


@step
def _tail(tails: NDArray[np.float64], count: int) -> float:
    return float(tails[min(max(count, 0), dice.MAX_TABLE + 1)])


@step
def value_call(at: Borrowed[RolloutState], position: Position, call: int, in_round: int) -> None:
    """Fill in the mover's values."""
    rollout, hero, face = value_at(at), position.seat, dice.face_of(position.ladder, position.bid)
    fill_call(at, position, call, Bidders(in_round, as_index(0)), hero)
    for count in range(tally.count(position.dice, hero) + 1):
        rollout.gains[0, count] = rollout.of_call[count]
    for column in columns_of(position, hero):
        worth = take_low(load(rollout.gains, 0, 0), matches_at(position, hero, face, column))
        store(rollout.by_hand, VALUES, column, worth)


@routine
def value_bid(
    at: Borrowed[RolloutState],
    position: Position,
    summaries: Summaries,
    in_round: int,
    bid: int,
    stream: int,
) -> None:
    """Likewise, with no bias, and given the range summaries after the bid. The mover is the hero.

    Values are taken about a pivot, so that the noise in the weights hardly matters.
    """
    rollout, hero, bidders = value_at(at), position.seat, Bidders(in_round, as_index(0))
    node, own, rows, crowd = rollout.node, borrow(rollout.node), rollout.by_hand, rollout.crowd
    pivot, weight = 1 - _RETURNING / (tally.occupied(position.dice) - 1), 1.0
    for column in columns_of(position, hero):
        store(rows, VALUES, column, pivot)
        store(rows, _WEIGHT, column, 1)
    for turn in range(dice.MAX_MOVES):
        position, made = dice.after_bid(position, bid), crowd.round[BIDS] + turn
        seat, crowd.bids[made], hand = position.seat, bid, 0
        if seat == hero:
            for column in columns_of(position, hero):
                mine = load(rows, _WEIGHT, column)
                shifted = load(rows, VALUES, column) + weight * (_MIDDLING - pivot) * mine
                store(rows, VALUES, column, shifted)
                store(rows, tally.SLOTS + hero, column, load(rows, PRIOR, column) * mine)
            pivot, bidders = _MIDDLING, Bidders(bidders.in_round, bidders.in_rollout | 1 << hero)
        if is_taken(crowd, seat):
            row, key = _row_of(bidders, seat), mix(stream, -1 - turn)
            raising, bid, hand = sample_reply(borrow(crowd), position, made + 1, rows, row, key)
            _add_crowds_calls(at, position, bidders, hero, weight, pivot)
        else:
            expand(at, position, summaries)
            # At the hero's turn the range is weighted by its own moves, and need not add up to 1.
            raising = _add_calls(at, position, bidders, hero, weight, pivot)
        going_on = min(weight * raising / _ROULETTE, 1.0)
        if draw(stream, 3 * turn) >= going_on:
            return
        weight *= raising / going_on
        if is_taken(crowd, seat):
            expand(at, position, summaries)
            for column in columns_of(position, seat):
                store(rows, tally.SLOTS + seat, column, 0)
            rows[tally.SLOTS + seat, hand] = 1
        else:
            first, second = raising * draw(stream, 3 * turn + 1), draw(stream, 3 * turn + 2)
            action = _draw_raise(rollout, position, first, second)
            if action < 0:
                return
            bid = node.actions[SLOT, action, MOVE]
            if seat == hero:
                _weigh_own(rollout, position, action)
            else:
                observe(node, position, bid, rows, _row_of(bidders, seat), tally.SLOTS + seat)
        bidders = Bidders(bidders.in_round | 1 << seat, bidders.in_rollout | 1 << seat)
        summaries = with_summary(summaries, summary_at(own, SLOT, position, summaries, bid))


@routine
def _add_calls(
    at: Borrowed[RolloutState],
    position: Position,
    bidders: Bidders,
    hero: int,
    weight: float,
    pivot: float,
) -> float:
    """Those of the node's mover. Fills in the hands that raise instead, and returns their mass."""
    rollout, seat, face = value_at(at), position.seat, dice.face_of(position.ladder, position.bid)
    node, rows, own = rollout.node, rollout.by_hand, _row_of(bidders, position.seat)
    for column in columns_of(position, seat):
        store(rows, _RAISING, column, load(rows, own, column))
    for action in range(node.size[SLOT] - position.ladder.calls, node.size[SLOT]):
        call = node.actions[SLOT, action, MOVE]
        for column in columns_of(position, seat):
            chances = chances_at(node, SLOT, position, action, column)
            calling = chances * load(rows, own, column)
            store(rows, _RAISING, column, max(load(rows, _RAISING, column) - calling, 0))
            store(rows, CALLING, column, chances if seat == hero else calling)
        fill_call(at, position, call, bidders, hero)
        if seat != hero:
            sum_by_count(position, seat, face, rows, CALLING, rollout.by_count)
        _add_call(at, position, hero, weight, pivot)
    return mass_of(position, seat, rows, _RAISING)


@step
def _add_crowds_calls(
    at: Borrowed[RolloutState],
    position: Position,
    bidders: Bidders,
    hero: int,
    weight: float,
    pivot: float,
) -> None:
    rollout = value_at(at)
    for call in range(position.ladder.calls):
        fill_call(at, position, dice.challenge(position.ladder) + call, bidders, hero)
        for count in range(COUNTS):
            rollout.by_count[count] = rollout.crowd.calling[call, count]
        _add_call(at, position, hero, weight, pivot)


@routine
def _add_call(
    at: Borrowed[RolloutState],
    position: Position,
    hero: int,
    weight: float,
    pivot: float,
) -> None:
    """After `fill_call`. Its chances are by hand if it is the hero's, and otherwise by count."""
    rollout, caller, face = value_at(at), position.seat, dice.face_of(position.ladder, position.bid)
    for count in range(tally.count(position.dice, hero) + 1):
        gain = rollout.of_call[count] - pivot if caller == hero else 0.0
        for theirs in range(0 if caller == hero else tally.count(position.dice, caller) + 1):
            gain += rollout.by_count[theirs] * (rollout.of_call[count + theirs] - pivot)
        rollout.gains[0, count] = weight * gain
    for column in columns_of(position, hero):
        gains = take_low(load(rollout.gains, 0, 0), matches_at(position, hero, face, column))
        gains *= load(rollout.by_hand, _WEIGHT, column)
        if caller == hero:
            gains *= load(rollout.by_hand, CALLING, column)
        store(rollout.by_hand, VALUES, column, load(rollout.by_hand, VALUES, column) + gains)


@step
def _draw_raise(rollout: RolloutState, position: Position, mass: float, drawn: float) -> int:
    """Of the hand on which this much of the raising mass falls. -1 if that was only rounding."""
    node, chosen, whole = rollout.node, -1, 0.0
    hand = hand_at(position, rollout.by_hand, _RAISING, mass)
    raises = range(node.size[SLOT] - position.ladder.calls)
    for action in raises:
        whole += _weight_of(node, position, action, hand)
    drawn *= whole
    for action in raises:
        if drawn >= 0:
            chosen, drawn = action, drawn - _weight_of(node, position, action, hand)
    return chosen


@step
def _weight_of(node: NodeCache, position: Position, action: int, hand: int) -> float:
    held = matches_of(position, node.actions[SLOT, action, FACE], hand)
    return float(node.weight[SLOT, node.actions[SLOT, action, PLACE] + held])


@step
def _weigh_own(rollout: RolloutState, position: Position, action: int) -> None:
    """Each of the hero's hands counts by its chance of the raise, over that of the draw."""
    rows, mass = rollout.by_hand, spread(0)
    for column in columns_of(position, position.seat):
        chances = chances_at(rollout.node, SLOT, position, action, column)
        mass += chances * load(rows, tally.SLOTS + position.seat, column)
        store(rows, _WEIGHT, column, chances * load(rows, _WEIGHT, column))
    chance = max(total(mass), 1e-12)
    for column in columns_of(position, position.seat):
        store(rows, _WEIGHT, column, load(rows, _WEIGHT, column) / chance)
