"""Learn who each seat is from what everyone sees: which kind of person, or else a solver.

Given a seat's secret its facets are independent, so each has a posterior of its own over the same
few hundred rows of traits. Within a round that is kept for every secret that the seat may have.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.people.family import Family
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.ranges import (
    Inference,
    Ranges,
    bayes,
    deal,
    new_inference,
    new_ranges,
    normalise,
    observe_seat,
)
from bluffkit.rules.base import Rules
from bluffkit.rules.public import IMPOSSIBLE, PublicState
from bluffkit.runtime.aligned import LANES, LaneRows, padded, zero_rows
from bluffkit.runtime.borrow import Borrowed, borrow, value_at
from bluffkit.runtime.cells import Cells, get, new_cells, put
from bluffkit.runtime.jit import kernel, routine, step
from bluffkit.runtime.lanes import load, spread, store, total

ROWS = 255  # of traits. A tally has room for one more, which is the shark's own
_PRIMES = [n for n in range(2, 100) if all(n % factor for factor in range(2, n))]
FLOOR = 0.004  # added to the chance of any decision, since nobody is just as modelled
FADING = 0.95  # the power to which evidence is raised after a round
CHANGE = 0.02  # the chance that a seat then takes up another habit
_POOLING = 0.6  # the chance that a seat has the habit that is usual at its table
_SUREST = 6.0  # the most that the log odds of a solver can be between rounds
_NOTABLE = 0.2  # how far a trait's mean rank must be from the middle, to be put into words


class Evidence(NamedTuple):
    """What the finished rounds say of each seat."""

    likelihood: NDArray[np.float64]  # [seat, facet, row] with a mean of 1
    solver: NDArray[np.float64]  # [seat] the log odds against its being a person, this round's too


class Learner(NamedTuple):
    """For one thread."""

    as_person: Any  # an `Inference` with `People`
    as_solver: Inference
    has_blueprint: bool
    handicap: float
    evidence: Evidence
    now: Cells  # the public state, a person's memory and the blueprint's
    ranges: Ranges  # if every seat is a person
    solver_ranges: Ranges
    as_played: NDArray[np.float64]  # [seat, secret] the ranges before anything is given up
    width: NDArray[np.int64]  # [seat] of its range, or 0 if nobody needs to follow it
    joint: LaneRows  # [seat, facet, row, secret] in step with the row's chance, given the secret
    mass: LaneRows  # [seat, facet, secret] their sum over the rows
    prior: NDArray[np.float64]  # [seat, facet, row] at the start of this round
    is_used: NDArray[np.bool_]  # [seat, facet] in this round. Only then does its evidence fade
    factors: LaneRows  # [row, secret]


@functools.cache
def ranks_of(traits: int) -> NDArray[np.float64]:
    """[row, trait] spread more evenly than random draws would be."""
    return np.asarray(np.arange(1, ROWS + 1)[:, None] * np.sqrt(_PRIMES[:traits]) % 1)


def no_evidence(rules: Rules) -> Evidence:
    return Evidence(
        np.ones((rules.players, rules.spec.people.facets, ROWS)), np.zeros(rules.players)
    )


@functools.cache
def usual_traits(rules: Rules) -> NDArray[np.float64]:
    """[row, trait]"""
    family = rules.spec.people
    return np.asarray(family.people_at(ranks_of(len(family.traits))).traits)


def new_learner(table: GameTable, people: Any) -> Learner:
    """The people's first ROWS must have the usual traits."""
    rules, blueprint = table.rules, table.policy.for_thread()
    game = rules.public_game()
    opening, evidence, width = game.opening(), no_evidence(rules), padded(game.secrets)
    shape = evidence.likelihood.shape
    return Learner(
        new_inference(game, people, FLOOR, compiled=True),
        new_inference(game, blueprint, FLOOR, compiled=True),
        table.blueprint is not None or (rules.players == 2 and table.has_heads_up),
        rules.spec.people.handicap * (rules.players > 2),
        evidence,
        new_cells((opening, people.first_memory(opening), blueprint.first_memory(opening))),
        new_ranges(game),
        new_ranges(game),
        np.zeros((game.seats, game.secrets)),
        np.zeros(game.seats, np.int64),
        zero_rows(*shape, width),
        zero_rows(*shape[:2], width),
        np.zeros(shape),
        np.zeros(shape[:2], np.bool_),
        zero_rows(ROWS, width),
    )


def habits_of(family: Family, learner: Learner, seat: int) -> list[str]:
    """In words, the clearest first. They go by its own finished rounds alone."""
    if learner.evidence.solver[seat] > _SUREST / 2:
        return ["plays like a solver"]
    ranks = family.shown_ranks(learner.as_person.policy.traits[:ROWS])
    means, found = learner.evidence.likelihood[seat] @ ranks / ROWS, []
    for index, trait in enumerate(family.traits.values()):
        lean = means[trait.facet, index] - 0.5
        if abs(lean) >= _NOTABLE and (words := trait.high if lean > 0 else trait.low):
            found.append((abs(lean), words))
    return [words for _, words in sorted(found, reverse=True)]


@kernel
def begin(learner: Learner, opening: PublicState, evidence: Evidence, followed: int) -> None:
    """At the start of a round, with a bit for each seat that is to be followed."""
    memory = learner.as_person.policy.first_memory(opening)
    table_memory = learner.as_solver.policy.first_memory(opening)
    put(learner.now, 0, (opening, memory, table_memory))
    deal(learner.as_person, opening, memory, learner.ranges)
    deal(learner.as_solver, opening, table_memory, learner.solver_ranges)
    for seat in range(len(learner.width)):
        learner.width[seat] = followed >> seat & 1
        learner.evidence.solver[seat] = evidence.solver[seat]
        for facet in range(learner.prior.shape[1]):
            for row in range(ROWS):
                learner.evidence.likelihood[seat, facet, row] = evidence.likelihood[
                    seat, facet, row
                ]
    _begin_round(borrow(learner))


@kernel
def see(learner: Learner, outcome: int, shown: NDArray[np.int64]) -> None:
    """`shown` is each seat's secret, or IMPOSSIBLE for one that nobody else has seen."""
    game, people, blueprint = (
        learner.as_person.game,
        learner.as_person.policy,
        learner.as_solver.policy,
    )
    state, memory, table_memory = get(learner.now, 0)
    for seat in range(game.seats):
        if not learner.width[seat]:
            continue
        by_person = _observe(borrow(learner), outcome, seat)
        by_table = observe_seat(
            learner.as_solver, state, table_memory, outcome, learner.solver_ranges, seat
        )
        if shown[seat] != IMPOSSIBLE:
            by_person *= learner.ranges.weights[seat, shown[seat]]
            by_table *= learner.solver_ranges.weights[seat, shown[seat]]
        handicap = learner.handicap * (seat == game.mover(state))
        learner.evidence.solver[seat] += (
            math.log(by_table / by_person) - handicap
        ) * learner.has_blueprint
        for secret in range(game.secrets if people.is_telling(state) else 0):
            weight = learner.ranges.weights[seat, secret]
            learner.as_played[seat, secret] = weight if shown[seat] < 0 else secret == shown[seat]
    after, is_over = game.after(state, outcome), game.ends_round(state, outcome)
    if is_over and game.deals_afresh():
        memory, table_memory = people.first_memory(after), blueprint.first_memory(after)
    else:
        memory = people.remember(memory, state, after)
        table_memory = blueprint.remember(table_memory, state, after)
    put(learner.now, 0, (game.next_opening(after) if is_over else after, memory, table_memory))
    if is_over:
        _end_round(borrow(learner))
        _begin_round(borrow(learner))


@routine
def _observe(at: Borrowed[Learner], outcome: int, seat: int) -> float:
    """As `observe_seat`, with the seat's traits unknown."""
    learner = value_at(at)
    inference, ranges, mass = learner.as_person, learner.ranges, learner.mass[seat]
    game, people, (state, memory, _) = inference.game, inference.policy, get(learner.now, 0)
    facets, factors = people.facets_of(state, outcome), learner.factors
    if seat != game.mover(state) or facets.start == facets.stop:
        return observe_seat(inference, state, memory, outcome, ranges, seat)
    for facet in facets:
        people.fill_factors(facet, state, memory, outcome, inference.mix, factors)
        joint, learner.is_used[seat, facet] = learner.joint[seat, facet], True
        for column in range(0, learner.width[seat], LANES):
            scale, whole = 1 / load(mass, facet, column), spread(0)
            for row in range(ROWS):
                factor = load(factors, row, column) + FLOOR
                weight = max(load(joint, row, column) * scale * factor, 1e-30)
                store(joint, row, column, weight)
                whole += weight
            store(mass, facet, column, whole)
    weights = ranges.parts[seat, 0]
    for action in game.actions_behind(state, outcome):
        for secret in range(game.secrets):
            chance = game.chance_of(state, secret, action) if weights[secret] > 0 else 0.0
            for facet in range(facets.start, facets.stop if chance else 0):
                chance *= mass[facet, game.secret_after(state, outcome, action, seat, secret)]
            inference.likelihood[secret, action] = chance
    bayes(game, state, outcome, seat, inference.likelihood, weights, inference.updated)
    for secret in range(game.secrets):
        weights[secret] = inference.updated[secret]
    return normalise(ranges, seat)


@routine
def _end_round(at: Borrowed[Learner]) -> None:
    """Add the round to the evidence, let that fade, and carry the ranges over."""
    learner = value_at(at)
    (likelihood, solver), game = learner.evidence, learner.as_person.game
    opening, _, table_memory = get(learner.now, 0)
    for seat in range(game.seats):
        solver[seat] = min(max(solver[seat], -_SUREST), _SUREST)
        for facet in range(likelihood.shape[1] if learner.width[seat] else 0):
            if not learner.is_used[seat, facet]:
                continue
            own, whole = likelihood[seat, facet], 0.0
            for secret in range(learner.width[seat]):
                weight = learner.as_played[seat, secret] if secret < game.secrets else 0.0
                learner.factors[0, secret] = weight / learner.mass[seat, facet, secret]
            for row in range(ROWS):
                sums = spread(0)
                for column in range(0, learner.width[seat], LANES):
                    sums += load(learner.joint[seat, facet], row, column) * load(
                        learner.factors, 0, column
                    )
                own[row] = (own[row] * total(sums) / learner.prior[seat, facet, row]) ** FADING
                whole += own[row]
            for row in range(ROWS):
                own[row] = CHANGE + (1 - CHANGE) * own[row] * ROWS / whole
        for ranges in (learner.ranges, learner.solver_ranges):
            game.carry_over(opening, seat, ranges.parts[seat, 0])
            normalise(ranges, seat)
        private = learner.as_solver.policy.first_private(opening, table_memory, seat)
        learner.solver_ranges.private[seat, 0] = private


@routine
def _begin_round(at: Borrowed[Learner]) -> None:
    learner = value_at(at)
    for seat in range(len(learner.width)):
        weights = learner.ranges.weights[seat]
        for secret in range(len(weights) if learner.width[seat] else 0):
            if weights[secret] > 0:
                learner.width[seat] = secret - secret % LANES + LANES
        for facet in range(learner.prior.shape[1] if learner.width[seat] else 0):
            prior, learner.is_used[seat, facet] = learner.prior[seat, facet], False
            _pool(learner, seat, facet, prior)
            for column in range(0, learner.width[seat], LANES):
                store(learner.mass[seat], facet, column, 1.0)
                for row in range(ROWS):
                    store(learner.joint[seat, facet], row, column, prior[row])


@step
def _pool(learner: Learner, seat: int, facet: int, prior: NDArray[np.float64]) -> None:
    """The seat's posterior, if each has the table's habit by some chance, and else any."""
    likelihood, usual, whole = learner.evidence.likelihood, 0.0, 0.0
    for row in range(ROWS):
        prior[row] = 1.0
        for other in range(len(learner.width)):
            if other != seat and learner.width[other]:
                prior[row] *= 1 - _POOLING + _POOLING * likelihood[other, facet, row]
        usual += prior[row]
    for row in range(ROWS):
        prior[row] = (1 - _POOLING) / ROWS + _POOLING * prior[row] / usual
        prior[row] *= likelihood[seat, facet, row]
        whole += prior[row]
    for row in range(ROWS):
        prior[row] /= whole
