"""What the Monte Carlo engine and the deviator use for each of our games."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from bluffkit.abstractions import dice_summary, skull_summary
from bluffkit.abstractions.layers import Abstraction, Shelf
from bluffkit.bots.skull_players import BOT, SkullPlayer
from bluffkit.bots.skull_traits import PRESETS
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from bluffkit.solvers.monte_carlo.dice_game import sampled_dice
from bluffkit.solvers.monte_carlo.game import SampledGame
from bluffkit.solvers.monte_carlo.skull_game import sampled_skull


class Pace(NamedTuple):
    """As in `Lesson`."""

    patience: int
    inheritance: float
    least_interest: float
    stray: float
    stray_weight: float
    is_counterfactual: bool
    curious_depth: int


class Kit(NamedTuple):
    facts: Mapping[str, int]
    abstractions: Mapping[str, Abstraction]  # the default first
    deviator: Abstraction
    # From the rules, the fixed player and its shelf, and whether every move is on the menu.
    new_game: Callable[[Any, Any, Shelf, bool], SampledGame]
    pace: Pace
    forgetting: float  # added to the exponent of the average's weights
    partners: Sequence[Any]  # fixed players to spar with
    usual_work: int  # matches times players, in a solve with no limit
    deviator_share: float  # its matches, for each of the table's

    def usual_matches(self, rules: Rules) -> int:
        return round(self.usual_work // rules.players, -4)


KITS: dict[type[Rules], Kit] = {
    DiceRules: Kit(
        dice_summary.FACTS,
        dice_summary.ABSTRACTIONS,
        dice_summary.DEVIATOR,
        sampled_dice,
        Pace(600, 3000.0, 0.1, 0.25, 0.1, False, 64),
        0.0,
        (),
        1_800_000,
        0.5,
    ),
    SkullRules: Kit(
        skull_summary.FACTS,
        skull_summary.ABSTRACTIONS,
        skull_summary.DEVIATOR,
        sampled_skull,
        Pace(50, 100.0, 0.5, 0.4, 0.4, True, 3),
        2.0,
        # Self-play alone loses at a large table of bots, whose habits happen to favour each other.
        [SkullPlayer(BOT, traits) for traits in PRESETS.values()],
        900_000,
        1.0,
    ),
}
