"""Whatever can take a seat, and a game's own players."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import pyspiel

from bluffkit.players.sampling import PolicyBot
from bluffkit.policies.table import Table
from bluffkit.runtime.errors import InputError

if TYPE_CHECKING:  # it would import all of OpenSpiel's games in Python
    from open_spiel.python.policy import Policy

# A name, a path or "module:name"; a Table or Policy; or a function (game, seat) -> Bot.
PlayerSpec: TypeAlias = Any


@dataclass(frozen=True)
class Player:
    name: str
    new_bot: Callable[[int, int], pyspiel.Bot]  # from a seat and a seed
    policy: "Policy | None" = None
    compiled: Any = None  # a `Policy` that kernels can be handed
    table: Table | None = None
    cheats: bool = False
    traits: Any = None  # those of a Skull bot
    in_matches: Any = None  # what a compiled match seats, for one whose chances nobody can know
    is_family: bool = False  # its compiled form is many people
    is_slow: bool = False  # its matches, though they are compiled

    @property
    def for_arena(self) -> Any:
        return self.in_matches if self.compiled is None else self.compiled

    def required_policy(self) -> "Policy":
        if self.policy is None:
            raise InputError(f"{self.name} has no policy: it gives moves, and not their chances")
        return self.policy


def playing_by(name: str, policy: "Policy", compiled: Any = None) -> Player:
    return Player(name, lambda seat, seed: PolicyBot(policy, seed), policy, compiled)


class Roster(NamedTuple):
    honest: Sequence[str] = ()  # the hand-written bots
    others: Sequence[str] = ()
    # From a name, the rules and the game
    named: Callable[[str, Any, pyspiel.Game], Player | None] = lambda *_: None
    chances: Any = None  # from the rules and a `Policy` with no beliefs, a state's by seat
    search: Callable[[Any], Any] = lambda _: None  # from a table, a match's chances heads-up
    level: Callable[[Any, float], Any] = lambda *_: None  # from the rules and a heuristic's share
    are_quickly_measured: bool = False  # the honest bots, heads-up
