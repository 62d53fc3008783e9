"""Begin a person's match of either game."""

from collections.abc import Sequence

from bluffkit.games.saved_match import checked_rules
from bluffkit.play.advice import TableSpec
from bluffkit.play.live_match import LiveMatch
from bluffkit.play.spots import opened
from bluffkit.policies.solved import SOLVED, is_shipped
from bluffkit.rules.parameters import rules_for_table
from bluffkit.solvers.search.shipped import SEARCH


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
        opponents = list(opponents or [SOLVED if is_shipped(rules) else SEARCH]) * (
            rules.players - 1
        )
    match: LiveMatch = rules.spec.live_match(rules, opponents, opened(rules, hints), name, seed)
    return match
