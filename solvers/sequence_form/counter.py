"""A restricted Nash response in any game (Johanson, Zinkevich and Bowling 2007).

Chance secretly decides whether the opponent is the known player or is free to play as it likes.
With two players that is a different game for each seat of the counter-strategy, so two
are solved.
"""

import numpy as np

from bluffkit.policies.table import Bounds
from bluffkit.runtime.aligned import Vector
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import Measurement
from bluffkit.solvers.sequence_form import profile
from bluffkit.solvers.sequence_form.compile import SequenceForm
from bluffkit.solvers.sequence_form.engine import SequenceFormEngine
from bluffkit.solvers.sequence_form.kernels import Game
from bluffkit.solvers.sequence_form.layout import part_of_slots, parts_by_player


class CounterEngine(SequenceFormEngine):
    def __init__(
        self,
        form: SequenceForm,
        algorithm: str,
        known: Vector,
        trust: float,
        workers: Workers = profile.ALONE,
    ) -> None:
        if len(form.keys) != 2 or form.constant_sum is None:
            raise InputError("a counter-strategy needs a game of two players with a constant sum")
        self._known, self._trust = profile.in_slots(form, known), trust
        self._is_first_seats = part_of_slots(form.layout) < form.layout.trunk[1]  # [slot]
        super().__init__(form, algorithm, workers)

    def _games(self) -> list[Game]:
        game, self._against_known = self._game, self._assessor.values(self._known)
        games, is_firsts = [], self._is_first_seats
        for slots, parts in zip((is_firsts, ~is_firsts), parts_by_player(game.layout), strict=True):
            heed = game.heed.copy()
            heed[parts] = 1 - self._trust
            games.append(game._replace(fixed=self._trust * self._against_known * slots, heed=heed))
        return games

    def _weights(self) -> Vector:
        (_, first), (_, second) = self._runs
        return np.where(self._is_first_seats, first.average, second.average)

    def measure_afresh(self) -> Measurement:
        plans = self._assessor.strategy_and_plans(self._weights())[1]
        winnings, shortfall = float((plans * self._against_known).sum()) / 2, 0.0
        for counter, (game, solution) in enumerate(self._runs):
            for seat, (payoff, best) in enumerate(self._assessor.evaluate(game, solution.average)):
                shortfall += (best - payoff) * (1 if seat == counter else 1 - self._trust) / 2
        return (
            super()
            .measure_afresh()
            ._replace(winnings=Bounds(winnings, winnings), shortfall=max(shortfall, 0.0))
        )


class CrowdEngine(SequenceFormEngine):
    """With more players, every seat learns against rivals that are each the known one by chance."""

    def __init__(
        self, form: SequenceForm, algorithm: str, known: Vector, trust: float, workers: Workers
    ) -> None:
        super().__init__(form, algorithm, workers)
        self._known = self._assessor.strategy_and_plans(profile.in_slots(form, known))[1]
        self._trust = trust

    def _games(self) -> list[Game]:
        fixed, heed = profile.in_slots(self._form, 0.0), 0 * self._game.heed
        return [self._game._replace(fixed=fixed, heed=heed)]

    def _among(self, plans: Vector) -> Game:
        """A mixture of plans is a plan too."""
        game, mixed = self._runs[0][0], profile.in_slots(self._form, 0.0)
        mixed[:] = plans + self._trust * (self._known - plans)
        game.fixed[:] = self._assessor.values(mixed)
        return game

    def _iterate(self, last: int) -> None:
        for iteration in range(min(self.iterations + 1, last), last + 1):
            self._among(self._runs[0][1].plan)
            super()._iterate(iteration)

    def measure_afresh(self) -> Measurement:
        plans = self._assessor.strategy_and_plans(self._weights())[1]
        results = self._assessor.evaluate(self._among(plans), self._weights())
        shortfall = max(sum(best - payoff for payoff, best in results) / len(results), 0.0)
        winnings = float(plans @ self._assessor.values(self._known)) / len(results)
        found = super().measure_afresh()
        return found._replace(winnings=Bounds(winnings, winnings), shortfall=shortfall)
