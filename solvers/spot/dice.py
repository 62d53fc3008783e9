"""The `Horizon` of Liar's Dice. Where a row is by seat, each seat has a lane."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.dice.network_nodes import matches_at
from bluffkit.policies.dice.table import DiceTable
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.rules.dice.public import public_dice
from bluffkit.runtime.aligned import LANES, LaneRows, zero_rows
from bluffkit.runtime.jit import step
from bluffkit.runtime.lanes import Lanes, load, spread, store, take, total, where
from bluffkit.runtime.portable import Buffer, implements
from bluffkit.solvers.spot.endings import worth_of_endings
from bluffkit.solvers.spot.tree import Horizon, Stack, stack_rows

_COUNTS, _BELOW = (
    dice.MAX_DICE + 1,
    2 * dice.MAX_DICE + 2,
)  # the last in rows before that of no dice
# Beyond the tree, each raise is taken to add this many dice to the bid, to be helped by this many
# more than an average hand holds, and to jump so far that anyone may lose with this chance.
_RISE, _HELP, _JUMPS = 0.45, 0.9, 0.2


@implements(Horizon)
class DiceHorizon(NamedTuple):
    worth: LaneRows  # [ending, seat]
    bins: NDArray[np.float32]  # [row of the stack, face, dice of it] the sums of a reach
    counts: LaneRows  # [_BELOW + count, seat] the others' reach of that many dice, or of no more
    by_own: LaneRows  # [own dice, seat], and last a seat's by its own dice

    def seats_in(self, state: Position) -> list[int]:
        return tally.seats_from(state.dice, state.seat)

    def weight_of(self, state: Position, action: int) -> float:
        ladder = state.ladder
        if not dice.is_bid(ladder, action):
            return 1.0
        quantity, face = dice.quantity_of(ladder, action), dice.face_of(ladder, action)
        above = quantity - dice.least_quantity(ladder, state.bid, face)
        beyond = quantity - dice.usual_count(ladder, ladder.dice, face)
        if ladder.dice <= dice.MAX_DICE or (above == 0 and state.bid != dice.NO_BID):
            return 1.0
        return 0.3 if -1 <= beyond <= 1 else 0.1 * (above <= 1)

    def is_showdown(self, state: Position, action: int) -> bool:
        return not dice.is_bid(state.ladder, action)

    def add_showdown(
        self, state: Position, action: int, stack: Stack, depth: int, seats: int
    ) -> None:
        face, last = (
            dice.face_of(state.ladder, state.bid),
            showdowns.verdict_count(state.ladder, action) - 1,
        )
        most = showdowns.counts_for(state, action, last).start - 1
        whole = _count_others(self, state, face, most, stack, depth)
        for own in range(_COUNTS):
            store(self.by_own, own, 0, 0)
        above = spread(0)
        for verdict in range(last, -1, -1):
            worth = load(self.worth, showdowns.ending_for(state, action, verdict), 0)
            highest = showdowns.counts_for(state, action, verdict).stop - 1
            for own in range(_COUNTS):
                reach = whole if verdict == last else load(self.counts, _BELOW + highest - own, 0)
                store(self.by_own, own, 0, load(self.by_own, own, 0) + reach * (worth - above))
            above = worth
        for seat in range(len(stack.width)):
            if seats >> seat & 1:
                for own in range(_COUNTS):
                    self.by_own[_COUNTS, own] = self.by_own[own, seat]
                values, row = load(self.by_own, _COUNTS, 0), stack.target[depth, seat]
                for column in range(0, stack.width[seat], LANES):
                    added = take(values, matches_at(state, seat, face, column))
                    store(stack.rows, row, column, load(stack.rows, row, column) + added)

    def fill_estimate(self, state: Position, mark: int, ranges: Buffer, values: Buffer) -> None:
        """The mover raises, and each later bid is called the sooner the less likely it is."""
        ladder, face = state.ladder, dice.face_of(state.ladder, state.bid)
        hit = dice.faces_that_count(ladder, face) / ladder.sides
        deviation = math.sqrt(ladder.dice * hit * (1 - hit) + 0.1)
        margin = ladder.dice * hit + 0.5 + _HELP - dice.quantity_of(ladder, state.bid)
        margin += (ladder.sides - face) * dice.resets_quantity(ladder)
        bidder, left, value, even = state.seat, 1.0, spread(0), spread(0)
        for seat in range(len(values)):
            even += load(self.worth, seat, 0) * (
                (tally.count(state.dice, seat) > 0) / tally.occupied(state.dice)
            )
        while left > 0.02:
            margin, caller = margin - _RISE, tally.next_seat(state.dice, bidder)
            holds = 1 / (1 + math.exp(-1.7 * margin / deviation))
            called = left / (1 + math.exp(9 * (holds - 0.42)))
            lost, won = load(self.worth, bidder, 0), load(self.worth, caller, 0)
            value += called * (lost + 0.8 * holds * (won - lost)) + _JUMPS * (left - called) * even
            bidder, left = caller, (1 - _JUMPS) * (left - called)
        store(self.by_own, 0, 0, value + left * even)
        for seat in range(len(values)):
            store(values, seat, 0, self.by_own[0, seat])


@step
def _count_others(
    horizon: DiceHorizon, state: Position, face: int, most: int, stack: Stack, depth: int
) -> Lanes:
    """Fill in the counts up to this one, as running sums. Returns the others' whole reach."""
    counts, whole, so_far = horizon.counts, spread(1), 0
    for count in range(most + 1):
        store(counts, _BELOW + count, 0, count == 0)
    for seat in range(len(stack.width)):
        row, kind = stack.reach[depth, seat], face + dice.MAX_SIDES * (state.ladder.wild > 0)
        bins, own, so_far = (
            horizon.bins[row, kind],
            1 << seat,
            so_far + tally.count(state.dice, seat),
        )
        if not stack.known[row] >> kind & 1:
            stack.known[row] |= 1 << kind
            _fill_bins(state, face, stack, row, seat, bins)
        a, b, c = where(own, 1, bins[0]), where(own, 0, bins[1]), where(own, 0, bins[2])
        d, e, f = where(own, 0, bins[3]), where(own, 0, bins[4]), where(own, 0, bins[5])
        whole *= a + b + c + d + e + f
        for row in range(_BELOW + min(so_far, most), _BELOW - 1, -1):
            low = (
                a * load(counts, row, 0)
                + b * load(counts, row - 1, 0)
                + c * load(counts, row - 2, 0)
            )
            high = (
                d * load(counts, row - 3, 0)
                + e * load(counts, row - 4, 0)
                + f * load(counts, row - 5, 0)
            )
            store(counts, row, 0, low + high)
    running = spread(0)
    for row in range(_BELOW, _BELOW + most + 1):
        running += load(counts, row, 0)
        store(counts, row, 0, running)
    return whole


@step
def _fill_bins(state: Position, face: int, stack: Stack, row: int, seat: int, bins: Buffer) -> None:
    for count in range(_COUNTS):
        sums = spread(0)
        for column in range(0, stack.width[seat] * (count <= tally.count(state.dice, seat)), LANES):
            reach = load(stack.rows, row, column) + load(stack.rows, row + 1, column)
            sums += where(matches_at(state, seat, face, column) == count, reach, 0)
        bins[count] = total(sums)


def new_horizon(table: DiceTable, state: Position, memory: Any) -> tuple[Any, Any, int]:
    """Also returns the game, with no more seats and secrets than it needs, and the root's mark."""
    game: Any = public_dice(state)
    worth = zero_rows(showdowns.ENDINGS, LANES)
    worth[:, : tally.SLOTS] = worth_of_endings(table, state)
    bins = np.empty((stack_rows(game), 2 * dice.MAX_SIDES + 1, _COUNTS), np.float32)
    counts = zero_rows(_BELOW + dice.MAX_TABLE + _COUNTS, LANES)
    return DiceHorizon(worth, bins, counts, zero_rows(_COUNTS + 1, LANES)), game, 0
