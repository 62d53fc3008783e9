"""A restricted Nash response in any two-player game (Johanson, Zinkevich and Bowling 2007).

Chance secretly decides whether the opponent is the known player or is free to play as it likes.
That is a different game for each seat of the counter-strategy, so two are solved.
"""

import numpy as np

from bluffkit.policies.table import Bounds
from bluffkit.runtime.errors import InputError
from bluffkit.solvers.engine import Measurement
from bluffkit.solvers.sequence_form import kernels, profile
from bluffkit.solvers.sequence_form.compile import SequenceForm
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine
from bluffkit.solvers.sequence_form.kernels import Seat, Vector


class CounterEngine(SequenceFormEngine):
    def __init__(self, form: SequenceForm, algorithm: str, known: Vector, trust: float) -> None:
        if len(form.keys) != 2 or form.constant_sum is None:
            raise InputError("a counter-strategy needs a game of two players with a constant sum")
        self._known_plans = profile.strategy_and_plans(profile.seats_of(form), known)[1]
        self._trust = trust
        super().__init__(form, algorithm)

    def _games(self) -> list[tuple[Seat, ...]]:
        self._against_known = np.zeros(len(self._known_plans))
        games = []
        for counter in self._seats:
            values = self._against_known[counter.start : counter.end]
            kernels.fill_values(counter, self._known_plans, values)
            restricted = counter._replace(fixed=self._trust * values, heed=1 - self._trust)
            games.append(tuple(restricted if seat is counter else seat for seat in self._seats))
        return games

    def _weights(self) -> Vector:
        runs = zip(self._seats, self._runs, strict=True)
        return np.concatenate(
            [solution.average[seat.start : seat.end] for seat, (_, solution) in runs]
        )

    def _measure(self) -> Measurement:
        plans = profile.strategy_and_plans(self._seats, self._weights())[1]
        winnings, shortfall = float(plans @ self._against_known) / 2, 0.0
        for counter, (seats, solution) in enumerate(self._runs):
            results = profile.evaluate(
                seats, profile.strategy_and_plans(seats, solution.average)[1]
            )
            for seat, (payoff, best) in enumerate(results):
                shortfall += (best - payoff) * (1 if seat == counter else 1 - self._trust) / 2
        return (
            super()
            ._measure()
            ._replace(winnings=Bounds(winnings, winnings), shortfall=max(shortfall, 0.0))
        )
