"""Ask an OpenSpiel game for its moves, and check what we rely on."""

import os
import random
from collections.abc import Iterator
from contextlib import contextmanager

import pyspiel

from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.errors import InputError

CHANCE_TOLERANCE = 1e-5
# What OpenSpiel's errors, and those of the C++ library under it, arrive as.
FAILURES = (RuntimeError, ValueError, TypeError, LookupError, OverflowError, MemoryError)


class BrokenGameError(InputError):
    """The message goes on from the game's name, which `playing` puts before it."""


def outcomes_at(state: pyspiel.State) -> list[tuple[int, float]]:
    outcomes: list[tuple[int, float]] = state.chance_outcomes()
    chances = dict(outcomes).values()
    if len(chances) < len(outcomes):
        raise BrokenGameError(f"lists a chance outcome twice {_where(state)}")
    if not abs(sum(chances) - 1) <= CHANCE_TOLERANCE:
        raise BrokenGameError(
            f"has chances that add up to {sum(chances):.8g}, not to 1, {_where(state)}"
        )
    if min(chances) < 0:
        raise BrokenGameError(f"has a chance below 0 {_where(state)}")
    return outcomes


def actions_at(state: pyspiel.State) -> list[int]:
    player = state.current_player()
    if not 0 <= player < state.num_players():
        raise BrokenGameError(f"has no player {player}, who is to move {_where(state)}")
    actions: list[int] = state.legal_actions()
    if not actions:
        raise BrokenGameError(f"gives player {player} no action {_where(state)}")
    if len(set(actions)) < len(actions):
        raise BrokenGameError(f"lists one of player {player}'s actions twice {_where(state)}")
    return actions


def inconsistent(player: int, key: str) -> BrokenGameError:
    return BrokenGameError(
        f"has inconsistent information states: player {player}'s legal actions differ between "
        f"states that look like {key!r:.60}"
    )


def _where(state: pyspiel.State) -> str:
    return f"after the actions {state.history_str():.60}" if state.history() else "at the start"


def draw_outcome(state: pyspiel.State, draws: random.Random) -> int:
    actions, chances = zip(*outcomes_at(state), strict=True)
    return int(draws.choices(actions, chances)[0])


def random_play(
    game: pyspiel.Game, draws: random.Random, longest: int
) -> Iterator[tuple[pyspiel.State, list[int]]]:
    """Each state of one game, with its actions. It is one object, which changes."""
    state = game.new_initial_state()
    for _ in range(longest):
        player = state.current_player()
        if player == TERMINAL:
            yield state, []
            return
        actions = (
            [each for each, _ in outcomes_at(state)] if player == CHANCE else actions_at(state)
        )
        yield state, actions
        state.apply_action(draws.choice(actions))


@contextmanager
def playing(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenGameError as error:
        raise InputError(f"{name} {error}") from None
    except pyspiel.SpielError as error:
        raise InputError(f"{name} fails as it is played: {gist(error)}") from error


def gist(error: Exception) -> str:
    """OpenSpiel's failed checks open with a path on the machine that built it."""
    words = str(error).split()
    return " ".join(words[1:] if words and words[0].startswith("/") else words)[:300]


@contextmanager
def quiet() -> Iterator[None]:
    """OpenSpiel prints its errors as well as raising them."""
    nowhere = os.open(os.devnull, os.O_WRONLY)  # first, so that it stands in for a closed stream
    saved = os.dup(2)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)
