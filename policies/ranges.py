"""What each seat may hold, given all that everyone has seen, and its update by Bayes' rule."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.policy import NOTHING_PRIVATE, Memory, Mix, Policy, new_mix
from bluffkit.rules.public import IMPOSSIBLE, PublicGame, PublicState
from bluffkit.runtime.portable import Buffer, portable

Chances: TypeAlias = NDArray[np.float64]


class Ranges(NamedTuple):
    """A seat's range is the sum of its parts, one for each private number that it may have."""

    weights: Chances  # [seat, secret]
    parts: Chances  # [seat, part, secret]
    private: NDArray[np.int64]  # [seat, part]
    part_count: NDArray[np.int64]  # [seat]


class Inference(NamedTuple):
    """A game, the policy that every seat is taken to play, and one thread's room to reason."""

    game: PublicGame
    policy: Policy
    tremble: float  # added to the chance of every legal action, so that no move is impossible
    mix: Mix
    likelihood: Chances  # [secret, action]
    updated: Chances  # [secret]
    moved: Chances  # [secret]


def new_inference(
    game: PublicGame, policy: Policy, tremble: float = 0.0, compiled: bool = False
) -> Inference:
    likelihood, vectors = np.zeros((game.secrets, game.actions)), np.zeros((2, game.secrets))
    own = policy.for_thread() if compiled else policy.for_thread().for_python()
    mix = new_mix(compiled or policy.adapts())
    return Inference(game, own, tremble, mix, likelihood, *vectors)


def new_ranges(game: PublicGame, parts: int = 1, batch: tuple[int, ...] = ()) -> Ranges:
    """With a `batch`, every array has those axes first."""
    return Ranges(
        np.zeros((*batch, game.seats, game.secrets)),
        np.zeros((*batch, game.seats, parts, game.secrets)),
        np.full((*batch, game.seats, parts), NOTHING_PRIVATE),
        np.ones((*batch, game.seats), np.int64),
    )


@portable
def ranges_at(batch: Ranges, index: int) -> Ranges:
    weights, parts, private, part_count = batch
    return Ranges(weights[index], parts[index], private[index], part_count[index])


@portable
def deal(inference: Inference, opening: PublicState, memory: Memory, ranges: Ranges) -> None:
    """The ranges at the start of a round of which nothing else is known."""
    for seat in range(inference.game.seats):
        inference.game.fill_prior(opening, seat, ranges.parts[seat, 0])
        ranges.private[seat, 0] = inference.policy.first_private(opening, memory, seat)
        ranges.part_count[seat] = 1
        normalise(ranges, seat)


@portable
def observe(
    inference: Inference, state: PublicState, memory: Memory, outcome: int, ranges: Ranges
) -> float:
    """Update every seat's range. Returns the chance that the outcome had."""
    chance = 1.0
    for seat in range(inference.game.seats):
        chance *= observe_seat(inference, state, memory, outcome, ranges, seat)
    return chance * inference.game.chance_of_showdown(state, outcome, ranges.weights)


@portable
def observe_seat(
    inference: Inference,
    state: PublicState,
    memory: Memory,
    outcome: int,
    ranges: Ranges,
    seat: int,
) -> float:
    """Returns the seat's factor in the outcome's chance."""
    game, likelihood = inference.game, inference.likelihood
    for part in range(ranges.part_count[seat]):
        weights = ranges.parts[seat, part]
        if seat == game.mover(state):
            actions, private = game.actions_behind(state, outcome), ranges.private[seat, part]
            fill_likelihood(inference, state, memory, private, weights, actions)
        bayes(game, state, outcome, seat, likelihood, weights, inference.updated)
        for secret in range(game.secrets):
            weights[secret] = inference.updated[secret]
    return normalise(ranges, seat)


@portable
def bayes(
    game: PublicGame,
    state: PublicState,
    outcome: int,
    seat: int,
    likelihood: Chances,
    before: Chances,
    after: Chances,
) -> float:
    """One vector after an outcome, not yet scaled, and its sum. The likelihood is the mover's."""
    actions, is_mover, mass = game.actions_behind(state, outcome), seat == game.mover(state), 0.0
    for secret in range(game.secrets):
        after[secret] = 0.0
    for action in range(actions.start, actions.stop if is_mover else actions.start + 1):
        for secret in range(game.secrets):
            weight = before[secret] * likelihood[secret, action] if is_mover else before[secret]
            following = game.secret_after(state, outcome, action, seat, secret)
            if weight > 0 and following != IMPOSSIBLE:
                after[following] += weight
                mass += weight
    return mass


@portable
def fill_likelihood(
    inference: Inference,
    state: PublicState,
    memory: Memory,
    private: int,
    weights: Chances,
    actions: range,
) -> None:
    """These actions' chances, for each of the mover's secrets that has weight."""
    game, policy, tremble, mix, likelihood, _, _ = inference
    is_choice = game.is_choice(state)
    for secret in range(game.secrets):
        for action in actions:
            base = game.chance_of(state, secret, action) if weights[secret] > 0 else 0.0
            likelihood[secret, action] = tremble * base if is_choice else base
        if is_choice and weights[secret] > 0:
            holding = game.holding(state, game.mover(state), secret)
            count, _ = policy.list_moves(state, memory, private, holding, mix)
            for index in range(count):
                if actions.start <= mix.moves[index] < actions.stop:
                    likelihood[secret, mix.moves[index]] += mix.chances[index]


@portable
def fill_strategy(
    inference: Inference, state: PublicState, memory: Memory, ranges: Ranges, strategy: Buffer
) -> None:
    """The mover's [secret, action] as the others see it: its parts mixed by their weights."""
    game, seat = inference.game, inference.game.mover(state)
    for secret in range(game.secrets):
        for action in range(game.actions):
            strategy[secret, action] = 0.0
    for part in range(ranges.part_count[seat]):
        weights, private = ranges.parts[seat, part], ranges.private[seat, part]
        fill_likelihood(inference, state, memory, private, weights, range(game.actions))
        for secret in range(game.secrets):
            if weights[secret] > 0:
                share = weights[secret] / ranges.weights[seat, secret]
                for action in range(game.actions):
                    strategy[secret, action] += share * inference.likelihood[secret, action]


@portable
def normalise(ranges: Ranges, seat: int) -> float:
    """Scale the seat's parts to a sum of 1, and add them up. Returns what they came to before."""
    parts, mass = ranges.parts[seat], 0.0
    for part in range(ranges.part_count[seat]):
        for secret in range(parts.shape[1]):
            mass += parts[part, secret]
    scale = 1 / mass if mass > 0 else 0.0
    for secret in range(parts.shape[1]):
        ranges.weights[seat, secret] = 0.0
        for part in range(ranges.part_count[seat]):
            parts[part, secret] *= scale
            ranges.weights[seat, secret] += parts[part, secret]
    return mass
