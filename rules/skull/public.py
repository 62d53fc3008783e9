"""Skull as a `PublicGame`.

An outcome is an action, with a hidden disc written as a flower. The challenger's own discs are
turned one at a time, so that every step shows something of one seat at most.
"""

from typing import NamedTuple

from bluffkit.rules import skull, tally
from bluffkit.rules.public import IMPOSSIBLE, PublicGame
from bluffkit.rules.skull import Position, Standing
from bluffkit.runtime.portable import Buffer, implements, portable

SHOWS_SKULL = 64  # added to the turning of a disc
MAX_OUTCOMES = skull.MAX_ACTIONS


@implements(PublicGame)
class PublicSkull(NamedTuple):
    seats: int
    start: Standing
    secrets: int = skull.SECRETS
    actions: int = skull.MAX_ACTIONS

    def opening(self) -> Position:
        return skull.opening(self.start)

    def fill_prior(self, state: Position, seat: int, weights: Buffer) -> None:
        """As if every disc had been lost at random."""
        for secret in range(skull.SECRETS):
            weights[secret] = 0.0
        holds = tally.count(state.standing.discs, seat) / tally.count(self.start.discs, seat)
        weights[skull.IN_HAND], weights[skull.NO_SKULL] = holds, 1 - holds

    def holding(self, state: Position, seat: int, secret: int) -> int:
        return secret

    def mover(self, state: Position) -> int:
        return skull.mover(state)

    def is_choice(self, state: Position) -> bool:
        return state.phase != skull.LOSING and not skull.must_turn_own(state)

    def chance_of(self, state: Position, secret: int, action: int) -> float:
        if state.phase == skull.LOSING:
            lost = skull.chance_of_losing_skull(state, secret)
            kept = (1 - lost) * (action == skull.GIVE_UP_FLOWER)
            return lost if action == skull.GIVE_UP_SKULL else kept
        return 1.0 if _actions(state, secret) >> action & 1 else 0.0

    def list_outcomes(self, state: Position, outcomes: Buffer) -> int:
        if state.phase >= skull.GIVING_UP:
            outcomes[0] = skull.GIVE_UP_FLOWER
            return 1
        count, legal = 0, _actions(state, skull.NO_SKULL)  # flowers alone allow all that is seen
        for action in range(skull.BID + tally.total(state.stacks) + 1):
            if legal >> action & 1:
                outcomes[count], count = action, count + 1
                if state.phase == skull.TURNING:
                    outcomes[count], count = action + SHOWS_SKULL, count + 1
        return count

    def actions_behind(self, state: Position, outcome: int) -> range:
        action = outcome % SHOWS_SKULL
        return range(action, action + 1 + (action in (skull.LAY_FLOWER, skull.GIVE_UP_FLOWER)))

    def secret_after(
        self, state: Position, outcome: int, action: int, seat: int, secret: int
    ) -> int:
        if action == skull.TURN + seat:
            is_skull = secret == tally.count(state.stacks - state.turned, seat)
            return secret if is_skull == (outcome >= SHOWS_SKULL) else IMPOSSIBLE
        if seat == skull.mover(state) and action == skull.LAY_SKULL:
            return tally.count(state.stacks, seat) + 1
        is_lost = seat == skull.mover(state) and action == skull.GIVE_UP_SKULL
        return skull.NO_SKULL if is_lost else secret

    def chance_of_showdown(self, state: Position, outcome: int, weights: Buffer) -> float:
        return 1.0

    def after(self, state: Position, outcome: int) -> Position:
        return after_outcome(state, outcome)

    def ends_round(self, state: Position, outcome: int) -> bool:
        return after_outcome(state, outcome).phase >= skull.SUCCEEDED

    def deals_afresh(self) -> bool:
        return False

    def next_opening(self, end: Position) -> Position:
        return skull.opening(skull.standing_after(end))

    def carry_over(self, opening: Position, seat: int, weights: Buffer) -> None:
        for height in range(1, skull.NO_SKULL):
            weights[skull.IN_HAND], weights[height] = weights[skull.IN_HAND] + weights[height], 0.0


@portable
def after_outcome(position: Position, outcome: int) -> Position:
    action = outcome % SHOWS_SKULL
    if position.phase == skull.TURNING:
        owner = action - skull.TURN
        height = tally.count(position.stacks - position.turned, owner) * (outcome >= SHOWS_SKULL)
        return skull.after_turning(position, height * tally.one(owner), owner)
    if action == skull.PASS or action > skull.BID:
        return skull.after_bid_or_pass(position, action)
    return skull.after(position, 0, action)[0]


@portable
def _actions(position: Position, secret: int) -> int:
    if skull.must_turn_own(position):
        return 1 << skull.TURN + position.seat
    return skull.legal_actions(position, secret)
