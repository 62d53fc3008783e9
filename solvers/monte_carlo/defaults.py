"""What the Monte Carlo engine uses for each of our games."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from bluffkit.abstractions import dice_features, skull_features
from bluffkit.abstractions.layers import Abstraction
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from bluffkit.solvers.monte_carlo.dice_game import sampled_dice
from bluffkit.solvers.monte_carlo.game import Fixed, SampledGame
from bluffkit.solvers.monte_carlo.sampling import Settings
from bluffkit.solvers.monte_carlo.skull_game import sampled_skull


class Defaults(NamedTuple):
    features: Mapping[str, int]
    abstractions: Mapping[str, Abstraction]  # the default first
    new_game: Callable[[Any, Fixed, Abstraction], SampledGame]  # from the rules first
    settings: Settings
    algorithm: str  # by default
    forgetting: float  # added to the exponent of the average's weights
    # From the rules, its matches with sparring partners for each one of self-play. More wins more
    # from the bots, but is more exploitable.
    sparring: Callable[[Any], float]
    usual_work: int  # matches times players, for a table as good as it can make
    shortened: Mapping[int, int]  # by players: the matches of a solve with no limit, if fewer

    def usual_matches(self, rules: Rules) -> int:
        return round(self.usual_work // rules.players, -4)

    def default_matches(self, rules: Rules) -> int:
        return self.shortened.get(rules.players, self.usual_matches(rules))


def _dice_sparring(rules: DiceRules) -> float:
    """With a wild face, self-play alone loses in some seatings of a mixed table."""
    return 0.0 if rules.wild == "none" else 0.5


def _skull_sparring(rules: SkullRules) -> float:
    """A larger table of bots is harder to beat."""
    return {3: 0.08, 4: 0.1, 5: 0.32, 6: 0.5}[rules.players]


DEFAULTS: dict[type[Rules], Defaults] = {
    DiceRules: Defaults(
        dice_features.FEATURES,
        dice_features.ABSTRACTIONS,
        sampled_dice,
        Settings(
            patience=600, inheritance=3000.0, least_interest=0.1, stray=0.25, stray_weight=0.1
        ),
        "dcfr",
        0.0,
        _dice_sparring,
        1_800_000,
        {},
    ),
    SkullRules: Defaults(
        skull_features.FEATURES,
        skull_features.ABSTRACTIONS,
        sampled_skull,
        Settings(
            patience=50,
            inheritance=100.0,
            least_interest=0.5,
            stray=0.4,
            stray_weight=0.4,
            is_counterfactual=True,
            curious_depth=3,
        ),
        # Under the others, a move that falls behind stays dead so long that play goes in cycles.
        "cfr+",
        1.0,
        _skull_sparring,
        3_600_000,
        {6: 340_000},
    ),
}
