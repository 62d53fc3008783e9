"""`person` as an OpenSpiel Bot."""

import numpy as np
import pyspiel

from bluffkit.players.sampling import SamplingBot
from bluffkit.rules.base import Rules


class PersonBot(SamplingBot):
    def __init__(self, rules: Rules, seed: int) -> None:
        super().__init__(seed)
        self._rules = rules
        self.restart()

    def restart(self) -> None:
        family = self._rules.spec.people
        ranks = np.array([[self._draws.random() for _ in family.traits]])
        self._ask = self._rules.spec.roster.chances(self._rules, family.people_at(ranks))

    def _chances(self, state: pyspiel.State) -> dict[int, float]:
        return dict(self._ask(state, state.current_player()))
