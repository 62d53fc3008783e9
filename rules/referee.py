"""What a game's referee offers: a whole match as one immutable value, in OpenSpiel's actions."""

from collections.abc import Collection, Iterable
from typing import Any, Protocol, Self, TypeVar

CHANCE, TERMINAL = -1, -4  # OpenSpiel's names for these turns
YOU = 0  # the seat of a person who plays a match, or saved one


class Match(Protocol):
    @property
    def turn(self) -> int:
        """A seat, CHANCE or TERMINAL."""

    def legal_actions(self) -> list[int]: ...

    def chance_outcomes(self) -> list[tuple[int, float]]: ...

    def after(self, action: int) -> Self:
        """Raises InputError, with the reason, if the action is illegal."""

    def returns(self) -> list[float]: ...

    def seen(self, seats: Collection[int], public: bool, recall: bool) -> dict[str, Any]:
        """As plain data: these seats' secrets, what everyone can see, and if asked, the past."""

    def describe_action(self, player: int, action: int) -> dict[str, Any]: ...

    def action_of(self, description: dict[str, Any]) -> int: ...

    def name_action(self, player: int, action: int) -> str: ...


AnyMatch = TypeVar("AnyMatch", bound=Match)


def replay(match: AnyMatch, actions: Iterable[int]) -> AnyMatch:
    for action in actions:
        match = match.after(action)
    return match


def match_at(state: Any, first_match: AnyMatch) -> AnyMatch:
    """The match behind an OpenSpiel state. One of a wrapped game has only its history."""
    match: AnyMatch | None = getattr(state, "match", None)
    return replay(first_match, state.history()) if match is None else match
