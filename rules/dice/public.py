"""Liar's Dice as a `PublicGame`. A secret is a hand's index, and an action is a move.

A bid is its own outcome. A call has one for each ending, and leads to the next round.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.rules.dice.hands import MAX_HANDS, all_hands
from bluffkit.rules.public import PublicGame
from bluffkit.runtime.portable import Buffer, implements, portable

ENDING = 1 << 16  # a call's outcome is the call, plus this times its ending


@implements(PublicGame)
class PublicDice(NamedTuple):
    seats: int
    secrets: int
    actions: int
    start: Position
    hand_counts: NDArray[np.int64]  # [dice]
    hands: NDArray[np.int64]  # [dice, secret] as tallies
    prior: NDArray[np.float64]  # [dice, secret]
    spread: NDArray[np.float64]  # scratch for a showdown

    def opening(self) -> Position:
        return self.start

    def fill_prior(self, state: Position, seat: int, weights: Buffer) -> None:
        for secret in range(self.secrets):
            weights[secret] = self.prior[tally.count(state.dice, seat), secret]

    def holding(self, state: Position, seat: int, secret: int) -> int:
        return int(self.hands[tally.count(state.dice, seat), secret])

    def mover(self, state: Position) -> int:
        return state.seat

    def is_choice(self, state: Position) -> bool:
        return True

    def chance_of(self, state: Position, secret: int, action: int) -> float:
        return 1.0 if dice.is_legal(state.ladder, state.bid, action) else 0.0

    def list_outcomes(self, state: Position, outcomes: Buffer) -> int:
        count = dice.list_legal(state.ladder, state.bid, outcomes)
        while count and not dice.is_bid(state.ladder, outcomes[count - 1]):
            count -= 1
        calls = state.ladder.calls * (state.bid != dice.NO_BID)
        for call in range(dice.challenge(state.ladder), dice.challenge(state.ladder) + calls):
            for verdict in range(showdowns.verdict_count(state.ladder, call)):
                outcomes[count] = call + ENDING * showdowns.ending_for(state, call, verdict)
                is_new = True
                for earlier in range(count):
                    is_new &= outcomes[earlier] != outcomes[count]
                count += is_new
        return count

    def actions_behind(self, state: Position, outcome: int) -> range:
        return range(outcome % ENDING, outcome % ENDING + 1)

    def secret_after(
        self, state: Position, outcome: int, action: int, seat: int, secret: int
    ) -> int:
        return secret

    def chance_of_showdown(self, state: Position, outcome: int, weights: Buffer) -> float:
        if dice.is_bid(state.ladder, outcome):
            return 1.0
        fill_counts(self, state, dice.face_of(state.ladder, state.bid), weights, self.spread)
        (ending, call), chance = divmod(outcome, ENDING), 0.0
        for verdict in range(showdowns.verdict_count(state.ladder, call)):
            if showdowns.ending_for(state, call, verdict) == ending:
                chance += chance_within(self.spread, showdowns.counts_for(state, call, verdict))
        return chance

    def after(self, state: Position, outcome: int) -> Position:
        if dice.is_bid(state.ladder, outcome):
            return dice.after_bid(state, outcome)
        return showdowns.after_round(state, outcome // ENDING)

    def ends_round(self, state: Position, outcome: int) -> bool:
        return not dice.is_bid(state.ladder, outcome)


def public_dice(start: Position) -> PublicDice:
    """It holds scratch, so each thread needs its own."""
    dealt = [all_hands(start.ladder, count) for count in range(dice.MAX_DICE + 1)]
    hands, prior = np.zeros((len(dealt), MAX_HANDS), np.int64), np.zeros((len(dealt), MAX_HANDS))
    for count, (tallies, chances, _) in enumerate(dealt):
        hands[count, : len(tallies)], prior[count, : len(tallies)] = tallies, chances
    counts, held = (
        np.array([len(own.tallies) for own in dealt]),
        tally.unpack(start.dice, tally.SLOTS),
    )
    return PublicDice(
        max(seat for seat, count in enumerate(held) if count) + 1,
        int(counts[max(held)]),
        dice.move_count(start.ladder),
        start,
        counts,
        hands,
        prior,
        new_spread(),
    )


def new_spread() -> NDArray[np.float64]:
    """Room for the chance of each count on the table, and after those, of each in one hand."""
    return np.zeros(dice.MAX_TABLE + 1 + dice.MAX_DICE + 1)


@portable
def fill_counts(
    game: PublicDice, state: Position, face: int, weights: Buffer, spread: Buffer
) -> None:
    """The weight of each number of dice that count for the face: a convolution over the seats."""
    own, so_far = spread[dice.MAX_TABLE + 1 :], 0
    for count in range(dice.MAX_TABLE + 1):
        spread[count] = count == 0
    for seat in range(game.seats):
        held = tally.count(state.dice, seat)
        for count in range(held + 1):
            own[count] = 0.0
        for secret in range(game.hand_counts[held]):
            own[dice.matches(state.ladder, game.hands[held, secret], face)] += weights[seat, secret]
        if held:
            convolve(spread, so_far, own, held)
        so_far += held


@portable
def convolve(spread: Buffer, so_far: int, own: Buffer, held: int) -> None:
    """Add a hand of `held` dice, with these weights of its counts, to the counts of the others."""
    for count in range(so_far + held, -1, -1):
        spread[count] *= own[0]
        for added in range(1, min(held, count) + 1):
            spread[count] += spread[count - added] * own[added]


@portable
def chance_within(spread: Buffer, counts: range) -> float:
    chance = 0.0
    for count in range(max(counts.start, 0), min(counts.stop, dice.MAX_TABLE + 1)):
        chance += spread[count]
    return chance
