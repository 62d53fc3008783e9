"""A Skull table: subgames for two players, and for more, a blueprint that hands over to them."""

import functools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from bluffkit.abstractions.skull_inputs import input_count
from bluffkit.abstractions.subgame_keys import STANDINGS
from bluffkit.policies.game_table import AnyBlueprint, GameTable, Situation
from bluffkit.policies.skull.following import Follower
from bluffkit.policies.skull.network import RangeNetworkBlueprint
from bluffkit.policies.skull.network_policy import network_policy
from bluffkit.policies.skull.subgames import MAX_CHOICES, Subgames, no_subgames
from bluffkit.policies.skull.table_policy import SkullTablePolicy
from bluffkit.policies.skull.tree import TreeBlueprint
from bluffkit.policies.skull.tree_policy import tree_policy
from bluffkit.policies.table import Advice
from bluffkit.rules import skull
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.rules.skull.words import match_seen, spell_action
from bluffkit.runtime.archive import Arrays, is_index, require, vector
from bluffkit.runtime.errors import InputError

if TYPE_CHECKING:
    import pyspiel


class SkullTable(GameTable):
    HEADS_UP_KIND = "pages"
    rules: SkullRules

    def __init__(
        self, rules: SkullRules, subgames: Subgames, blueprint: AnyBlueprint | None = None
    ) -> None:
        super().__init__(rules, "belief_grid", blueprint)
        self.subgames = subgames
        self.follower = Follower(rules, self.policy)

    @property
    def heads_up_policy(self) -> Any:
        return SkullTablePolicy(self.subgames, self.rules.flowers + 1)

    @functools.cached_property
    def policy(self) -> Any:
        if isinstance(self.blueprint, RangeNetworkBlueprint):
            return network_policy(self.rules, self.subgames, self.blueprint)
        if isinstance(self.blueprint, TreeBlueprint):
            return tree_policy(self.rules, self.subgames, self.blueprint)
        return self.heads_up_policy._replace(blueprints=self._blueprints)

    @staticmethod
    def position_in(match: SkullMatch) -> dict[str, Any]:
        return {"seat": match.turn, "moves": match_seen(match, match.turn)}

    @property
    def has_heads_up(self) -> bool:
        return len(self.subgames.own_belief) > 0

    def lookup(
        self,
        seat: int,
        moves: Sequence[str] = (),
        *,
        discs: Sequence[int] | None = None,
        scores: Sequence[int] | None = None,
        starter: int = 0,
        has_skull: bool = True,
    ) -> Advice:
        """The moves for this seat, after the moves that it has seen, over any number of rounds.

        They are from the start of the match, unless the other arguments give a later round's start.
        """
        state = self.follower.follow(seat, moves, discs, scores, starter, has_skull)
        position = state.position
        if skull.is_won(position.standing):
            raise InputError(f"the match is over: seat {position.standing.starter} has won")
        if position.phase == skull.LOSING or skull.must_turn_own(position):
            step = "lost" if position.phase == skull.LOSING else "turned from its own stack"
            raise InputError(
                f"there is no choice yet: say what seat {position.auction.bidder} {step}"
            )
        if position.seat != seat:
            raise InputError(f"it is seat {position.seat}'s turn, not seat {seat}'s")
        actions, fallback = self.follower.answer(state)
        return Advice({spell_action(a): chance for a, chance in actions.items()}, fallback)

    def action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        return self.follower.action_probabilities(state, player)

    def situation(self, match: SkullMatch, chances: Mapping[int, float]) -> Situation:
        _, position, secret, memory, _ = self.follower.follow(**self.position_in(match))
        return Situation(position, memory, secret, chances)

    def with_blueprint(self, rules: SkullRules, blueprint: AnyBlueprint | None) -> "SkullTable":
        return SkullTable(rules, self.subgames, blueprint)

    def to_arrays(self) -> Arrays:
        return self.subgames._asdict() | self._blueprint_arrays()

    @classmethod
    def learned_blueprint(cls, rules: SkullRules, arrays: Arrays) -> AnyBlueprint:
        if "trust" in arrays:
            return RangeNetworkBlueprint.from_arrays(arrays, input_count(rules.players))
        return TreeBlueprint.from_arrays(arrays)

    @classmethod
    def blank(cls, rules: SkullRules) -> Self:
        return cls(rules, no_subgames())

    @classmethod
    def from_arrays(cls, rules: SkullRules, arrays: Arrays) -> Self:
        return cls(rules, checked_subgames(arrays), cls.blueprint_in(rules, arrays))


def checked_subgames(arrays: Arrays) -> Subgames:
    subgames = Subgames(
        *(vector(arrays, name, like.dtype.type) for name, like in no_subgames()._asdict().items())
    )
    count, entries = len(subgames.own_belief), len(subgames.entry_key)
    require(
        len(subgames.first_page) == STANDINGS + 1,
        len(subgames.opposing_belief) == len(subgames.first_entry) - 1 == count,
        len(subgames.entry_choice) == len(subgames.entry_weight) == entries,
        is_index(subgames.first_page, count),
        is_index(subgames.first_entry, entries),
        (subgames.own_belief >= 0) & (subgames.own_belief <= 1),
        np.isfinite(subgames.opposing_belief),
        subgames.entry_weight > 0,
    )
    row = np.repeat(np.arange(count) << 16, np.diff(subgames.first_entry)) | subgames.entry_key
    require(np.diff(row << 16 | subgames.entry_choice) > 0, row[MAX_CHOICES:] != row[:-MAX_CHOICES])
    return subgames
