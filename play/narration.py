"""Sentences about the players, for a person who is one of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bluffkit.rules.referee import YOU
from bluffkit.runtime.errors import InputError

SECOND_PERSON = "You"
View = dict[str, Any]  # plain data, with nothing in it that the person could not see


class IllegalMove(InputError):  # noqa: N818
    def __init__(self, index: int, reason: InputError) -> None:
        super().__init__(f"move {index + 1}: {reason}")
        self.index = index


class Narrator(NamedTuple):
    names: Sequence[str]
    you: int = YOU

    def says(self, seat: int, verb: str, rest: str = "") -> str:
        ending = "" if self._is_addressed(seat) else "es" if verb.endswith("s") else "s"
        return f"{self.names[seat]} {verb}{ending} {rest}".strip()

    def whose(self, owner: int, mover: int) -> str:
        if self._is_addressed(owner):
            return "your"
        return "their own" if owner == mover else f"{self.names[owner]}'s"

    def _is_addressed(self, seat: int) -> bool:
        return seat == self.you and self.names[seat] == SECOND_PERSON
