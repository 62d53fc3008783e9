"""What the Monte Carlo engine and the deviator use for each of our games."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from bluffkit.abstractions import dice_summary, skull_summary
from bluffkit.abstractions.layers import Abstraction, Shelf
from bluffkit.bots.dice_players import ANY_HONEST, bot_player
from bluffkit.bots.skull_players import BOT, SkullPlayer
from bluffkit.bots.skull_traits import PRESETS
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from bluffkit.solvers.monte_carlo.dice_game import sampled_dice
from bluffkit.solvers.monte_carlo.game import SampledGame
from bluffkit.solvers.monte_carlo.sampling import Lesson
from bluffkit.solvers.monte_carlo.skull_game import sampled_skull


class Kit(NamedTuple):
    facts: Mapping[str, int]
    abstractions: Mapping[str, Abstraction]  # the default first
    deviator: Abstraction
    # From the rules, the fixed player and its shelf, and the learner's abstraction.
    new_game: Callable[[Any, Any, Shelf, Abstraction], SampledGame]
    lesson: Lesson
    algorithm: str  # by default
    forgetting: float  # added to the exponent of the average's weights
    partners: Sequence[Any]  # fixed players to spar with, in turn
    # From the rules, its matches with them for each one of self-play. More wins more from the
    # bots, but is more exploitable.
    sparring: Callable[[Any], float]
    usual_work: int  # matches times players, behind a table that ships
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


# Self-play alone loses at a large table of bots, and most of all at a table of these.
_HARD_PRESETS = ("trapper", "trapper", "sentry", "trapper", "trapper")

KITS: dict[type[Rules], Kit] = {
    DiceRules: Kit(
        dice_summary.FACTS,
        dice_summary.ABSTRACTIONS,
        dice_summary.DEVIATOR,
        sampled_dice,
        Lesson(patience=600, inheritance=3000.0, least_interest=0.1, stray=0.25, stray_weight=0.1),
        "dcfr",
        0.0,
        [bot_player(ANY_HONEST)],
        _dice_sparring,
        1_800_000,
        {},
    ),
    SkullRules: Kit(
        skull_summary.FACTS,
        skull_summary.ABSTRACTIONS,
        skull_summary.DEVIATOR,
        sampled_skull,
        Lesson(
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
        [SkullPlayer(BOT, PRESETS[name]) for each in PRESETS for name in (each, *_HARD_PRESETS)],
        _skull_sparring,
        3_600_000,
        {6: 340_000},
    ),
}
