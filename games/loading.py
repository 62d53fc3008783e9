"""Load any OpenSpiel game from what a user typed, or say in one line why not."""

import importlib
import math
import os
import random
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pyspiel

from bluffkit.games.checks import FAILURES, BrokenGameError, gist, quiet, random_play
from bluffkit.games.content import note_typed
from bluffkit.games.gambit import read_gambit
from bluffkit.games.tree import GameTree, TreeGame
from bluffkit.rules.base import Rules
from bluffkit.rules.parameters import GAMES, parse_rules
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.errors import InputError, suggestion
from bluffkit.runtime.game_text import check_said_once, is_game_file

GameLike: TypeAlias = "str | os.PathLike[str] | pyspiel.Game"

_TRIAL_MOVES = 50
_OPENSPIELS_READERS = ("efg_game", "nfg_game")


def load_game(game: "GameLike | Rules") -> pyspiel.Game:
    """A simultaneous game comes back in OpenSpiel's turn-based wrapper."""
    if isinstance(game, Rules):
        return pyspiel.load_game(str(game))
    if isinstance(game, os.PathLike):
        return _load_file(os.fspath(game))
    if isinstance(game, str):
        return _load(game.strip())
    if not isinstance(game, pyspiel.Game):
        raise InputError(f"a game is a string or a pyspiel.Game, not {type(game).__name__}")
    if game.get_type().short_name == "cached_tree":
        inner = pyspiel.game_parameters_to_string(game.get_parameters()["game"])
        if parse_rules(inner) is not None:  # our engines and bots need our own states
            return _load(inner)
    _check_files(game.get_parameters() | {"name": game.get_type().short_name})
    return _turn_based(game)


def _turn_based(game: pyspiel.Game) -> pyspiel.Game:
    if game.get_type().dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        raise InputError(f"{game.get_type().short_name} is a mean-field game, which we cannot play")
    if game.get_type().dynamics == pyspiel.GameType.Dynamics.SIMULTANEOUS:
        try:
            with quiet():
                return pyspiel.convert_to_turn_based(game)
        except pyspiel.SpielError as error:
            raise InputError(f"cannot make {game} turn-based: {gist(error)}") from error
    return game


def _load_file(name: str) -> TreeGame:
    path = Path(name)
    if path.suffix == ".safetensors":
        return TreeGame.load(path)
    # Whoever reads the name must not take "dice (1).efg" for a game string.
    return TreeGame(read_gambit(path), f"./{name}" if re.match(r"\w+\s*\(", name) else name)


def _load(text: str) -> pyspiel.Game:
    if is_game_file(text):
        return _load_file(text)
    check_said_once(text)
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
        with quiet():
            parameters = pyspiel.game_parameters_from_string(text)
            if name in _OPENSPIELS_READERS and parameters.get("filename"):
                tree, is_right = _read_both_ways(parameters)
                if not is_right:
                    return TreeGame(tree, text)
            elif "fg_game" in text:
                _check_files(parameters)
            # Some games check their parameters only in play. A copy keeps this one's luck unspent.
            for _ in random_play(
                _turn_based(pyspiel.load_game(text)), random.Random(0), _TRIAL_MOVES
            ):
                pass
            game = load_game(pyspiel.load_game(text))
    except BrokenGameError as error:
        raise InputError(f"{text} {error}") from None
    except InputError:
        raise
    except FAILURES as error:
        raise InputError(f"cannot load {text}: {gist(error)}") from error
    note_typed(game)
    return game


def _check_files(parameters: Mapping[str, Any]) -> None:
    for reader in _file_readers(parameters):
        # A game that is already loaded may have outlived its file.
        if Path(reader["filename"]).is_file() and not _read_both_ways(reader)[1]:
            name = reader["filename"]
            raise InputError(f"OpenSpiel misreads {name}: give the file's name itself as the game")


def _file_readers(parameters: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    if parameters.get("name") in _OPENSPIELS_READERS and parameters.get("filename"):
        yield parameters
    for value in parameters.values():
        if isinstance(value, dict):
            yield from _file_readers(value)


def _read_both_ways(reader: Mapping[str, Any]) -> tuple[GameTree, bool]:
    """Our reading, and whether OpenSpiel's is the same game. Old tables have OpenSpiel's keys."""
    tree = read_gambit(Path(str(reader["filename"])), strict=False)
    try:
        with quiet():
            theirs = pyspiel.load_game(reader["name"], {"filename": reader["filename"]})
            return tree, _agree(tree, _turn_based(theirs), reader["name"] == "efg_game")
    except FAILURES:
        return tree, False


def _agree(tree: GameTree, game: pyspiel.Game, by_label: bool) -> bool:
    waiting, keys = [(0, game.new_initial_state())], set()
    while waiting:
        node, state = waiting.pop()
        player, edges = state.current_player(), tree.edges(node)
        if player != tree.mover[node]:
            return False
        if player == TERMINAL:
            ours, theirs = tree.payoffs_at(node), state.returns()
        else:
            legal = actions = state.legal_actions()
            if by_label:
                named = {state.action_to_string(player, action): action for action in legal}
                actions = [named[label] for label in tree.labels[node]]
            if not len(set(actions)) == len(legal) == len(tree.child[edges]):
                return False
            chances = dict(state.chance_outcomes()) if player == CHANCE else {}
            ours, theirs = tree.chance[edges], [chances.get(action, 0.0) for action in actions]
            if player != CHANCE:
                keys.add((player, tree.entry[node], state.information_state_string()))
            waiting += zip(tree.child[edges], map(state.child, actions), strict=True)
        if len(ours) != len(theirs) or not all(map(math.isclose, ours, theirs)):
            return False
    return len(keys) == len({key[:2] for key in keys}) == len({key[::2] for key in keys})
