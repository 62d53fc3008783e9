"""The table of any `DealtGame`: a blueprint, with even chances where that has no row."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from bluffkit.abstractions.layers import Scratch, derive
from bluffkit.policies.blueprint import Blueprint
from bluffkit.policies.blueprint_rows import Blueprints, row_moves
from bluffkit.policies.game_table import GameTable, Situation
from bluffkit.policies.policy import NOTHING_PRIVATE, Memory, Mix, RowPolicy, ask, new_mix
from bluffkit.rules.base import Rules
from bluffkit.rules.dealt import DealtGame, summarise
from bluffkit.rules.dealt.match import DealtMatch
from bluffkit.rules.public import PublicState
from bluffkit.rules.referee import match_at
from bluffkit.runtime.archive import Arrays
from bluffkit.runtime.portable import implements

if TYPE_CHECKING:
    import pyspiel


@implements(RowPolicy)
class DealtPolicy(NamedTuple):
    game: DealtGame
    blueprints: Blueprints
    blueprint: int = 0

    def first_memory(self, opening: PublicState) -> Memory:
        return 0

    def remember(self, memory: Memory, before: PublicState, after: PublicState) -> Memory:
        return 0

    def summarise_at(
        self, state: PublicState, memory: Memory, holding: int, scratch: Scratch
    ) -> int:
        legal = summarise(self.game, state, holding, scratch)
        derive(self.blueprints.views, self.blueprint, scratch)
        return legal

    def list_moves(
        self, state: PublicState, memory: Memory, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        legal = self.summarise_at(state, memory, holding, mix.scratch)
        count = row_moves(self.blueprints, self.blueprint, legal, mix)
        if count:
            return count, False
        for action in range(self.game.actions):
            mix.moves[count] = action
            count += legal >> action & 1
        for index in range(count):
            mix.chances[index] = 1 / count
        return count, count > 1


class DealtTable(GameTable):
    HEADS_UP_KIND = Blueprint.KIND

    def __init__(self, rules: Rules, heads_up: None, blueprint: Blueprint | None) -> None:
        super().__init__(rules, "none", blueprint)
        self._first_match = DealtMatch.begin(rules)

    @property
    def policy(self) -> Any:
        return DealtPolicy(self._first_match.game, self._blueprints)

    heads_up_policy = policy

    def lookup(self, position: PublicState, secret: int) -> dict[int, float]:
        return ask(self.policy, position, 0, NOTHING_PRIVATE, secret, new_mix())[0]

    @staticmethod
    def position_in(match: DealtMatch) -> dict[str, Any]:
        return {"position": match.position, "secret": match.now.secrets[match.turn]}

    def action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        return self.lookup(**self.position_in(match_at(state, self._first_match)))

    def situation(self, match: DealtMatch, chances: Mapping[int, float]) -> Situation:
        return Situation(match.position, 0, match.now.secrets[match.turn], chances)

    @classmethod
    def blank(cls, rules: Rules) -> Self:
        return cls(rules, None, None)

    def with_blueprint(self, rules: Rules, blueprint: Blueprint) -> Self:
        return type(self)(rules, None, blueprint)

    def to_arrays(self) -> Arrays:
        return self._blueprint_arrays()

    @classmethod
    def from_arrays(cls, game: Rules, arrays: Arrays) -> Self:
        return cls(game, None, cls.blueprint_in(game, arrays))
