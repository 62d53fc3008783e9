"""Begin a person's match of either game."""

from collections.abc import Sequence

from bluffkit.play.advice import TableSpec
from bluffkit.play.live_dice import LiveDice
from bluffkit.play.live_match import LiveMatch
from bluffkit.play.live_skull import LiveSkull
from bluffkit.play.saved_match import checked_rules
from bluffkit.play.spots import opened
from bluffkit.policies.solved import SOLVED
from bluffkit.rules.parameters import DiceRules, SkullRules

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
    is_sized = "players" in game or "dice_by_seat" in game
    size = {} if is_sized or not opponents else {"players": len(opponents) + 1}
    rules = checked_rules(game, **size)
    if len(opponents) < 2:
        opponents = list(opponents or [SOLVED]) * (rules.players - 1)
    return _LIVE[type(rules)](rules, opponents, opened(rules, hints), name, seed)
