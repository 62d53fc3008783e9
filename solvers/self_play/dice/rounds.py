"""Play rounds on public states, and learn at each turn that is not the crowd's."""

from typing import NamedTuple

from bluffkit.abstractions.dice_inputs import NO_SUMMARIES, with_summary
from bluffkit.policies.dice.network_nodes import summary_at
from bluffkit.policies.dice.prospects import fill_chances, fill_endings, strengthen
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position, showdowns
from bluffkit.rules.dice.straying import stray_move
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.random import draw, mix
from bluffkit.solvers.crowd import draw_seats
from bluffkit.solvers.self_play.dice.gradient import (
    ROWS_FILLED,
    STATES_FILLED,
    Buffers,
    Settings,
    expand,
    explore,
    learn,
)
from bluffkit.solvers.self_play.dice.ranges import SLOT, fill_prior, observe, sum_by_count
from bluffkit.solvers.self_play.dice.rivals import BIDS, OPENER, STREAM, TAKEN, is_taken, make_move
from bluffkit.solvers.self_play.dice.rollouts import Bidders, fill_call

_STRAY_ROUNDS, _STRAY_MOVES = 0.3, 0.35  # the last in such a round
_STRAY_WEIGHT = 0.5
_RESPONDING_GREED = 110.0
_SHORT_STARTS = 0.15  # the share of matches in which all begin with fewer dice
_CALZAS, _ESCAPES = 0.1, 0.1  # of a match's made-up endings; the last for each die held


class Game(NamedTuple):
    start: Position
    single_round: bool
    fewest: int  # players


@kernel
def play_rounds(buffers: Buffers, game: Game, settings: Settings, states: int, stream: int) -> None:
    """Until the training batch has this many states."""
    at, filled = borrow(buffers), buffers.batch.filled
    filled[ROWS_FILLED] = filled[STATES_FILLED] = 0
    while filled[STATES_FILLED] < states:
        stream = mix(stream, 0)
        opening = _draw_opening(game, mix(stream, 1))
        fill_endings(buffers.prospects, opening, game.single_round, buffers.chances)
        for seat in range(tally.SLOTS):
            fill_prior(buffers.node, opening, seat, buffers.rollout.by_hand, seat)
        seats = buffers.rollout.crowd
        seats.round[TAKEN] = draw_seats(seats.crowd.trust, opening.dice, mix(stream, 2))
        seats.round[OPENER], seats.round[STREAM] = opening.seat, mix(stream, 4)
        _play_round(at, settings, opening, mix(stream, 3))


@routine
def _draw_opening(game: Game, stream: int) -> Position:
    """Any round of a match with made-up endings. A table serves fewer players and dice too."""
    start, held, lives = game.start, 0, 0
    fewest = min(3, tally.occupied(start.dice)) if game.single_round else game.fewest
    seats = fewest + int(draw(stream, 1) * (tally.occupied(start.dice) + 1 - fewest))
    is_short = draw(stream, 2) < _SHORT_STARTS and not game.single_round
    most = 1 + int(draw(stream, 3) * dice.MAX_DICE) if is_short else dice.MAX_DICE
    for seat in range(seats):
        held += min(tally.count(start.dice, seat), most) * tally.one(seat)
        lives += tally.count(start.ledger.lives, seat) * tally.one(seat)
    palificos, calzas, full, wild, _, opener = start.ledger
    ledger = dice.Ledger(palificos, calzas, (lives or held) * (full > 0), wild, lives, opener)
    opening = dice.opening_with(start.ladder, ledger, held, as_index(0), as_index(0))
    chosen, rounds = opening, 0
    while tally.occupied(opening.dice) >= fewest and not game.single_round:
        stream, rounds = mix(stream, 0), rounds + 1
        chosen = opening if draw(stream, 1) * rounds < 1 else chosen
        seat = _draw_seat(opening, draw(stream, 2))
        if draw(stream, 3) < _ESCAPES * tally.count(dice.stock_of(opening), seat):
            seat = _draw_seat(opening, draw(stream, 4))
        regaining = seat + showdowns.SEATS * showdowns.REGAINS
        regains = showdowns.can_end_so(opening, regaining) and draw(stream, 5) < _CALZAS
        opening = showdowns.after_round(opening, regaining if regains else seat)
    return chosen


@step
def _draw_seat(opening: Position, drawn: float) -> int:
    seat = opening.seat
    for _ in range(int(drawn * tally.occupied(opening.dice))):
        seat = tally.next_seat(opening.dice, seat)
    return seat


@routine
def _play_round(at: Borrowed[Buffers], settings: Settings, opening: Position, stream: int) -> None:
    node, rollout = value_at(at).node, value_at(at).rollout
    position, summaries, in_round, weight = opening, NO_SUMMARIES, as_index(0), 1.0
    strays = _STRAY_MOVES * (draw(stream, 1) < _STRAY_ROUNDS)
    for made in range(dice.MAX_MOVES):
        stream, seat, rollout.crowd.round[BIDS] = mix(stream, 0), position.seat, made
        if is_taken(rollout.crowd, seat):
            expand(at, position, summaries)
            move = make_move(borrow(rollout.crowd), position, rollout.by_hand, mix(stream, 1))
        else:
            tried = learn(at, settings, position, summaries, in_round, weight, mix(stream, 1))
            move = stray_move(position, draw(stream, 2), draw(stream, 3) ** 2)
            if tried == 0 or (draw(stream, 4) < strays and dice.is_bid(position.ladder, move)):
                observe(node, position, move, rollout.by_hand, seat, seat)
                weight = _STRAY_WEIGHT
            else:
                is_responding = draw(stream, 6) < settings.responding
                greed = _RESPONDING_GREED if is_responding else settings.greed
                move = explore(at, position, tried, greed, draw(stream, 5))
        rollout.crowd.bids[made] = move
        if not dice.is_bid(position.ladder, move):
            if strays == 0 and tally.occupied(opening.dice) > 2:
                _move_prospects(at, opening, position, in_round, move, settings.prospect_rate)
            return
        summaries = with_summary(
            summaries, summary_at(borrow(node), SLOT, position, summaries, move)
        )
        position, in_round = dice.after_bid(position, move), in_round | 1 << seat


@step
def _move_prospects(
    at: Borrowed[Buffers],
    opening: Position,
    position: Position,
    in_round: int,
    call: int,
    rate: float,
) -> None:
    """Toward their mean after the call, which the mover's range has already seen."""
    rollout, prospects, chances = value_at(at).rollout, value_at(at).prospects, value_at(at).chances
    caller, steps, bidders = position.seat, chances[-1], Bidders(in_round, as_index(0))
    face = dice.face_of(position.ladder, position.bid)
    fill_chances(prospects, opening, steps)
    for seat in range(tally.SLOTS):
        if tally.count(opening.dice, seat):
            for ending in range(showdowns.ending_count(opening.ladder)):
                rollout.worth[ending] = chances[ending, seat]
            fill_call(borrow(rollout), position, call, bidders, caller)
            sum_by_count(position, caller, face, rollout.by_hand, caller, rollout.by_count)
            found = 0.0
            for count in range(tally.count(position.dice, caller) + 1):
                found += rollout.of_call[count] * rollout.by_count[count]
            steps[seat] = rate * (found - steps[seat]) / (steps[seat] + 0.05)
    strengthen(prospects, opening, steps)
