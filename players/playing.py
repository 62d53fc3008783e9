"""The one way in which compiled players play: a round, a match, or a move played out."""

from abc import abstractmethod
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bluffkit.rules.referee import TERMINAL
from bluffkit.runtime.jit import routine, step
from bluffkit.runtime.random import draw

State: TypeAlias = Any  # a tuple of integers: a moment in a round


class Choice(NamedTuple):
    move: int
    options: int  # the length of the mix that it was drawn from
    is_off_tree: bool  # a table has no such line
    is_fallback: bool  # or no row to play from


class Seating(Protocol):
    """Players at their seats, with whatever they remember. A named tuple, for one thread."""

    @property
    def seated(self) -> NDArray[np.int64]:
        """[seat] a player."""

    @abstractmethod
    def begin(self, deal: int, rotation: int) -> State:
        """A match. A seat has the same luck in every rotation of a deal, however play goes."""

    @abstractmethod
    def turn(self, state: State) -> int:
        """A seat, CHANCE, or TERMINAL at the end of the round."""

    @abstractmethod
    def secret_of(self, state: State, seat: int) -> int:
        """As a `PublicGame` has it."""

    @abstractmethod
    def next_draw(self, state: State) -> float:
        """From the match's own luck."""

    @abstractmethod
    def turn_number(self, state: State) -> int:
        """No two turns of a round have the same, and like turns of two lines do."""

    @abstractmethod
    def choose(self, state: State, drawn: float) -> Choice: ...

    @abstractmethod
    def following(self, state: State, move: int) -> State: ...

    @abstractmethod
    def is_over(self, end: State) -> bool:
        """Whether this round was the last."""

    @abstractmethod
    def has_won(self, end: State, seat: int) -> bool:
        """Once the match is over."""

    @abstractmethod
    def next_opening(self, end: State) -> State: ...

    def copy_memories(self, is_restoring: bool) -> None:
        """Set aside what the players remember of this round outside its state, or bring it back."""
        return


class Watcher(Protocol):
    """A named tuple that is shown a match as it is played."""

    def see_deal(self, seating: Any) -> None:
        """At the start of a match."""
        return

    def choice_at(self, seating: Any, state: State, drawn: float) -> Choice:
        """A watcher that plays a seat itself answers for that one."""
        choice: Choice = seating.choose(state, drawn)
        return choice

    def see_opening(self, seating: Any, state: State) -> None:
        return

    def see_choice(self, seating: Any, state: State, choice: Choice) -> None:
        """Before it is made."""
        return

    def see_end(self, seating: Any, end: State) -> bool:
        """Of a round. Returns whether it has seen enough of this match."""
        return False


@step
def play_round(seating: Seating, watcher: Any, state: State) -> State:
    while seating.turn(state) != TERMINAL:
        choice = watcher.choice_at(seating, state, seating.next_draw(state))
        watcher.see_choice(seating, state, choice)
        state = seating.following(state, choice.move)
    return state


@step
def play_match(seating: Seating, watcher: Any, deal: int, rotation: int) -> State:
    """Returns the end of its last round."""
    state = seating.begin(deal, rotation)
    watcher.see_deal(seating)
    while True:
        watcher.see_opening(seating, state)
        state = play_round(seating, watcher, state)
        if watcher.see_end(seating, state) or seating.is_over(state):
            return state
        state = seating.next_opening(state)


@routine
def play_out(seating: Seating, state: State, move: int, stream: int) -> State:
    """The end of the round after this move, which the players then forget.

    Moves that are played out on one stream meet the same luck, so they differ by little noise.
    """
    seating.copy_memories(False)
    while True:
        state = seating.following(state, move)
        if seating.turn(state) == TERMINAL:
            seating.copy_memories(True)
            return state
        move = seating.choose(state, draw(stream, seating.turn_number(state))).move


@step
def copy_between(own: NDArray[np.int64], spare: NDArray[np.int64], is_restoring: bool) -> None:
    source, target = (spare, own) if is_restoring else (own, spare)
    for index in range(len(source)):
        target[index] = source[index]
