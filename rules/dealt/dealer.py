"""The secrets of a `DealtGame`, inside kernels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules.dealt import DealtGame, outcome_of
from bluffkit.rules.public import MAX_OUTCOMES, PublicState
from bluffkit.rules.referee import TERMINAL
from bluffkit.runtime.jit import as_index, step
from bluffkit.runtime.random import draw, pick


class Dealer(NamedTuple):
    game: DealtGame
    secrets: NDArray[np.int64]  # [seat]
    held: NDArray[np.float64]  # [seat, secret] the same, as ranges
    outcomes: NDArray[np.int64]


class Round(NamedTuple):
    position: PublicState  # at the end of a round, the next one's opening
    turn: int
    moves: int


def new_dealer(game: Any) -> Dealer:
    held, outcomes = np.zeros((game.seats, game.secrets)), np.zeros(MAX_OUTCOMES, np.int64)
    return Dealer(game, np.zeros(game.seats, np.int64), held, outcomes)


@step
def deal(dealer: Dealer, opening: PublicState, key: int) -> Round:
    game, secrets, held, _ = dealer
    for seat in range(game.seats):
        game.fill_prior(opening, seat, held[seat])
        secrets[seat] = pick(held[seat], game.secrets, draw(key, seat))
        for secret in range(game.secrets):
            held[seat, secret] = secret == secrets[seat]
    return Round(opening, game.mover(opening), as_index(0))


@step
def after(dealer: Dealer, state: Round, action: int) -> Round:
    game, position = dealer.game, state.position
    outcome = outcome_of(game, position, action, dealer.held, dealer.outcomes)
    following = game.after(position, outcome)
    turn = TERMINAL if game.ends_round(position, outcome) else game.mover(following)
    return Round(following, turn, state.moves + 1)
