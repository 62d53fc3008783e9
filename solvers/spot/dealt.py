"""Spots of any small `DealtGame`. What a round's end is worth comes from solving the next round."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules.base import Rules
from bluffkit.rules.dealt import NOBODY
from bluffkit.rules.public import MAX_OUTCOMES, PublicState
from bluffkit.runtime.cells import Cells, cells_of, get
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.lanes import store
from bluffkit.runtime.portable import Buffer, implements
from bluffkit.solvers.spot.solving import Root, Solution, solve
from bluffkit.solvers.spot.tree import Horizon, Stack

_MOST_STATES, _MOST_ROUNDS = 20_000, 30
_TREMBLE = 1e-3


@implements(Horizon)
class DealtHorizon(NamedTuple):
    game: Any
    ends: Cells  # every opening that can follow this round
    worth: NDArray[np.float64]  # [end, seat]
    weights: NDArray[np.float64]  # [seat, secret]
    outcomes: NDArray[np.int64]

    def seats_in(self, state: PublicState) -> list[int]:
        return [(self.game.mover(state) + n) % self.game.seats for n in range(self.game.seats)]

    def is_showdown(self, state: PublicState, action: int) -> bool:
        for outcome in self.outcomes[: self.game.list_outcomes(state, self.outcomes)]:
            if self.game.actions_behind(state, outcome).start == action:
                return bool(self.game.ends_round(state, outcome))
        return False

    def add_showdown(
        self, state: PublicState, action: int, stack: Stack, depth: int, seats: int
    ) -> None:
        game, weights = self.game, self.weights
        for outcome in self.outcomes[: game.list_outcomes(state, self.outcomes)]:
            if game.actions_behind(state, outcome).start != action:
                continue
            after, end = game.after(state, outcome), 0
            while get(self.ends, end) != after:
                end += 1
            for seat in range(game.seats):
                for own in range(game.secrets * (seats >> seat & 1)):
                    for other, row in enumerate(stack.reach[depth]):
                        for secret in range(game.secrets):
                            reach = stack.rows[row, secret] + stack.rows[row + 1, secret]
                            weights[other, secret] = secret == own if other == seat else reach
                    chance = game.chance_of_showdown(state, outcome, weights)
                    stack.rows[stack.target[depth, seat], own] += chance * self.worth[end, seat]

    def fill_estimate(self, state: PublicState, mark: int, ranges: Buffer, values: Buffer) -> None:
        for seat in range(self.game.seats):
            store(values, seat, 0, self.worth[:, seat].sum() / len(self.worth))


def solve_line(rules: Rules, opening: PublicState, outcomes: Sequence[int]) -> Solution:
    """After these outcomes of a round. Each one's ranges come from solving where it was chosen."""
    game: Any = rules.public_game()
    state, ranges, horizon = opening, _priors(game, opening), _horizon(rules, opening, 0)
    for outcome in outcomes:
        chances = solve(Root(game, state, horizon, ranges)).strategy
        own, state, actions = (
            ranges[game.mover(state)],
            game.after(state, outcome),
            game.actions_behind(state, outcome),
        )
        own *= chances[:, actions].sum(axis=1) + _TREMBLE
        own /= own.sum()
    return solve(Root(game, state, horizon, ranges))


def _priors(game: Any, opening: PublicState) -> NDArray[np.float64]:
    ranges = np.zeros((game.seats, game.secrets))
    for seat, own in enumerate(ranges):
        game.fill_prior(opening, seat, own)
    return ranges


def _horizon(rules: Rules, opening: PublicState, round_: int) -> Any:
    game: Any = rules.public_game()
    seen, waiting, ends, outcomes = (
        {opening},
        [opening],
        dict[Any, None](),
        np.zeros(MAX_OUTCOMES, np.int64),
    )
    while waiting:
        if len(seen) > _MOST_STATES or round_ > _MOST_ROUNDS:
            raise InputError(
                f"{rules.nickname} is too large for advice, without a horizon of its own"
            )
        state = waiting.pop()
        for outcome in outcomes[: game.list_outcomes(state, outcomes)].tolist():
            if game.ends_round(state, outcome):
                ends[game.after(state, outcome)] = None
            elif (after := game.after(state, outcome)) not in seen:
                seen.add(after)
                waiting.append(after)
    worth = np.array([_worth(rules, end, round_ + 1) for end in ends])
    return DealtHorizon(
        game, cells_of(list(ends)), worth, np.zeros((game.seats, game.secrets)), outcomes
    )


@functools.lru_cache(4096)
def _worth(rules: Rules, opening: PublicState, round_: int) -> NDArray[np.float64]:
    game: Any = rules.public_game()
    if game.winner(opening) != NOBODY:
        return np.asarray(np.eye(game.seats)[game.winner(opening)])
    return solve(
        Root(game, opening, _horizon(rules, opening, round_), _priors(game, opening))
    ).worth
