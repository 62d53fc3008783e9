"""Whom the spot solver takes its rivals to be, given what they have been seen to do."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.people.learning import (
    FLOOR,
    ROWS,
    Evidence,
    Learner,
    begin,
    new_learner,
    no_evidence,
    see,
    usual_traits,
)
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.ranges import deal, new_inference, new_ranges, normalise, observe
from bluffkit.rules import tally
from bluffkit.rules.public import IMPOSSIBLE, PublicState
from bluffkit.runtime.cells import value_in
from bluffkit.runtime.errors import InputError
from bluffkit.solvers.spot.models import policy_model
from bluffkit.solvers.spot.solving import Root

_DRAWS = 16  # people for each seat
_POOLING = 0.5  # the weight of the other rivals' moves, in whether one is a solver


class Rivals(NamedTuple):
    against: str | None = None  # the name of the player that each may be
    trust: float = 0.0  # the chance of that, before any move is seen
    policy: Any = None  # that player's, unless it is `person`


class Line(NamedTuple):
    """All that everyone has seen, from the start of some round."""

    opening: PublicState
    outcomes: Sequence[int]
    evidence: Evidence | None = None  # from before that


def follow(table: GameTable, line: Line) -> Learner:
    rules = table.rules
    learner = new_learner(table, rules.spec.people.new_people(usual_traits(rules)))
    begin(learner, line.opening, line.evidence or no_evidence(rules), -1)
    for outcome in line.outcomes:
        see(learner, outcome, np.full(rules.players, IMPOSSIBLE))
        for seat in np.flatnonzero(~learner.ranges.weights.any(axis=1)):
            raise InputError(f"seat {seat} cannot have held all that it is said to show")
    return learner


def root_of(table: GameTable, line: Line, learner: Learner, rivals: Rivals) -> Root:
    """The learner must have followed the line."""
    spec, (state, memory, _) = table.rules.spec, value_in(learner.now)
    horizon, game, mark = spec.horizon(table, state, memory)
    mover, *others = horizon.seats_in(state)
    trust, modelled = np.zeros(game.seats), learner.ranges.weights
    solving = learner.solver_ranges.weights if learner.has_blueprint else modelled
    if rivals.policy is None:
        model = spec.people_model(learner.as_person.policy, _drawn(learner, spec.people))
        odds = learner.evidence.solver
        for seat in (mover, *others):
            pooled = odds[seat] + _POOLING * sum(odds[each] for each in others if each != seat)
            as_solver = (1 - rivals.trust) * math.exp(min(max(pooled, -30), 30))
            trust[seat] = rivals.trust / (rivals.trust + as_solver)
    else:
        model, memory, modelled = _followed_by(table, line, rivals.policy)
        trust[[mover, *others]] = rivals.trust
    ranges, modelled = (each[: game.seats, : game.secrets].copy() for each in (solving, modelled))
    modelled *= trust[:, None]
    # The others read the mover as they would any seat, but all of it solves.
    ranges[mover], modelled[mover] = (1 - trust[mover]) * ranges[mover] + modelled[mover], 0
    return Root(game, state, horizon, ranges, mark, model, memory, modelled)


def _drawn(learner: Learner, family: Any) -> NDArray[np.int64]:
    """[seat, draw] private numbers, spread evenly over the posterior of each facet's main trait."""
    weights, secrets = learner.ranges.weights, learner.ranges.weights.shape[1]
    privates, ranks = np.zeros((len(weights), _DRAWS), np.int64), (np.arange(_DRAWS) + 0.5) / _DRAWS
    facets = [trait.facet for trait in family.traits.values()]
    for facet in range(family.facets):
        order = learner.as_person.policy.traits[:ROWS, facets.index(facet)].argsort()
        scale = weights / np.maximum(learner.mass[:, facet, :secrets], 1e-30)
        chances = np.einsum(
            "srh,sh->sr", learner.joint[:, facet, :, :secrets], scale.astype(np.float32)
        )
        for own, running in zip(privates, chances[:, order].cumsum(axis=1), strict=True):
            own += order[running.searchsorted(ranks * running[-1])] * tally.one(facet)
    return privates


def _followed_by(table: GameTable, line: Line, policy: Any) -> tuple[Any, Any, NDArray[np.float64]]:
    """The policy as a model, with its memory and every seat's range if all play it."""
    game, state = table.rules.public_game(), line.opening
    inference, ranges = new_inference(game, policy, FLOOR), new_ranges(game)
    memory = inference.policy.first_memory(state)
    deal(inference, state, memory, ranges)
    for outcome in line.outcomes:
        observe(inference, state, memory, outcome, ranges)
        before, state = state, game.after(state, outcome)
        memory = inference.policy.remember(memory, before, state)
        if game.ends_round(before, outcome):
            state = game.next_opening(state)
            for seat in range(game.seats):
                game.carry_over(state, seat, ranges.parts[seat, 0])
                ranges.private[seat, 0] = inference.policy.first_private(state, memory, seat)
                normalise(ranges, seat)
    return policy_model(policy, ranges.private), memory, ranges.weights
