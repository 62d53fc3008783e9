"""Skull for the Monte Carlo kernels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions import skull_summary
from bluffkit.abstractions.layers import Abstraction, Scratch, Shelf, new_scratch
from bluffkit.abstractions.pages import MAX_CHOICES, first_page_of
from bluffkit.abstractions.skull_summary import NO_READS, Reads
from bluffkit.bots.skull_bot import NO_HABIT, Impressions, impressions_after
from bluffkit.bots.skull_players import BOT, FRESH, TABLE, SkullPlayer, list_actions
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.jit import as_index, step
from bluffkit.runtime.methods import compiled_methods
from bluffkit.runtime.random import draw, mix, pick
from bluffkit.solvers.monte_carlo.game import UNDECIDED, Keys


class SkullState(NamedTuple):
    position: skull.Position
    secrets: int
    reads: Reads
    impressions: Impressions
    first_discs: int  # a tally of each seat's first action


class _Fixed(NamedTuple):
    player: SkullPlayer
    shelf: Shelf
    carried: NDArray[np.int64]  # [seat] a page or a habit
    choices: NDArray[np.int64]
    chances: NDArray[np.float64]


@compiled_methods
class SampledSkull(NamedTuple):
    seats: int
    slots: int
    start: skull.Standing
    scratch: Scratch
    fixed: _Fixed

    def begin_match(self, luck: int) -> SkullState:
        player = self.fixed.player
        for seat in range(self.seats):
            is_table = player.kind == TABLE
            page = first_page_of(player.pages, self.start, seat) if is_table else NO_HABIT
            self.fixed.carried[seat] = page
        return SkullState(skull.opening(self.start), as_index(0), NO_READS, FRESH, as_index(0))

    def next_round(self, end: SkullState, luck: int) -> SkullState:
        _carry(self.fixed, end, luck)
        opening = skull.opening(skull.standing_after(end.position))
        secrets = skull.picked_up(end.secrets)
        return SkullState(opening, secrets, end.reads, end.impressions, as_index(0))

    def turn(self, state: SkullState) -> int:
        if state.position.phase >= skull.LOSING:
            return CHANCE if state.position.phase == skull.LOSING else TERMINAL
        return state.position.seat

    def after(self, state: SkullState, move: int) -> SkullState:
        return _after(state, move, self.fixed.player.kind == BOT)

    def players_left(self, state: SkullState) -> int:
        return tally.occupied(state.position.standing.discs)

    def summarise(self, state: SkullState) -> int:
        return _summarise(state, self.scratch)

    def fixed_move(self, state: SkullState, drawn: float) -> int:
        if state.position.phase == skull.LOSING:
            return skull.disc_lost(state.position, state.secrets, drawn)
        return _fixed_move(self.fixed, self.scratch, state, drawn)

    def stray_move(self, state: SkullState, luck: int) -> int:
        """The first legal action from a random one on, which favours laying and low bids."""
        position = state.position
        legal = skull.legal_actions(position, tally.count(state.secrets, position.seat))
        chosen = 0
        for action in range(skull.MAX_ACTIONS):
            if legal >> action & 1:
                chosen = action
                if draw(luck, action) < 0.4:
                    break
        return chosen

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
def _after(state: SkullState, move: int, for_bot: bool) -> SkullState:
    before, secrets, reads, impressions, first_discs = state
    position, secrets = skull.after(before, secrets, move)
    if for_bot:
        impressions = impressions_after(impressions, before, position)
        first_discs += (before.phase == skull.LAYING) * move * tally.one(before.seat)
    reads = skull_summary.reads_after(reads, before, position)
    return SkullState(position, secrets, reads, impressions, first_discs)


@step
def _summarise(state: SkullState, scratch: Scratch) -> int:
    secret = tally.count(state.secrets, state.position.seat)
    return skull_summary.summarise(state.position, state.reads, secret, scratch)


@step
def _standing_keys(state: SkullState, seat: int, seats: int) -> Keys:
    standing = state.position.standing
    if state.position.phase >= skull.SUCCEEDED:
        standing = skull.standing_after(state.position)
    own = counts = crowd = seating = 0
    for distance in range(seats):
        other = (seat + distance) % seats
        discs = tally.count(standing.discs, other)
        if discs:
            score = tally.count(standing.scores, other)
            lacks = tally.count(state.secrets, other) == skull.NO_SKULL
            kind = ((discs * 2 + score) * 2 + lacks) * 2 + (other == standing.starter)
            seating = seating << 6 | kind
            if other == seat:
                own = kind * 8 + skull_summary.doubt_level(state.reads, seat)
            else:
                counts += 1 + (score << 4) + (lacks << 8)
                crowd += mix(0, kind)
    return own >> 4 << 8 | counts & 0xFF, own << 12 | counts, crowd + own, seating


@step
def _fixed_move(fixed: _Fixed, scratch: Scratch, state: SkullState, drawn: float) -> int:
    position, actions, chances = state.position, fixed.choices, fixed.chances
    secret, carried = tally.count(state.secrets, position.seat), fixed.carried[position.seat]
    if tally.occupied(position.standing.discs) >= fixed.shelf.fewest[0]:
        count, _ = skull_summary.book_actions(
            fixed.shelf, 0, position, state.reads, secret, scratch, actions, chances
        )
    else:
        count, _ = list_actions(
            fixed.player, position, secret, state.impressions, carried, actions, chances
        )
    return int(actions[pick(chances, count, drawn)])


@step
def _carry(fixed: _Fixed, end: SkullState, luck: int) -> None:
    for seat in range(len(fixed.carried)):
        if fixed.player.kind != TABLE:
            fixed.carried[seat] = tally.count(end.first_discs, seat)
            continue
        count = skull_summary.next_pages(
            fixed.player.pages,
            fixed.carried[seat],
            end.position,
            end.reads,
            seat,
            tally.count(end.secrets, seat) != skull.NO_SKULL,
            fixed.choices,
            fixed.chances,
        )
        fixed.carried[seat] = fixed.choices[pick(fixed.chances, count, draw(luck, seat))]


def sampled_skull(
    rules: SkullRules, player: SkullPlayer, shelf: Shelf, abstraction: Abstraction
) -> SampledSkull:
    choices, chances = np.zeros(MAX_CHOICES, np.int64), np.zeros(MAX_CHOICES)
    fixed = _Fixed(player, shelf, np.zeros(rules.players, np.int64), choices, chances)
    slots = len(skull_summary.SLOTS)
    return SampledSkull(rules.players, slots, rules.start, new_scratch(compiled=True), fixed)
