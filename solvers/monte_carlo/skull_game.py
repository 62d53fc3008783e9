"""Skull for the Monte Carlo kernels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions import skull_features
from bluffkit.abstractions.layers import Abstraction, Scratch, Views, new_scratch
from bluffkit.abstractions.own import slots_of
from bluffkit.abstractions.skull_features import RangeSummary
from bluffkit.policies.policy import Memory, Mix, new_mix
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull.straying import low_action
from bluffkit.runtime.jit import as_index, step
from bluffkit.runtime.portable import implements
from bluffkit.runtime.random import draw, mix, pick
from bluffkit.solvers.crowd import Crowd, draw_private
from bluffkit.solvers.monte_carlo.defaults import Defaults
from bluffkit.solvers.monte_carlo.game import UNDECIDED, Keys, SampledGame
from bluffkit.solvers.monte_carlo.sampling import Settings


class SkullState(NamedTuple):
    position: skull.Position
    secrets: int
    summary: RangeSummary
    memory: Memory  # the crowd's
    laid: int  # the secrets before the last move, which at a round's end are as they were laid


@implements(SampledGame)
class SampledSkull(NamedTuple):
    seats: int
    slots: int
    start: skull.Standing
    views: Views
    scratch: Scratch
    table: Any  # a `Policy`
    crowd: Crowd
    is_taken: NDArray[np.int64]  # [seat] by the crowd
    private: NDArray[np.int64]  # [seat] the fixed player's
    mix: Mix

    def first_round(self, taken: int, stream: int) -> SkullState:
        opening = skull.opening(self.start)
        summary, memory = self.table.first_memory(opening), self.crowd.policy.first_memory(opening)
        for seat in range(self.seats):
            self.is_taken[seat] = taken >> seat & 1
            self.private[seat] = self.table.first_private(opening, summary, seat)
            if self.is_taken[seat]:
                self.private[seat] = draw_private(self.crowd, opening, memory, seat, stream)
        return SkullState(opening, as_index(0), summary, memory, as_index(0))

    def next_round(self, end: SkullState, stream: int) -> SkullState:
        (position, secrets, summary, memory, laid), own = end, self.mix
        table, rival = self.table, self.crowd.policy
        for seat in range(self.seats):
            private, was, now = (
                self.private[seat],
                tally.count(laid, seat),
                tally.count(secrets, seat),
            )
            if self.is_taken[seat]:
                count = rival.list_privates(position, memory, private, seat, was, now, own)
            else:
                count = table.list_privates(position, summary, private, seat, was, now, own)
            self.private[seat] = own.moves[pick(own.chances, count, draw(stream, seat))]
        opening = skull.opening(skull.standing_after(position))
        return SkullState(opening, skull.picked_up(secrets), summary, memory, as_index(0))

    def turn(self, state: SkullState) -> int:
        return skull.turn(state.position)

    def following(self, state: SkullState, move: int) -> SkullState:
        before, laid, summary, memory, _ = state
        position, secrets = skull.after(before, laid, move)
        if self.crowd.trust:
            memory = self.crowd.policy.remember(memory, before, position)
        summary = skull_features.summary_after(summary, before, position)
        return SkullState(position, secrets, summary, memory, laid)

    def players_left(self, state: SkullState) -> int:
        return tally.occupied(state.position.standing.discs)

    def summarise(self, state: SkullState) -> int:
        position, secret = state.position, tally.count(state.secrets, state.position.seat)
        return skull_features.summarise(
            position, state.summary, secret, self.views, 0, self.scratch
        )

    def fixed_move(self, state: SkullState, drawn: float) -> int:
        if state.position.phase == skull.LOSING:
            return skull.disc_lost(state.position, state.secrets, drawn)
        table, rival, position, own = self.table, self.crowd.policy, state.position, self.mix
        secret, private = tally.count(state.secrets, position.seat), self.private[position.seat]
        if self.is_taken[position.seat]:
            count, _ = rival.list_moves(position, state.memory, private, secret, own)
        else:
            count, _ = table.list_moves(position, state.summary, private, secret, own)
        return int(own.moves[pick(own.chances, count, drawn)])

    def stray_move(self, state: SkullState, stream: int) -> int:
        secret = tally.count(state.secrets, state.position.seat)
        return low_action(skull.legal_actions(state.position, secret), stream)

    def is_in(self, state: SkullState, seat: int) -> bool:
        return tally.count(state.position.standing.discs, seat) > 0

    def ending(self, end: SkullState) -> int:
        challenger = end.position.auction.bidder
        if end.position.phase == skull.SUCCEEDED:
            return challenger
        lacks = tally.count(end.secrets, challenger) == skull.NO_SKULL
        return (1 + 2 * end.position.seat + lacks) * skull.MAX_PLAYERS + challenger

    def other_ending(self, end: SkullState) -> tuple[float, SkullState]:
        return 0.0, end

    def outcome(self, end: SkullState, seat: int) -> float:
        standing = skull.standing_after(end.position)
        if skull.is_won(standing):
            return 1.0 if standing.starter == seat else 0.0
        return UNDECIDED if tally.count(standing.discs, seat) else 0.0

    def standing_keys(self, state: SkullState, seat: int) -> Keys:
        return _standing_keys(state, seat, self.seats)


@step
def _standing_keys(state: SkullState, seat: int, seats: int) -> Keys:
    standing = state.position.standing
    if state.position.phase >= skull.SUCCEEDED:
        standing = skull.standing_after(state.position)
    own = counts = kinds = seating = 0
    for distance in range(seats):
        other = (seat + distance) % seats
        discs = tally.count(standing.discs, other)
        if discs:
            score = tally.count(standing.scores, other)
            lacks = tally.count(state.secrets, other) == skull.NO_SKULL
            kind = ((discs * 2 + score) * 2 + lacks) * 2 + (other == standing.starter)
            seating = seating << 6 | kind
            if other == seat:
                own = kind * 8 + skull_features.doubt_level(state.summary, seat)
            else:
                counts += 1 + (score << 4) + (lacks << 8)
                kinds += mix(0, kind)
    return own >> 4 << 8 | counts & 0xFF, own << 12 | counts, kinds + own, seating


def sampled_skull(rules: SkullRules, table: Any, crowd: Crowd, abstraction: Abstraction) -> Any:
    slots, by_seat = (
        len(slots_of(skull_features, abstraction)),
        np.zeros((2, rules.players), np.int64),
    )
    scratch, own = new_scratch(compiled=True), new_mix(compiled=True)
    return SampledSkull(
        rules.players,
        slots,
        rules.start,
        abstraction.view(skull_features.FEATURES),
        scratch,
        table,
        crowd.for_thread(),
        by_seat[0],
        by_seat[1],
        own,
    )


DEFAULTS = Defaults(
    sampled_skull,
    Settings(
        patience=50,
        inheritance=100.0,
        least_interest=0.5,
        stray=0.4,
        stray_weight=0.4,
        is_counterfactual=True,
        curious_depth=3,
    ),
    # Under the others, a move that falls behind stays dead so long that play goes in cycles.
    algorithm="cfr+",
    forgetting=1.0,
    usual_work=3_600_000,
    shortened={6: 340_000},
)
