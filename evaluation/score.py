"""The counts from a batch of matches, and the win rates that follow from them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.runtime.intervals import Z95, wilson
from bluffkit.runtime.jit import step
from bluffkit.runtime.portable import portable
from bluffkit.runtime.random import draw, mix


class Score(NamedTuple):
    """A deal is one roll of all the dice, played once with the players in each rotation."""

    deals_by_wins: NDArray[np.int64]  # [player, its wins in the deal]
    payoff: NDArray[np.float64]  # [player]
    payoff_squares: NDArray[np.float64]  # [player] of each deal's sum, where payoffs vary
    conduct: NDArray[np.int64]  # [player, what the game counts]
    rounds: NDArray[np.int64]  # [1]
    wins_at: NDArray[np.int64]  # [seat], in compiled matches

    @classmethod
    def zero(cls, players: int, counts: int) -> "Score":
        return cls(
            np.zeros((players, players + 1), np.int64),
            np.zeros(players),
            np.zeros(players),
            np.zeros((players, counts), np.int64),
            np.zeros(1, np.int64),
            np.zeros(players, np.int64),
        )

    def plus(self, other: "Score") -> "Score":
        return Score._make(own + more for own, more in zip(self, other, strict=True))

    def wins(self, player: int) -> int:
        return int(self.deals_by_wins[player] @ np.arange(self.deals_by_wins.shape[1]))

    def pay(self, payoffs: tuple[float, float], games: int) -> None:
        """For a game that pays one amount for a loss and another for a win."""
        for player in range(len(self.payoff)):
            self.payoff[player] = payoffs[0] * (games - self.wins(player)) + payoffs[1] * self.wins(
                player
            )

    def payoff_interval(self, player: int, games: int) -> tuple[float, float]:
        """From the normal approximation over deals."""
        deals, payoff = int(self.deals_by_wins[player].sum()), float(self.payoff[player])
        spread = max(float(self.payoff_squares[player]) - payoff**2 / deals, 0.0)
        margin = Z95 * math.sqrt(spread * deals / max(deals - 1, 1))
        return (payoff - margin) / games, (payoff + margin) / games

    def interval(self, player: int, games: int) -> tuple[float, float]:
        """Wilson's, at the number of independent matches that would vary as much as the deals do.

        The rotations of one deal share their luck, so the deals are what is independent.
        """
        by_wins = self.deals_by_wins[player]
        deals, rate = int(by_wins.sum()), self.wins(player) / games
        spread = float(by_wins @ (np.arange(len(by_wins)) - self.wins(player) / deals) ** 2)
        # One more deal, off by a win, keeps a run of equal deals from claiming certainty.
        variance = (spread + 1) / games**2
        size = rate * (1 - rate) / variance if 0 < rate < 1 else deals
        return wilson(rate, size)


@step
def seat_players(seated: NDArray[np.int64], deal: int, rotation: int, shuffles: bool) -> None:
    """Who follows whom can matter more than skill, so each deal may draw an order of its own."""
    seats = len(seated)
    for place in range(seats):
        other = 1 + int(draw(mix(deal, -1), place) * place) if shuffles and place else place
        seated[(place - rotation) % seats] = seated[(other - rotation) % seats]
        seated[(other - rotation) % seats] = place


@portable
def close_deal(score: Score, wins: NDArray[np.int64]) -> None:
    """Enter each player's wins in a deal, and clear them for the next."""
    for player in range(len(wins)):
        score.deals_by_wins[player, wins[player]] += 1
        wins[player] = 0


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
