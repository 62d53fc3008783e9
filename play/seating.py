"""Begin a person's match of either game."""

from collections.abc import Sequence

from bluffkit.play.advice import TableSpec, load_adviser
from bluffkit.play.live_dice import LiveDice
from bluffkit.play.live_match import LiveMatch
from bluffkit.play.live_skull import LiveSkull
from bluffkit.policies.solved import SOLVED, is_shipped
from bluffkit.rules.parameters import DiceRules, SkullRules, parse_rules
from bluffkit.runtime.errors import InputError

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
    rules = parse_rules(
        game, **({} if is_sized or not opponents else {"players": len(opponents) + 1})
    )
    if rules is None:
        raise InputError(f"you can play dice or skull, not {game:.60}")
    if rules.is_one_round:
        raise InputError("you play whole matches, so leave single_round out")
    if len(opponents) < 2:
        opponents = list(opponents or [SOLVED]) * (rules.players - 1)
    is_missing = hints == SOLVED and not is_shipped(rules)
    adviser = None if is_missing else load_adviser(rules, hints)
    return _LIVE[type(rules)](rules, opponents, adviser, name, seed)
