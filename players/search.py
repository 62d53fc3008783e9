"""The player `search`: the spot solver among solvers, and with two left the heads-up table."""

import functools
from typing import Any

import numpy as np
import pyspiel

from bluffkit.players.rivals import Line, Rivals, follow, root_of
from bluffkit.policies.game_table import GameTable
from bluffkit.rules.referee import match_at
from bluffkit.solvers.spot.solving import QUICK, solve

_REMEMBERED = 1024  # public states


class Search:
    def __init__(self, table: GameTable) -> None:
        self._table, self._first_match = table, table.rules.first_match()
        self._heads_up = table.rules.spec.roster.search(table)
        self._strategy = functools.lru_cache(_REMEMBERED)(self._solve)

    def action_probabilities(self, state: pyspiel.State, seat: int) -> dict[int, float]:
        match, part = match_at(state, self._first_match), self._table.rules.spec.shark
        if chances := self._heads_up(match):
            return dict(chances)
        opening, outcomes = part.line_in(match)
        row = self._strategy(opening, *outcomes)[part.secrets_in(match)[seat]]
        return {part.action_of(match, move): row[move] for move in np.flatnonzero(row).tolist()}

    def _solve(self, opening: Any, *outcomes: int) -> Any:
        line = Line(opening, outcomes)
        learner = follow(self._table, line)
        return solve(root_of(self._table, line, learner, Rivals()), QUICK).strategy
