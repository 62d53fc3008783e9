"""Importing this package registers our games with OpenSpiel."""

from bluffkit.rules.base import Rules
from bluffkit.rules.parameters import GAMES, add_game


def register(kind: type[Rules]) -> None:
    """Make a game known by its names, to bluffkit and to OpenSpiel."""
    add_game(kind)
    kind.spec.openspiel.register(kind)


for _kind in dict.fromkeys(GAMES.values()):
    register(_kind)
