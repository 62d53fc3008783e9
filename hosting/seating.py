"""Begin a person's match of either game."""

from collections.abc import Sequence

from bluffkit.hosting.advice import TableSpec, load_adviser
from bluffkit.hosting.dice_sitting import DiceSitting
from bluffkit.hosting.sitting import Sitting
from bluffkit.hosting.skull_sitting import SkullSitting
from bluffkit.lookup.solved import SOLVED, is_shipped
from bluffkit.rules.parameters import DiceRules, SkullRules, parse_rules
from bluffkit.runtime.errors import InputError


def sit_down(
    game: str,
    opponents: Sequence[str] = (),
    *,
    hints: TableSpec = SOLVED,
    name: str = "You",
    seed: int | None = None,
) -> Sitting:
    """The opponents set the table's size, unless the game does; then one can fill every seat."""
    is_sized = "players" in game or "dice_by_seat" in game
    rules = parse_rules(
        game, **({} if is_sized or not opponents else {"players": len(opponents) + 1})
    )
    if rules is None:
        raise InputError(f"you can play dice or skull, not {game:.60}")
    if isinstance(rules, DiceRules) and rules.single_round:
        raise InputError("you play whole matches, so leave single_round out")
    if len(opponents) < 2:
        opponents = list(opponents or [SOLVED]) * (rules.players - 1)
    is_missing = hints == SOLVED and not is_shipped(rules)
    adviser = None if is_missing else load_adviser(str(rules), hints)
    if isinstance(rules, SkullRules):
        return SkullSitting(rules, opponents, adviser, name, seed)
    return DiceSitting(rules, opponents, adviser, name, seed)
