"""Liar's Dice for the Monte Carlo kernels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions import dice_summary
from bluffkit.abstractions.dice_summary import NO_TRAIL, Trail
from bluffkit.abstractions.layers import Abstraction, Scratch, Shelf, new_scratch
from bluffkit.bots.dice_bots import View
from bluffkit.bots.dice_players import STUDENT, DicePlayer, honest_moves, memory_after, persona_of
from bluffkit.bots.rolling import roll_hand
from bluffkit.bots.student import mind
from bluffkit.rules import dice, tally
from bluffkit.rules.parameters import DiceRules
from bluffkit.rules.referee import TERMINAL
from bluffkit.runtime.jit import as_index, step
from bluffkit.runtime.methods import compiled_methods
from bluffkit.runtime.random import draw, pick
from bluffkit.solvers.monte_carlo.game import UNDECIDED, Keys

_NOBODY = -1


class DiceState(NamedTuple):
    position: dice.Position
    trail: Trail
    opener: int
    bids: int  # how many
    loser: int


class _Fixed(NamedTuple):
    player: DicePlayer
    shelf: Shelf
    draws: NDArray[np.float64]  # [seat, 2] that settle its persona for this match
    mind: mind.Mind
    impressions: mind.Memories  # they come from showdowns, so every student has the same
    moves: NDArray[np.int64]
    chances: NDArray[np.float64]


@compiled_methods
class SampledDice(NamedTuple):
    seats: int
    slots: int
    start: dice.Position
    single_round: bool
    every_move: bool
    wanted: int  # a bit for each fact
    scratch: Scratch
    hands: NDArray[np.int64]  # [seat], and last all of them together
    bids: NDArray[np.int64]  # on the way to the state in hand
    tails: NDArray[np.float64]  # [sides that count, dice, k] the chance that k or more do
    fixed: _Fixed

    def begin_match(self, luck: int) -> DiceState:
        for seat in range(self.seats):
            self.fixed.draws[seat, 0] = draw(luck, -1 - tally.SLOTS - seat)
            self.fixed.draws[seat, 1] = draw(luck, -1 - seat)
        mind.forget(self.fixed.impressions)
        return self.roll(self.start, luck)

    def next_round(self, end: DiceState, luck: int) -> DiceState:
        fixed, bids = self.fixed, self.bids[: end.bids]
        if fixed.player.kind == STUDENT:
            network, opening, nobody = fixed.player.network, _opening(end), as_index(_NOBODY)
            mind.note_showdown(
                fixed.mind, network, fixed.impressions, opening, bids, self.hands, nobody
            )
        return self.roll(_standing(end), luck)

    def roll(self, opening: dice.Position, luck: int) -> DiceState:
        self.hands[self.seats] = 0
        for seat in range(self.seats):
            self.hands[seat] = roll_hand(opening, seat, luck)
            self.hands[self.seats] += self.hands[seat]
        return DiceState(opening, NO_TRAIL, opening.seat, as_index(0), as_index(_NOBODY))

    def turn(self, state: DiceState) -> int:
        return state.position.seat if state.loser == _NOBODY else TERMINAL

    def after(self, state: DiceState, move: int) -> DiceState:
        position, trail, opener, bids, loser = state
        if move == dice.challenge(position.ladder):
            loser = dice.loser_of_challenge(position, self.hands[self.seats])
            return DiceState(position, trail, opener, bids, loser)
        self.bids[bids] = move
        trail = dice_summary.trail_after(trail, position.ladder, position.bid, move)
        return DiceState(dice.after_bid(position, move), trail, opener, bids + 1, loser)

    def players_left(self, state: DiceState) -> int:
        return tally.occupied(state.position.dice)

    def summarise(self, state: DiceState) -> int:
        hand = self.hands[state.position.seat]
        return dice_summary.summarise(
            state.position, state.trail, hand, self.every_move, self.wanted, self.scratch
        )

    def fixed_move(self, state: DiceState, drawn: float) -> int:
        hand = self.hands[state.position.seat]
        return _fixed_move(self.fixed, self.scratch, self.bids, state, hand, drawn)

    def stray_move(self, state: DiceState, luck: int) -> int:
        ladder, bid = state.position.ladder, state.position.bid
        lowest = dice.face_of(ladder, bid) if ladder.face_first and bid != dice.NO_BID else 1
        face = lowest + int(draw(luck, 0) ** 2 * (ladder.sides + 1 - lowest))
        least = dice.least_quantity(ladder, bid, face)
        daring = ladder.dice * dice.faces_that_count(ladder, face) // ladder.sides + 5
        quantity = least + int(draw(luck, 1) ** 2 * max(daring - least, 3))
        if least > ladder.dice:
            return dice.challenge(ladder)
        return dice.bid_of(ladder, min(quantity, ladder.dice), face)

    def is_in(self, state: DiceState, seat: int) -> bool:
        return tally.count(state.position.dice, seat) > 0

    def ending(self, end: DiceState) -> int:
        return end.loser

    def other_ending(self, end: DiceState) -> tuple[float, DiceState]:
        """The dice of those who have not yet moved are as good as unrolled."""
        position, ladder = end.position, end.position.ladder
        face = dice.face_of(ladder, position.bid)
        needed, unrolled, seat = dice.quantity_of(ladder, position.bid), ladder.dice, end.opener
        for _ in range(end.bids + 1):
            if unrolled:
                needed -= dice.matches(ladder, self.hands[seat], face)
                unrolled -= tally.count(position.dice, seat)
                seat = tally.next_seat(position.dice, seat)
        hits = dice.faces_that_count(ladder, face)
        stands = self.tails[hits, unrolled, min(max(needed, 0), unrolled + 1)]
        if end.loser == position.seat:
            return 1 - stands, DiceState(position, end.trail, end.opener, end.bids, position.bidder)
        return stands, DiceState(position, end.trail, end.opener, end.bids, position.seat)

    def outcome(self, end: DiceState, seat: int) -> float:
        if self.single_round:
            return 0.0 if seat == end.loser else 1.0
        if not tally.count(_standing(end).dice, seat):
            return 0.0
        return 1.0 if dice.is_won(_standing(end)) else UNDECIDED

    def standing_keys(self, state: DiceState, seat: int) -> Keys:
        position = _standing(state)
        players = sizes = seating = before_opener = 0
        for distance in range(tally.SLOTS):
            other = (seat + distance) % tally.SLOTS
            held = tally.count(position.dice, other)
            if other == position.seat:
                before_opener = players
            if held:
                players, sizes, seating = players + 1, sizes + tally.one(held), seating << 3 | held
        own = tally.count(position.dice, seat)
        return (
            (own * 16 + players) * 8 + (position.ladder.dice - own) // (players - 1),
            ((own * 8 + before_opener) * 16 + players) * 64 + position.ladder.dice,
            sizes + own,
            seating * 8 + before_opener,
        )


@step
def _standing(state: DiceState) -> dice.Position:
    """For the start of a round or its end: the opening that follows."""
    return (
        state.position if state.loser == _NOBODY else dice.after_loss(state.position, state.loser)
    )


@step
def _opening(state: DiceState) -> dice.Position:
    return dice.opening(state.position.ladder, state.position.dice, state.opener)


@step
def _fixed_move(
    fixed: _Fixed,
    scratch: Scratch,
    bids: NDArray[np.int64],
    state: DiceState,
    hand: int,
    drawn: float,
) -> int:
    position, moves, chances = state.position, fixed.moves, fixed.chances
    if tally.occupied(position.dice) >= fixed.shelf.fewest[0]:
        count, _ = dice_summary.book_moves(
            fixed.shelf, 0, position, state.trail, hand, scratch, moves, chances
        )
    elif fixed.player.kind == STUDENT:
        network, made = fixed.player.network, bids[: state.bids]
        count = mind.list_moves(
            fixed.mind, network, fixed.impressions, _opening(state), made, hand, moves, chances
        )
    else:
        draws = fixed.draws[position.seat]
        persona = persona_of(fixed.player.kind, draws[0], draws[1])
        memory = memory_after(
            fixed.player, persona.kind, _opening(state), bids[: state.bids], position.seat
        )
        view = View(position.ladder, position.bid, hand)
        count = honest_moves(fixed.player, persona, view, memory, moves, chances)
    return int(moves[pick(chances, count, drawn)])


def sampled_dice(
    rules: DiceRules, player: DicePlayer, shelf: Shelf, abstraction: Abstraction
) -> SampledDice:
    moves, chances = np.zeros(dice.MAX_MOVES, np.int64), np.zeros(dice.MAX_MOVES)
    every_move = abstraction.every_move
    return SampledDice(
        rules.players,
        dice.challenge(rules.start.ladder) + 1 if every_move else len(dice_summary.SLOTS),
        rules.start,
        rules.single_round,
        every_move,
        abstraction.wanted(dice_summary.FACTS),
        new_scratch(compiled=True),
        np.zeros(rules.players + 1, np.int64),
        np.zeros(dice.MAX_MOVES, np.int64),
        np.array([dice.tail_chances(hits / rules.sides) for hits in range(3)]),
        _Fixed(
            player,
            shelf,
            np.zeros((rules.players, 2)),
            mind.new_mind(),
            mind.blank_memories(),
            moves,
            chances,
        ),
    )
