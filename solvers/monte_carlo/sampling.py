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
from bluffkit.runtime.aligned import LaneRows, zero_rows
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.lanes import lowest_bit
from bluffkit.runtime.random import draw, mix
from bluffkit.runtime.tickets import next_ticket
from bluffkit.solvers.crowd import draw_seats
from bluffkit.solvers.monte_carlo import matching
from bluffkit.solvers.monte_carlo.game import ENDINGS, UNDECIDED, UNNUMBERED, SampledGame, State
from bluffkit.solvers.monte_carlo.memory import (
    ROOT,
    Memory,
    columns_above,
    enter,
    find,
    learn_worth,
    row_if_due,
    worth_of,
)

NOBODY = -1
NO_MOVE = -1
_EVERY_SEAT = tally.pack([1] * tally.SLOTS)
_MAX_DEPTH = 64  # of the hero's own decisions in a round; beyond it they are drawn too
_TO_THE_END = 10**9  # moves
_BLOCK = 8  # matches that a thread takes at a time
_UNPRUNED = 0.125  # the share of rounds in which every move is tried


class Settings(NamedTuple):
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
    drops_negatives: bool = False  # at every update, as CFR+ does
    trust: float = 0.0  # that a rival is one of the crowd


class Work(NamedTuple):
    # [depth, column] for each of the hero's decisions on the way to the state in hand
    moves: NDArray[np.int64]
    chances: LaneRows
    values: LaneRows
    reach: NDArray[np.float64]  # [seat] its own, over the chance that its moves were drawn
    traversals: NDArray[np.int64]  # [1] so far
    worth: NDArray[np.float64]  # [ending] to the hero
    worth_for: NDArray[np.int64]  # [ending] the traversal on which that was looked up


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


class Buffers(NamedTuple):
    """All that one thread works with."""

    game: SampledGame
    work: Work
    memory: Memory
    settings: Settings


class _Traversal(NamedTuple):
    taken: int  # a bit for each seat of the crowd
    hero: int
    explores: bool  # the hero stops to try its moves
    averages: bool
    prunes: bool
    weight: float


@kernel
def play_matches(buffers: Buffers, first: int, end: int, tickets: NDArray[np.int64]) -> None:
    """Every thread calls this with the same tickets."""
    game, work, memory, settings = buffers
    at, match, block_end = borrow(buffers), first, first
    while True:
        if match == block_end:
            match = first + _BLOCK * next_ticket(tickets)
            block_end = match + _BLOCK
        if match >= end:
            return
        stream, is_over = mix(settings.seed, match), False
        taken = draw_seats(settings.trust, _EVERY_SEAT >> 8 * (8 - game.seats), mix(stream, -1))
        opening = game.first_round(taken, mix(stream, 0))
        while not is_over:
            stream = mix(stream, 1)
            is_stray = (
                draw(stream, 2) < settings.stray and game.players_left(opening) >= settings.fewest
            )
            state = _stray(at, taken, opening, mix(stream, 3)) if is_stray else opening
            weight, prunes = settings.stray_weight if is_stray else 1.0, draw(stream, 4) > _UNPRUNED
            for hero in range(game.seats):
                if not taken >> hero & 1 and game.is_in(opening, hero):
                    work.traversals[0] += 1
                    traversal = _Traversal(taken, hero, True, False, prunes, weight)
                    value = _walk(at, traversal, state, 1.0, as_index(0), mix(stream, 8 + hero))
                    if not is_stray:
                        learn_worth(memory, game.standing_keys(opening, hero), value)
            work.reach[:] = weight
            traversal = _Traversal(taken, as_index(NOBODY), False, True, False, 0.0)
            state, _ = _play(
                at, traversal, state, as_index(0), as_index(_TO_THE_END), mix(stream, 5)
            )
            is_over = True
            for hero in range(game.seats):
                is_over &= taken >> hero & 1 > 0 or game.outcome(state, hero) != UNDECIDED
            if not is_over:
                opening = game.next_round(state, mix(stream, 6))
        match += 1


@routine
def _walk(
    at: Borrowed[Buffers],
    traversal: _Traversal,
    state: State,
    interest: float,
    depth: int,
    stream: int,
) -> float:
    """The hero's chance to win from here. It goes on exploring with the chance `interest`."""
    game, work, memory, settings = value_at(at)
    if depth == _MAX_DEPTH or draw(stream, 2) >= interest:
        traversal = _Traversal(traversal.taken, traversal.hero, False, False, False, 0.0)
    elif settings.is_counterfactual:
        weight = traversal.weight / max(interest, settings.least_interest)
        traversal = _Traversal(
            traversal.taken, traversal.hero, True, False, traversal.prunes, weight
        )
    state, offered = _play(at, traversal, state, depth, as_index(_TO_THE_END), stream)
    if game.turn(state) == TERMINAL:
        chance, other = game.other_ending(state)
        value = _worth_after(at, state, traversal.hero)
        return (
            value + chance * (_worth_after(at, other, traversal.hero) - value) if chance else value
        )

    row, finer, tried = _consider(at, offered, depth)
    if traversal.prunes:
        tried &= _played(work, depth) | matching.hopeful(memory, row)
    for column in range(1, work.moves.shape[1]):
        work.moves[depth, column] = game.scratch.abstract_actions[column - 1]
    floor = settings.least_interest if depth < settings.curious_depth else 0.0
    value, waiting, stream = 0.0, tried, mix(stream, 4)
    while waiting:
        column, waiting = lowest_bit(waiting), waiting & waiting - 1
        child, chance = (
            _after(at, state, work.moves[depth, column], stream),
            work.chances[depth, column],
        )
        # The same luck for every move makes their differences less noisy.
        found = _walk(at, traversal, child, max(chance, floor), depth + 1, stream)
        work.values[depth, column], value = found, value + chance * found

    if row != ROOT:
        matching.learn(memory, row, tried, work.values, depth, value, traversal.weight)
        if settings.drops_negatives:
            matching.drop_negatives(memory, row)
    split = NO_ROW if finer == NO_ROW else row_if_due(memory, finer, settings.patience)
    if split != NO_ROW:
        matching.inherit(memory, split, row, settings.inheritance * traversal.weight)
        enter(memory, split)
    return value


@step
def _played(work: Work, depth: int) -> int:
    return columns_above(work.chances, depth, 0.0)


@routine
def _worth_after(at: Borrowed[Buffers], end: State, hero: int) -> float:
    game, work, memory, _ = value_at(at)
    ending = game.ending(end)
    if ending == UNNUMBERED or work.worth_for[ending] != work.traversals[0]:
        worth = game.outcome(end, hero)
        if worth == UNDECIDED:
            worth = worth_of(memory, game.standing_keys(end, hero))
        work.worth[ending], work.worth_for[ending] = worth, work.traversals[0]
    return float(work.worth[ending])


@routine
def _play(
    at: Borrowed[Buffers], traversal: _Traversal, state: State, depth: int, most: int, stream: int
) -> tuple[State, int]:
    """Draw at most this many moves, up to the end of the round or the hero's turn to explore.

    At the hero's turn it leaves the summary in the scratch, and also returns the slots on offer.
    """
    game, _, _, settings = value_at(at)
    for _turn in range(most):
        stream, seat, move = mix(stream, 0), game.turn(state), as_index(NO_MOVE)
        if seat == TERMINAL:
            break
        is_learner = seat != CHANCE and not traversal.taken >> seat & 1
        if is_learner and game.players_left(state) >= settings.fewest:
            slots = _summarise(at, state)
            if slots == 0:  # a user's own abstract actions may all be illegal
                move = game.stray_move(state, mix(stream, 2))
            elif slots & slots - 1 == 0:  # a forced move needs no row
                move = game.scratch.abstract_actions[lowest_bit(slots)]
            elif seat == traversal.hero and traversal.explores:
                return state, slots
            else:
                move = _draw_move(at, traversal, seat, slots, depth, draw(stream, 1))
        state = _after(at, state, move, stream)
    return state, 0


@step
def _draw_move(
    at: Borrowed[Buffers], traversal: _Traversal, seat: int, slots: int, depth: int, drawn: float
) -> int:
    game, work, memory, _settings = value_at(at)
    row, _, offered = _consider(at, slots, depth)
    if traversal.averages:
        matching.add_to_average(memory, row, offered, work.chances, work.reach[seat])
    chosen = _draw_column(work, depth + traversal.averages, drawn)
    if traversal.averages:
        work.reach[seat] *= work.chances[0, chosen] / work.chances[1, chosen]
    return int(game.scratch.abstract_actions[chosen - 1])


@step
def _draw_column(work: Work, depth: int, drawn: float) -> int:
    waiting = _played(work, depth)
    while True:
        column, waiting = lowest_bit(waiting), waiting & waiting - 1
        drawn -= work.chances[depth, column]
        if drawn < 0 or not waiting:
            return int(column)


@step
def _after(at: Borrowed[Buffers], state: State, move: int, stream: int) -> State:
    """With NO_MOVE, chance or the fixed player moves."""
    return value_at(at).game.following(
        state, _fixed_move(at, state, stream) if move == NO_MOVE else move
    )


@routine
def _fixed_move(at: Borrowed[Buffers], state: State, stream: int) -> int:
    return value_at(at).game.fixed_move(state, draw(stream, 3))


@routine
def _summarise(at: Borrowed[Buffers], state: State) -> int:
    return value_at(at).game.summarise(state)


@routine
def _consider(at: Borrowed[Buffers], slots: int, depth: int) -> tuple[int, int, int]:
    """Fill in the chances for the summary in the scratch.

    Returns the row, the origin of a finer one, and a bit for each column on offer.
    """
    game, work, memory, _ = value_at(at)
    offered = slots << 1  # stored rows have a first column that is not used
    row, finer = find(memory, game.scratch.features)
    matching.fill_chances(memory, row, offered, work.chances, depth)
    return row, finer, offered


@routine
def _stray(at: Borrowed[Buffers], taken: int, state: State, stream: int) -> State:
    """Play part of the round, partly at random, so that rows are learned for any opponent."""
    game, wildness = value_at(at).game, draw(stream, 2)
    traversal = _Traversal(taken, as_index(NOBODY), False, False, False, 0.0)
    for _ in range(1 + int(draw(stream, 3) * 3 * game.players_left(state))):
        stream = mix(stream, 4)
        if game.turn(state) != CHANCE and draw(stream, 2) < wildness:
            following = _after(at, state, game.stray_move(state, mix(stream, 3)), stream)
        else:
            following, _ = _play(at, traversal, state, as_index(0), as_index(1), stream)
        if game.turn(following) != TERMINAL:
            state = following
    return state
