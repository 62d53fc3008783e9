"""The parameters of Skull, and their limits."""

from dataclasses import dataclass
from typing import ClassVar

from bluffkit.rules import skull, tally
from bluffkit.rules.base import Rules
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.rules.skull.spec import SKULL
from bluffkit.runtime.errors import check_whole


@dataclass(frozen=True)
class SkullRules(Rules):
    name: ClassVar[str] = "bluffkit_skull"
    nickname: ClassVar[str] = "skull"
    version: ClassVar[int] = 1
    spec: ClassVar = SKULL
    most_players: ClassVar[int] = skull.MAX_PLAYERS

    players: int = 3
    flowers: int = 3
    wins: int = 2

    def __post_init__(self) -> None:
        check_whole("players", self.players, 2, skull.MAX_PLAYERS)
        check_whole("flowers", self.flowers, 1, skull.MAX_DISCS - 1)
        check_whole("wins", self.wins, 1, skull.MAX_WINS)

    @property
    def start(self) -> skull.Standing:
        return skull.Standing(tally.pack([self.flowers + 1] * self.players), 0, 0, self.wins)

    @property
    def title(self) -> str:
        return f"Skull, {self.players} players, {self.flowers + 1} discs each, first to {self.wins}"

    def public_game(self) -> PublicSkull:
        return PublicSkull(self.players, self.start)
