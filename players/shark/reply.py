"""The best reply to what has been learned, by playing each move out in many drawn worlds.

A world has a secret and traits for every rival. Moves meet the same worlds and the same luck, and
the worse half are dropped after each stage: sequential halving.
"""

from abc import abstractmethod
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.people.family import whole_row
from bluffkit.players.people.learning import ROWS, Learner, see
from bluffkit.rules import tally
from bluffkit.rules.public import IMPOSSIBLE, PublicState
from bluffkit.runtime.aligned import LANES
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.cells import get
from bluffkit.runtime.jit import as_index, kernel, routine, step
from bluffkit.runtime.lanes import load, spread, store
from bluffkit.runtime.portable import Buffer
from bluffkit.runtime.random import draw, mix, pick

NO_MOVE = -1


class Outlook(Protocol):
    """What the shark needs to know of one game. A named tuple. `secrets` is by seat."""

    @abstractmethod
    def outcome_given(self, state: PublicState, action: int, secrets: Buffer) -> int: ...

    @abstractmethod
    def list_candidates(self, state: PublicState, holding: int, moves: Buffer) -> int:
        """Fill in the legal moves that are worth trying. Returns how many there are."""

    @abstractmethod
    def chance_of_match(self, opening: PublicState, seat: int, secrets: Buffer) -> float:
        """Roughly, between rounds. It is 0 only for a seat that is out."""

    def automatic_move(self, state: PublicState) -> int:
        """One that the referee makes without asking, or NO_MOVE."""
        return NO_MOVE


class Effort(NamedTuple):
    worlds: int
    rollouts: int  # in all
    # The rivals' log odds of being solvers from which it plays the blueprint. Heads-up it is 0.
    doubt: float


class Shark(NamedTuple):
    """For one thread. The learner knows only what everyone has seen, so any seat may use it."""

    learner: Learner
    outlook: Any
    effort: Effort
    secrets: NDArray[np.int64]  # [world, seat]
    people: NDArray[np.int64]  # [world, seat] private numbers
    held: NDArray[np.int64]  # [seat]
    moves: NDArray[np.int64]
    sums: NDArray[np.float64]  # as the moves


@kernel
def see_move(shark: Shark, action: int, secrets: NDArray[np.int64], unseen: int) -> None:
    """The referee's part: it tells the learner only what the move shows of the true secrets."""
    game = shark.learner.as_person.game
    while action != NO_MOVE:
        state = get(shark.learner.now, 0)[0]
        outcome = shark.outlook.outcome_given(state, action, secrets)
        are_shown = game.deals_afresh() and game.ends_round(state, outcome)
        for seat in range(game.seats):
            shark.held[seat] = secrets[seat] if are_shown and not unseen >> seat & 1 else IMPOSSIBLE
        see(shark.learner, outcome, shark.held)
        action = shark.outlook.automatic_move(get(shark.learner.now, 0)[0])


@kernel
def choose_move(shark: Shark, secret: int, key: int) -> int:
    """For the mover, whose secret this is."""
    learner, moves, sums = shark.learner, shark.moves, shark.sums
    game, blueprint, _, own, _, _, _ = learner.as_solver
    state, _, table_memory = get(learner.now, 0)
    seat, odds = game.mover(state), 0.0
    holding = game.holding(state, seat, secret)
    for rival in range(game.seats):
        odds += learner.evidence.solver[rival] * (rival != seat)
    if learner.has_blueprint and odds >= shark.effort.doubt * (game.seats > 2):
        private = learner.solver_ranges.private[seat, 0]
        count, is_fallback = blueprint.list_moves(state, table_memory, private, holding, own)
        if not is_fallback:
            return int(own.moves[pick(own.chances, count, draw(key, -1))])
    count, done, stages = shark.outlook.list_candidates(state, holding, moves), 0, 0
    while 1 << stages < count:
        stages += 1
    for index in range(count):
        sums[index] = 0.0
    for other in range(game.seats if count > 1 else 0):
        _draw_worlds(borrow(shark), other, secret if other == seat else IMPOSSIBLE, mix(key, other))
    while count > 1:
        stop = done + shark.effort.rollouts // (stages * count)
        for index in range(count):
            for world in range(done, stop):
                stream = mix(key, tally.SLOTS + world)
                sums[index] += _play_out(
                    borrow(shark), moves[index], world % shark.effort.worlds, stream
                )
            for place in range(index, 0, -1):  # the best first
                if sums[place] > sums[place - 1]:
                    sums[place], sums[place - 1] = sums[place - 1], sums[place]
                    moves[place], moves[place - 1] = moves[place - 1], moves[place]
        count, done = (count + 1) // 2, stop
    return int(moves[0])


@routine
def _draw_worlds(at: Borrowed[Shark], seat: int, known: int, key: int) -> None:
    shark = value_at(at)
    learner, worlds = shark.learner, shark.effort.worlds
    weights, running = learner.ranges.weights[seat], learner.factors
    for world in range(worlds):
        if known == IMPOSSIBLE:
            shark.secrets[world, seat] = _pick_held(weights, draw(key, world))
        else:
            shark.secrets[world, seat] = known
        shark.people[world, seat] = whole_row(ROWS) * (known != IMPOSSIBLE)
    for facet in range(learner.prior.shape[1] if known == IMPOSSIBLE else 0):
        for column in range(0, learner.width[seat], LANES):
            sums = spread(0)
            for row in range(ROWS):
                sums += load(learner.joint[seat, facet], row, column)
                store(running, row, column, sums)
        for world in range(worlds):
            secret, row, stride = shark.secrets[world, seat], 0, (ROWS + 1) // 2
            drawn = draw(key, (1 + facet) * worlds + world) * running[ROWS - 1, secret]
            while stride:
                row, stride = (
                    row + stride * (running[row + stride - 1, secret] < drawn),
                    stride // 2,
                )
            shark.people[world, seat] += min(row, ROWS - 1) * tally.one(facet)


@step
def _pick_held(weights: NDArray[np.float64], drawn: float) -> int:
    """Rounding may not carry the draw past the last secret that has weight."""
    secret = pick(weights, len(weights), drawn)
    while not weights[secret]:
        secret -= 1
    return secret


@routine
def _play_out(at: Borrowed[Shark], move: int, world: int, stream: int) -> float:
    """The mover's chance of the match, once the round has ended."""
    shark = value_at(at)
    game, people, _, own, _, _, _ = shark.learner.as_person
    (state, memory, _), held, made = get(shark.learner.now, 0), shark.held, as_index(0)
    hero = mover = game.mover(state)
    for seat in range(game.seats):
        held[seat] = shark.secrets[world, seat]
    while True:
        outcome = shark.outlook.outcome_given(state, move, held)
        held[mover] = game.secret_after(state, outcome, move, mover, held[mover])
        before, state = state, game.after(state, outcome)
        if game.ends_round(before, outcome):
            return float(shark.outlook.chance_of_match(game.next_opening(state), hero, held))
        memory, mover = people.remember(memory, before, state), game.mover(state)
        drawn = draw(stream, tally.count(made, mover) * tally.SLOTS + mover)
        if game.is_choice(state):
            holding, made = game.holding(state, mover, held[mover]), made + tally.one(mover)
            count, _ = people.list_moves(state, memory, shark.people[world, mover], holding, own)
            move = own.moves[pick(own.chances, count, drawn)]
        else:
            move = NO_MOVE
            while drawn >= 0 and move < game.actions - 1:
                move += 1
                drawn -= game.chance_of(state, held[mover], move)
