"""What the Monte Carlo engine uses for a game."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from bluffkit.abstractions.layers import Abstraction
from bluffkit.rules.parameters import Rules
from bluffkit.solvers.crowd import Crowd
from bluffkit.solvers.monte_carlo.game import SampledGame
from bluffkit.solvers.monte_carlo.sampling import Settings


class Defaults(NamedTuple):
    new_game: Callable[
        [Any, Any, Crowd, Abstraction], SampledGame
    ]  # from the rules and a table's policy
    settings: Settings
    algorithm: str  # by default
    forgetting: float  # added to the exponent of the average's weights
    usual_work: int  # matches times players, for a table as good as it can make
    shortened: Mapping[int, int]  # by players: the matches of a solve with no limit, if fewer

    def usual_matches(self, rules: Rules) -> int:
        return round(self.usual_work // rules.players, -4)

    def default_matches(self, rules: Rules) -> int:
        return self.shortened.get(rules.players, self.usual_matches(rules))
