"""Begin a person's match of either game."""

from collections.abc import Sequence

from bluffkit.play.advice import TableSpec
from bluffkit.play.live_dice import LiveDice
from bluffkit.play.live_match import LiveMatch
from bluffkit.play.live_skull import LiveSkull
from bluffkit.play.saved_match import checked_rules
from bluffkit.play.spots import opened
from bluffkit.policies.solved import SOLVED
from bluffkit.rules.parameters import DiceRules, SkullRules, rules_for_table

_LIVE: dict[type, type[LiveMatch]] = {DiceRules: LiveDice, SkullRules: LiveSkull}


def sit_down(
    game: str,
    opponents: Sequence[str] = (),
    *,
    hints: TableSpec = SOLVED,
    name: str = "You",
    seed: int | None = None,
) -> LiveMatch:
    """The opponents set the table's size, unless the game does; then one can fill every seat."""
    sized = rules_for_table(game, len(opponents) + 1) if opponents else None
    rules = checked_rules(str(sized or game))
    if len(opponents) < 2:
        opponents = list(opponents or [SOLVED]) * (rules.players - 1)
    return _LIVE[type(rules)](rules, opponents, opened(rules, hints), name, seed)
