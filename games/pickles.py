"""Games and states pickle as plain data, through `restore`. Its name and place must never move."""

import copyreg
import sys
from collections.abc import Sequence
from typing import Any

import pyspiel

from bluffkit.games.tree import GameTree, TreeGame, TreeState
from bluffkit.rules.dice import match as dice_match
from bluffkit.rules.skull import match as skull_match


def restore(game: str | tuple[Any, ...], history: Sequence[int] | None = None) -> Any:
    """The game of this string or tree, or with a history, its state."""
    if isinstance(game, str):
        loaded = pyspiel.load_game(game)
    else:
        tree = GameTree(0)
        vars(tree).update(game[0])
        loaded = TreeGame(tree, *game[1:])
    if history is None:
        return loaded
    state = loaded.new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


def _plain(game: TreeGame) -> tuple[Any, ...]:
    return vars(game.tree), game.name, game.fingerprint, game.keying


copyreg.pickle(TreeGame, lambda game: (restore, (_plain(game),)))
copyreg.pickle(TreeState, lambda state: (restore, (_plain(state.get_game()), state.history())))

# Up to 0.1.0 a state pickled its referee's own tuples. Their classes need only be found and take
# the fields that they had then, since the state is played again from its history.
sys.modules["bluffkit.rules.dice_match"] = dice_match
sys.modules["bluffkit.rules.skull_match"] = skull_match
