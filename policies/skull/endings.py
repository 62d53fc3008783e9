"""Once two players are left, a multiplayer strategy hands over to the heads-up subgames.

`own` and `opposing` are its beliefs that the seat, and the next one still in, hold their skulls.
"""

import numpy as np

from bluffkit.abstractions.subgame_keys import index_of_standing
from bluffkit.policies.policy import Mix
from bluffkit.policies.skull.subgames import NO_SUBGAME, Subgames, entry_subgame, subgames_after
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position, Standing
from bluffkit.runtime.portable import portable


@portable
def first_subgame(
    subgames: Subgames, standing: Standing, seat: int, own: float, opposing: float
) -> int:
    """The one in which to enter the heads-up table. There is none before that."""
    if tally.occupied(standing.discs) != 2 or skull.is_won(standing):
        return NO_SUBGAME
    if not tally.count(standing.discs, seat):
        return NO_SUBGAME
    if 0 < own < 1:  # a subgame that is sure has no rows for the other case
        own = min(max(own, 0.25), 0.75)
    return entry_subgame(subgames, index_of_standing(standing, seat), own, opposing)


@portable
def list_subgames(
    subgames: Subgames,
    end: Position,
    subgame: int,
    seat: int,
    kept: int,
    own: float,
    opposing: float,
    mix: Mix,
) -> int:
    """Fill in the seat's subgames for the next round, and their chances. Returns how many."""
    if tally.occupied(end.standing.discs) == 2 and tally.count(end.standing.discs, seat):
        has_skull = kept != skull.NO_SKULL
        return subgames_after(subgames, subgame, end, seat, has_skull, mix.moves, mix.chances)
    mix.moves[0] = first_subgame(subgames, skull.standing_after(end), seat, own, opposing)
    mix.chances[0] = 1.0
    return 1


def most_subgames(subgames: Subgames) -> int:
    return max(int(np.diff(subgames.first_page).max()), 1)
