"""Load any OpenSpiel game from what a user typed, or say in one line why not."""

import importlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import pyspiel

from bluffkit.rules.base import Rules
from bluffkit.rules.parameters import GAMES, parse_rules
from bluffkit.runtime.errors import InputError, suggestion


def load_game(game: "str | Rules | pyspiel.Game") -> pyspiel.Game:
    """A simultaneous game comes back in OpenSpiel's turn-based wrapper."""
    if isinstance(game, Rules):
        return pyspiel.load_game(str(game))
    if isinstance(game, str):
        game = _load(game.strip())
    elif not isinstance(game, pyspiel.Game):
        raise InputError(f"a game is a string or a pyspiel.Game, not {type(game).__name__}")
    if game.get_type().short_name == "cached_tree":
        inner = pyspiel.game_parameters_to_string(game.get_parameters()["game"])
        if parse_rules(inner) is not None:  # our engines and bots need our own states
            return _load(inner)
    if game.get_type().dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        raise InputError(f"{game.get_type().short_name} is a mean-field game, which we cannot play")
    if game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS:
        try:
            with _quiet():
                return pyspiel.convert_to_turn_based(game)
        except pyspiel.SpielError as error:
            raise InputError(f"cannot make {game} turn-based: {_gist(error)}") from error
    return game


def _load(text: str) -> pyspiel.Game:
    if (rules := parse_rules(text)) is not None:
        return pyspiel.load_game(str(rules))
    name = text.partition("(")[0]
    if name not in pyspiel.registered_names() or "python_" in text:
        importlib.import_module("open_spiel.python.games")  # slow, so only when it may help
    if name not in pyspiel.registered_names():
        hint = suggestion(name, [*GAMES, *pyspiel.registered_names()])
        raise InputError(
            f"there is no game called {name!r}"
            + (hint or "; for a game of your own, name its module with --import")
        )
    try:
        with _quiet():
            game = pyspiel.load_game(text)
            game.new_initial_state()  # some games check their parameters only now
    except (pyspiel.SpielError, ValueError, TypeError, LookupError, OverflowError) as error:
        raise InputError(f"cannot load {text}: {_gist(error)}") from error
    return game


def _gist(error: Exception) -> str:
    """OpenSpiel's failed checks open with a path on the machine that built it."""
    words = str(error).split()
    return " ".join(words[1:] if words and words[0].startswith("/") else words)[:300]


@contextmanager
def _quiet() -> Iterator[None]:
    """OpenSpiel prints its errors as well as raising them."""
    sys.stderr.flush()
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)
