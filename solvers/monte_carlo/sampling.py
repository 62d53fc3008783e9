"""External sampling (Lanctot et al. 2009) over one round, with learned values for what follows.

One seat, the hero, tries each of its moves while the others draw theirs. An iteration plays a whole
match, and stops to do that at the start of each round.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.layers import NO_ROW
from bluffkit.rules import tally
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.lanes import Rows, lowest_bit, zero_rows
from bluffkit.runtime.random import draw, mix
from bluffkit.runtime.tickets import next_ticket

# The games' methods are compiled into the kernel, and its cache is keyed by what it imports.
from bluffkit.solvers.monte_carlo import departing, dice_game, matching, skull_game  # noqa: F401
from bluffkit.solvers.monte_carlo.game import ENDINGS, UNDECIDED, SampledGame, State
from bluffkit.solvers.monte_carlo.memory import (
    FOLLOW,
    ROOT,
    Memory,
    columns_above,
    enter,
    find,
    learn_worth,
    row_if_due,
    worth_of,
)

EVERYONE, NOBODY = -1, -2
NO_MOVE = -1
_MAX_DEPTH = 64  # of the hero's own decisions in a round; beyond it they are drawn too
_TO_THE_END = 10**9  # moves
_BLOCK = 8  # matches that a thread takes at a time
_UNPRUNED = 0.125  # the share of rounds in which every move is tried


class Lesson(NamedTuple):
    """How the next matches go."""

    patience: int  # visits before a row is split off
    inheritance: float  # the visits that its parent's experience then counts for
    least_interest: float  # the hero explores on after a move at least this often
    stray: float = 0.0  # the chance that a round begins with some random moves
    stray_weight: float = 0.0  # of such a round; more makes a table safer off its usual lines
    # Whether the updates below a rare move are scaled up for it, as CFR has them. If not, a row
    # that stands for many histories suits those that the hero's own moves lead to.
    is_counterfactual: bool = False
    # After this many of its own moves the hero follows only its strategy, which bounds the work.
    curious_depth: int = _MAX_DEPTH
    seed: int = 0
    fewest: int = 2  # with fewer players left, the fixed player takes every seat
    deviates: bool = False  # one seat learns, against the fixed player at all the others
    drops_negatives: bool = False  # at every update, as CFR+ does
    caution: float = 0.0  # standard errors by which a deviator's move must gain
    spars: bool = False  # one seat learns as in self-play, but against the fixed player
    is_exam: bool = False  # nothing is learned


class Work(NamedTuple):
    # [depth, column] for each of the hero's decisions on the way to the state in hand
    moves: NDArray[np.int64]
    chances: Rows
    values: Rows
    reach: NDArray[np.float64]  # [seat] its own, over the chance that its moves were drawn
    trips: NDArray[np.int64]  # [1] so far
    worth: NDArray[np.float64]  # [ending] to the hero
    worth_for: NDArray[np.int64]  # [ending] the trip on which that was looked up


def new_work(memory: Memory) -> Work:
    shape = _MAX_DEPTH + 1, memory.regret.shape[1]
    return Work(
        np.full(shape, NO_MOVE),
        zero_rows(*shape),
        zero_rows(*shape),
        np.zeros(tally.SLOTS),
        np.zeros(1, np.int64),
        np.zeros(ENDINGS),
        np.zeros(ENDINGS, np.int64),
    )


class Desk(NamedTuple):
    """All that one thread works with."""

    game: SampledGame
    work: Work
    memory: Memory
    lesson: Lesson


class _Trip(NamedTuple):
    learner: int  # the seat that plays from the memory, or EVERYONE
    hero: int
    explores: bool  # the hero stops to try its moves
    averages: bool
    prunes: bool
    weight: float


@kernel
def play_matches(desk: Desk, first: int, end: int, tickets: NDArray[np.int64]) -> int:
    """Every thread calls this with the same tickets. Returns how many its deviator won."""
    game, work, memory, lesson = desk
    at, wins, match, block_end = borrow(desk), 0, first, first
    while True:
        if match == block_end:
            match = first + _BLOCK * next_ticket(tickets)
            block_end = match + _BLOCK
        if match >= end:
            return wins
        luck, is_over = mix(lesson.seed, match), False
        learner = match % game.seats if lesson.deviates or lesson.spars else EVERYONE
        opening = game.begin_match(mix(luck, 0))
        while not is_over:
            luck = mix(luck, 1)
            is_stray = draw(luck, 2) < lesson.stray and game.players_left(opening) >= lesson.fewest
            state = _stray(at, opening, mix(luck, 3)) if is_stray else opening
            weight, prunes = lesson.stray_weight if is_stray else 1.0, draw(luck, 4) > _UNPRUNED
            for hero in range(0 if lesson.is_exam else game.seats):
                if learner in (hero, EVERYONE) and game.is_in(opening, hero):
                    work.trips[0] += 1
                    trip = _Trip(learner, hero, True, False, prunes, weight)
                    value = _walk(at, trip, state, 1.0, as_index(0), mix(luck, 8 + hero))
                    if not is_stray:
                        learn_worth(memory, game.standing_keys(opening, hero), value)
            work.reach[:] = weight
            trip = _Trip(learner, as_index(NOBODY), False, not lesson.deviates, False, 0.0)
            state, _ = _play(at, trip, state, as_index(0), as_index(_TO_THE_END), mix(luck, 5))
            is_over = True
            for hero in range(game.seats):
                is_over &= learner not in (hero, EVERYONE) or game.outcome(state, hero) != UNDECIDED
            if is_over:
                wins += lesson.deviates and game.outcome(state, learner) == 1
            else:
                opening = game.next_round(state, mix(luck, 6))
        match += 1


@routine
def _walk(
    at: Borrowed[Desk], trip: _Trip, state: State, interest: float, depth: int, luck: int
) -> float:
    """The hero's chance to win from here. It goes on exploring with the chance `interest`."""
    game, work, memory, lesson = value_at(at)
    if depth == _MAX_DEPTH or draw(luck, 2) >= interest:
        trip = _Trip(trip.learner, trip.hero, False, False, False, 0.0)
    elif lesson.is_counterfactual:
        weight = trip.weight / max(interest, lesson.least_interest)
        trip = _Trip(trip.learner, trip.hero, True, False, trip.prunes, weight)
    state, offered = _play(at, trip, state, depth, as_index(_TO_THE_END), luck)
    if game.turn(state) == TERMINAL:
        chance, other = game.other_ending(state)
        value = _worth_after(at, state, trip.hero)
        return value + chance * (_worth_after(at, other, trip.hero) - value) if chance else value

    row, finer, tried = _consider(at, offered, depth)
    if trip.prunes and lesson.deviates:
        tried &= departing.hopeful(memory, row, lowest_bit(_played(work, depth)))
    elif trip.prunes:
        tried &= _played(work, depth) | matching.hopeful(memory, row)
    for column in range(1, work.moves.shape[1]):
        work.moves[depth, column] = game.scratch.menu[column - 1]
    floor = lesson.least_interest if depth < lesson.curious_depth else 0.0
    value, waiting, luck = 0.0, tried, mix(luck, 4)
    while waiting:
        column, waiting = lowest_bit(waiting), waiting & waiting - 1
        child, chance = (
            _after(at, state, work.moves[depth, column], luck),
            work.chances[depth, column],
        )
        # The same luck for every move makes their differences less noisy.
        found = _walk(at, trip, child, max(chance, floor), depth + 1, luck)
        work.values[depth, column], value = found, value + chance * found

    if row != ROOT and lesson.deviates:
        departing.learn(memory, row, tried, work.values, depth)
    elif row != ROOT:
        matching.learn(memory, row, tried, work.values, depth, value, trip.weight)
        if lesson.drops_negatives:
            matching.drop_negatives(memory, row)
    split = NO_ROW if finer == NO_ROW else row_if_due(memory, finer, lesson.patience)
    if split != NO_ROW:
        if lesson.deviates:
            departing.inherit(memory, split, row, lesson.inheritance)
        else:
            matching.inherit(memory, split, row, lesson.inheritance * trip.weight)
        enter(memory, split)
    return value


@step
def _played(work: Work, depth: int) -> int:
    return columns_above(work.chances, depth, 0.0)


@routine
def _worth_after(at: Borrowed[Desk], end: State, hero: int) -> float:
    game, work, memory, _ = value_at(at)
    ending = game.ending(end)
    if work.worth_for[ending] != work.trips[0]:
        worth = game.outcome(end, hero)
        if worth == UNDECIDED:
            worth = worth_of(memory, game.standing_keys(end, hero))
        work.worth[ending], work.worth_for[ending] = worth, work.trips[0]
    return float(work.worth[ending])


@routine
def _play(
    at: Borrowed[Desk], trip: _Trip, state: State, depth: int, most: int, luck: int
) -> tuple[State, int]:
    """Draw at most this many moves, up to the end of the round or the hero's turn to explore.

    At the hero's turn it leaves the summary in the scratch, and also returns the slots on offer.
    """
    game, _, _, lesson = value_at(at)
    for _turn in range(most):
        luck, seat, move = mix(luck, 0), game.turn(state), as_index(NO_MOVE)
        if seat == TERMINAL:
            break
        is_learner = seat != CHANCE and trip.learner in (seat, EVERYONE)
        if is_learner and game.players_left(state) >= lesson.fewest:
            slots = _summarise(at, state)
            if slots & slots - 1 == 0:  # a forced move needs no row
                move = game.scratch.menu[lowest_bit(slots)]
            elif seat == trip.hero and trip.explores:
                return state, slots
            else:
                move = _draw_move(at, trip, seat, slots, depth, draw(luck, 1))
        state = _after(at, state, move, luck)
    return state, 0


@step
def _draw_move(
    at: Borrowed[Desk], trip: _Trip, seat: int, slots: int, depth: int, drawn: float
) -> int:
    game, work, memory, _lesson = value_at(at)
    row, _, offered = _consider(at, slots, depth)
    if trip.averages:
        matching.add_to_average(memory, row, offered, work.chances, work.reach[seat])
    chosen = _draw_column(work, depth + trip.averages, drawn)
    if trip.averages:
        work.reach[seat] *= work.chances[0, chosen] / work.chances[1, chosen]
    return NO_MOVE if chosen == FOLLOW else int(game.scratch.menu[chosen - 1])


@step
def _draw_column(work: Work, depth: int, drawn: float) -> int:
    waiting = _played(work, depth)
    while True:
        column, waiting = lowest_bit(waiting), waiting & waiting - 1
        drawn -= work.chances[depth, column]
        if drawn < 0 or not waiting:
            return int(column)


@step
def _after(at: Borrowed[Desk], state: State, move: int, luck: int) -> State:
    """With NO_MOVE, chance or the fixed player moves."""
    return value_at(at).game.after(state, _fixed_move(at, state, luck) if move == NO_MOVE else move)


@routine
def _fixed_move(at: Borrowed[Desk], state: State, luck: int) -> int:
    return value_at(at).game.fixed_move(state, draw(luck, 3))


@routine
def _summarise(at: Borrowed[Desk], state: State) -> int:
    return value_at(at).game.summarise(state)


@routine
def _consider(at: Borrowed[Desk], slots: int, depth: int) -> tuple[int, int, int]:
    """Fill in the chances for the summary in the scratch.

    Returns the row, the origin of a finer one, and a bit for each column on offer.
    """
    game, work, memory, lesson = value_at(at)
    offered = slots << 1 | lesson.deviates << FOLLOW
    row, finer = find(memory, game.scratch.facts)
    if lesson.deviates:
        departing.fill_chances(memory, row, offered, work.chances, depth, lesson.caution)
    else:
        matching.fill_chances(memory, row, offered, work.chances, depth)
    return row, finer, offered


@routine
def _stray(at: Borrowed[Desk], state: State, luck: int) -> State:
    """Play part of the round, partly at random, so that rows are learned for any opponent."""
    game, wildness = value_at(at).game, draw(luck, 2)
    trip = _Trip(as_index(EVERYONE), as_index(NOBODY), False, False, False, 0.0)
    for _ in range(1 + int(draw(luck, 3) * 3 * game.players_left(state))):
        luck = mix(luck, 4)
        if game.turn(state) != CHANCE and draw(luck, 2) < wildness:
            following = _after(at, state, game.stray_move(state, mix(luck, 3)), luck)
        else:
            following, _ = _play(at, trip, state, as_index(0), as_index(1), luck)
        if game.turn(following) != TERMINAL:
            state = following
    return state
