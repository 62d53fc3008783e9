"""A spot: a position as one player knows it, which is all that advice is asked about."""

import functools
import queue
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from bluffkit.play.advice import TableSpec, advise, load_adviser
from bluffkit.play.answers import AdviceResult
from bluffkit.play.narration import SECOND_PERSON, View
from bluffkit.policies.solved import SOLVED
from bluffkit.policies.table import Table
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.errors import InputError, check_choice, shown

Adviser = Table | str  # the text is SOLVED
Fields = Mapping[str, str]  # of a study's address
_REMEMBERED, _MOST_WAITING = 4096, 64  # answers
one_search_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Spot(ABC):
    FIELDS: ClassVar[tuple[str, ...]]  # that an address may give, beside the game and the moves

    rules: Rules
    moves: tuple[str, ...]  # as `advise` takes them

    @classmethod
    @abstractmethod
    def in_match(cls, match: Any) -> Self:
        """For the seat to move."""

    @classmethod
    @abstractmethod
    def read(cls, rules: Any, fields: Fields) -> Self:
        """The moves are spelled as usual, but only `view` checks that they are legal."""

    @property
    @abstractmethod
    def setup(self) -> dict[str, Any]:
        """A value for each of `FIELDS`."""

    @property
    @abstractmethod
    def keywords(self) -> dict[str, Any]:
        """The rest of `advise`'s arguments."""

    @property
    @abstractmethod
    def scene(self) -> str:
        """What the player knew, in a sentence."""

    @abstractmethod
    def view(self, names: Sequence[str] = ()) -> View:
        """Much as a live match's. Names are by the spot's own seats. Raises IllegalMove."""

    @abstractmethod
    def named(self, names: Sequence[str]) -> list[str]:
        """From those of a match's seats, those of the spot's own."""

    @abstractmethod
    def checked(self, move: str) -> str:
        """The player's move as advice spells it, or an InputError that says why it is illegal."""

    @abstractmethod
    def habit_of(self, move: str, better: str) -> str:
        """The kind of mistake, in making the one move and not the other, to follow "You"."""

    @abstractmethod
    def played_out(self, match: Any, round_: int) -> Self:
        """With the rest of the moves of its round, which counts from 0 and which is over."""

    @abstractmethod
    def for_mover(self) -> Self | None:
        """As the player to move might know it, with any hand. None if nobody has a choice."""


def seat_labels(names: Sequence[str], players: int, you: int) -> list[str]:
    """Names for another number of players no longer say who is who."""
    usual = [SECOND_PERSON if seat == you else f"Player {seat}" for seat in range(players)]
    return list(names) if len(names) == players else usual


def opened(rules: Rules, table: TableSpec) -> Adviser:
    """A user's table is read and checked once. Ours keeps its name, by which answers are kept."""
    return SOLVED if table == SOLVED else load_adviser(rules, table)


@functools.lru_cache(_REMEMBERED)
def _advice_at(spot: Spot, table: Adviser, against: Any, trust: float | None) -> AdviceResult:
    return advise(
        spot.rules, spot.moves, table=table, against=against, trust=trust, **spot.keywords
    )


def advice_at(
    spot: Spot, table: Adviser, against: Any = None, trust: float | None = None
) -> AdviceResult:
    """Kept, since a search is slow, and so that a hint and the review agree."""
    with one_search_at_a_time:
        return _advice_at(spot, table, against, trust)


def prepare_advice(spot: Spot, table: Adviser) -> None:
    """Work it out in the background. If too many are waiting, the review will see to it."""
    with suppress(queue.Full):
        _waiting().put_nowait((spot, table))


@functools.cache
def _waiting() -> queue.Queue[tuple[Spot, Adviser]]:
    waiting = queue.Queue[tuple[Spot, Adviser]](_MOST_WAITING)

    def work() -> None:
        while True:
            with suppress(Exception):  # the review asks again, and then reports it
                advice_at(*waiting.get())
            waiting.task_done()

    threading.Thread(target=work, daemon=True).start()
    return waiting


def read_numbers(fields: Fields, name: str, usual: Sequence[int]) -> tuple[int, ...]:
    if name not in fields:
        return tuple(usual)
    if not re.fullmatch("[0-9]{1,4}(,[0-9]{1,4})*", text := fields[name].replace(" ", "")):
        raise InputError(f"{name} takes numbers with commas between them, not {shown(text)}")
    return tuple(map(int, text.split(",")))


def read_number(fields: Fields, name: str, usual: int) -> int:
    if not re.fullmatch("[0-9]{1,4}", text := fields.get(name, str(usual))):
        raise InputError(f"{name} must be a whole number, not {shown(text)}")
    return int(text)


def read_switch(fields: Fields, name: str, usual: bool) -> bool:
    text = fields.get(name, str(usual)).lower()
    check_choice(name, text, ("true", "false"))
    return text == "true"
