"""What a player knows, as a string: a table's rows are keyed by one of these."""

import hashlib
from collections.abc import Callable

import pyspiel

from bluffkit.games.names import short_name
from bluffkit.games.tree import INFORMATION_STATES, TreeGame, TreeState
from bluffkit.runtime.errors import InputError

HISTORIES, OBSERVATIONS = "histories", "observations"
Key = Callable[[pyspiel.State, int], str]


def keyings_of(game: pyspiel.Game) -> list[str]:
    """Those that would do, with the game's own first."""
    if isinstance(game, TreeGame):
        return [game.keying]
    kind, keyings = game.get_type(), []
    if kind.provides_information_state_string:
        keyings.append(INFORMATION_STATES)
    if not has_sampled_chance(game):  # or its history would not say what chance did
        start = game.new_initial_state()
        information = unwrapped(start).get_game().get_type().information
        if information == pyspiel.GameType.Information.PERFECT_INFORMATION:
            keyings.append(HISTORIES)
    if kind.provides_observation_string and not keyings:
        keyings.append(OBSERVATIONS)
    if not keyings:
        raise InputError(
            f"{short_name(game)} has no information states, which CFR needs to tell positions "
            "apart; observation strings would do too, or perfect information with listed chances"
        )
    return keyings


def has_sampled_chance(game: pyspiel.Game) -> bool:
    return bool(game.get_type().chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC)


def key_function(state: pyspiel.State, keying: str) -> Key:
    """For this state's game. A tree holds its keys ready."""
    return _information_state if isinstance(state, TreeState) else _KEYS[keying]


def unwrapped(state: pyspiel.State) -> pyspiel.State:
    """In a simultaneous game that was made turn-based, the state before this turn's moves.

    Keep the state that is given for as long as the result is used: OpenSpiel does not.
    """
    is_wrapper = isinstance(state, pyspiel.TurnBasedSimultaneousState)
    return state.simultaneous_game_state() if is_wrapper else state


def _information_state(state: pyspiel.State, player: int) -> str:
    key: str = state.information_state_string(player)
    return key


def _history(state: pyspiel.State, _: int) -> str:
    return str(unwrapped(state).history_str())


def _observations(state: pyspiel.State, player: int) -> str:
    """A digest of all that the player has observed and done, found by playing the game again."""
    again, digest = state.get_game().new_initial_state(), hashlib.sha256()
    # Sampled chance would fall otherwise the second time, so then only the present is known.
    for action in () if has_sampled_chance(again.get_game()) else state.history():
        own = action if again.current_player() == player else None
        digest.update(repr((again.observation_string(player), own)).encode())
        again.apply_action(action)
    digest.update(repr((state.observation_string(player), state.legal_actions(player))).encode())
    return digest.hexdigest()[:32]


_KEYS: dict[str, Key] = {
    INFORMATION_STATES: _information_state,
    HISTORIES: _history,
    OBSERVATIONS: _observations,
}
