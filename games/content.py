"""Know a game by its content, where its string does not load it again or names a file."""

import functools
import hashlib
import math
import random
import weakref
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar, cast

import pyspiel

from bluffkit.games.checks import FAILURES, actions_at, outcomes_at, playing, quiet, random_play
from bluffkit.games.keys import has_sampled_chance, key_function, keyings_of
from bluffkit.games.line import Line
from bluffkit.games.names import game_string, short_name
from bluffkit.games.tree import GameTree, TreeGame
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.progress import Progress, silent

Result = TypeVar("Result")

_GAMES, _LONGEST = 24, 2_000  # in a survey
_MOST_COMPARED, _MOST_COPIED = 30_000, 3_000_000  # states
_LEEWAY = 4  # times a limit, for a game that its survey took to be within it
_known: dict[int, dict[Any, Any]] = {}  # by a game's id, since games cannot be hashed


def _notes_on(game: pyspiel.Game) -> dict[Any, Any]:
    if id(game) not in _known:
        weakref.finalize(game, _known.pop, id(game), None)
    return _known.setdefault(id(game), {})


def _once_a_game(function: Callable[[pyspiel.Game], Result]) -> Callable[[pyspiel.Game], Result]:
    @functools.wraps(function)
    def remembering(game: pyspiel.Game) -> Result:
        if function not in _notes_on(game):
            _notes_on(game)[function] = function(game)
        return cast(Result, _notes_on(game)[function])

    return remembering


class Survey(NamedTuple):
    """What a few games of random play show. They are always the same ones."""

    digest: str
    log_states: float  # to base 10, by Knuth's estimate
    length: float  # of a game, in moves


@_once_a_game
def survey(game: pyspiel.Game) -> Survey:
    draws, digest, states, moves = random.Random(0), hashlib.sha256(), 0, 0
    with playing(short_name(game)):
        for _ in range(_GAMES):
            width = 1
            for state, actions in random_play(game, draws, _LONGEST):
                player = state.current_player()
                seen = state.chance_outcomes() if player == CHANCE else actions or state.returns()
                digest.update(repr((player, seen)).encode())
                states, width, moves = states + width, width * len(actions), moves + 1
    return Survey(digest.hexdigest(), math.log10(states) - math.log10(_GAMES), moves / _GAMES)


def note_typed(game: pyspiel.Game) -> None:
    """It came from a string, so it holds nothing that its parameters do not say."""
    _notes_on(game)[note_typed] = True


@_once_a_game
def is_what_it_is_called(game: pyspiel.Game) -> bool | None:
    """Whether its string loads this very game. None if that loads nothing, or reads a file."""
    if isinstance(game, TreeGame) or _names_a_file(game.get_parameters()):
        return None
    try:
        with quiet():
            twin = pyspiel.load_game(game_string(game))
            if note_typed in _notes_on(game) or has_sampled_chance(game):
                return True
            if survey(twin) != survey(game):
                return False
    except FAILURES:
        return None
    trees = (_copy_if_small(each, keyings_of(each)[0], _MOST_COMPARED) for each in (game, twin))
    return len({tree and tree.digest() for tree in trees}) == 1


def _names_a_file(parameters: Mapping[str, Any]) -> bool:
    return any(
        _names_a_file(value)
        if isinstance(value, dict)
        else bool(value) and key.endswith(("file", "filename", "_root"))
        for key, value in parameters.items()
    )


class Content(NamedTuple):
    fingerprint: str  # of the whole game, or of its survey if it is too large to copy
    copy: TreeGame | None


def content_of(game: pyspiel.Game, keying: str, progress: Progress = silent) -> Content:
    if isinstance(game, TreeGame):
        return Content(game.fingerprint, game)
    notes = _notes_on(game)
    if keying not in notes:
        tree = _copy_if_small(game, keying, _MOST_COPIED, progress)
        copy = None if tree is None else TreeGame(tree, game_string(game), keying=keying)
        notes[keying] = Content(copy.fingerprint if copy else survey(game).digest, copy)
    return cast(Content, notes[keying])


def check_content(game: pyspiel.Game, keying: str, fingerprint: str, name: str, what: str) -> None:
    """Raise InputError unless this is the game, called `name`, that a table or a run is for."""
    is_sequential = game.get_type().dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL
    is_alike = is_sequential and keying in keyings_of(game)
    if not is_alike or content_of(game, keying).fingerprint != fingerprint:
        other = "when that had other moves or payoffs"
        if game_string(game) != name:
            other = f"not for {game_string(game)}"
        raise InputError(f"the {what} was solved for {name}, {other}")


def _copy_if_small(
    game: pyspiel.Game, keying: str, states: int, progress: Progress = silent
) -> GameTree | None:
    if survey(game).log_states > math.log10(states):
        return None
    line, depth, tree = Line(game), 0, GameTree(game.num_players())
    state, key_of, waiting = line.root, key_function(line.root, keying), list[tuple[int, int]]()
    with playing(short_name(game)):
        while len(tree.mover) < _LEEWAY * states:
            player, actions = state.current_player(), []
            if player == TERMINAL:
                tree.add_ending(state.returns())
            elif player == CHANCE:
                actions, chances = map(list, zip(*outcomes_at(state), strict=True))
                tree.add_chance(actions, chances)
            else:
                actions = actions_at(state)
                tree.add_choice(player, key_of(state, player), actions)
            waiting += [(depth + 1, action) for action in reversed(actions)]
            if not waiting:
                return tree
            if len(tree.mover) % 50_000 == 0:
                progress("Copying the game", f"{len(tree.mover):,} states", None)
            depth, action = waiting.pop()
            state = line.go_to(depth, action)
    return None
