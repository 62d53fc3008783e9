"""How a Skull table of trees plays. Its memory is every seat's range, by its own reading."""

import functools
from typing import Any, NamedTuple

from bluffkit.abstractions.layers import Scratch, new_scratch
from bluffkit.abstractions.skull_fallback import fallback_action
from bluffkit.abstractions.skull_range_features import add_secret, summarise_ranges
from bluffkit.policies.policy import Mix
from bluffkit.policies.rows import normalised
from bluffkit.policies.skull.belief_policy import BeliefPolicy
from bluffkit.policies.skull.beliefs import (
    Beliefs,
    Workspace,
    beliefs_after,
    is_telling,
    new_workspace,
    ranges_in,
    telling_outcome,
    unpack,
    weight_of,
)
from bluffkit.policies.skull.subgames import Subgames, subgame_actions
from bluffkit.policies.skull.tree import WIDTH, Tree, TreeBlueprint, row_in
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.parameters import SkullRules
from bluffkit.rules.skull.public import PublicSkull
from bluffkit.runtime.portable import implements, shared

_TREMBLE = 1  # added to each weight of the reading tree, so that no move is impossible


@implements(BeliefPolicy)
class SkullTreePolicy(NamedTuple):
    game: PublicSkull
    subgames: Subgames
    reading: Tree
    playing: Tree
    fewest: int  # players; with fewer left, the subgames play
    space: Workspace
    scratch: Scratch

    def remember(self, memory: Beliefs, before: Position, after: Position) -> Beliefs:
        if is_telling(before):
            self.fill_summary(before, memory, self.scratch)
        return _remember(self.game, self.reading, self.space, self.scratch, memory, before, after)

    def fill_summary(self, state: Position, memory: Beliefs, scratch: Scratch) -> None:
        """Every feature but the mover's secret."""
        _summarise(self.space, state, memory, scratch)

    def list_moves(
        self, state: Position, memory: Beliefs, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        if tally.occupied(state.standing.discs) < self.fewest:
            return subgame_actions(self.subgames, private, state, holding, mix.moves, mix.chances)
        legal = skull.legal_actions(state, holding)
        is_free = legal & legal - 1 != 0  # a forced move needs no row
        if is_free:
            self.fill_summary(state, memory, mix.scratch)
        return _list_moves(self.playing, state, holding, is_free, mix)

    def for_thread(self) -> "SkullTreePolicy":
        is_compiled = not isinstance(self.scratch.features, list)
        return self._replace(space=new_workspace(is_compiled), scratch=new_scratch(is_compiled))

    def for_python(self) -> "SkullTreePolicy":
        parts: Any = self.subgames, self.reading, self.playing
        subgames, reading, playing = (part._make(array.data for array in part) for part in parts)
        space, scratch = new_workspace(False), new_scratch()
        return _Recalling(self.game, subgames, reading, playing, self.fewest, space, scratch)


class _Recalling(SkullTreePolicy):
    """For Python, where a summary is most of the work. A move is made and then read by the same."""

    def fill_summary(self, state: Position, memory: Beliefs, scratch: Scratch) -> None:
        scratch.features[:], scratch.abstract_actions[:] = _summary(state, memory)


@functools.lru_cache(1024)
def _summary(state: Position, memory: Beliefs) -> Scratch:
    scratch = new_scratch()
    summarise_ranges(state, memory.has_bid, ranges_in(memory), scratch)
    return scratch


def tree_policy(rules: SkullRules, subgames: Subgames, trees: TreeBlueprint) -> Any:
    game, buffers = rules.public_game(), (new_workspace(), new_scratch(True))
    return SkullTreePolicy(game, subgames, trees.reading, trees.playing, trees.fewest, *buffers)


@shared
def _summarise(space: Workspace, state: Position, memory: Beliefs, scratch: Scratch) -> None:
    unpack(memory, space.ranges)
    summarise_ranges(state, memory.has_bid, space.ranges, scratch)


@shared
def _list_moves(
    tree: Tree, state: Position, secret: int, is_free: bool, mix: Mix
) -> tuple[int, bool]:
    count = 0
    if is_free:
        offered = add_secret(state, secret, mix.scratch)
        row = row_in(tree, mix.scratch.features)
        for slot in range(WIDTH):
            if offered >> slot & 1 and tree.weight[row + slot]:
                mix.moves[count] = mix.scratch.abstract_actions[slot]
                mix.chances[count] = float(tree.weight[row + slot])
                count += 1
    if count:
        return normalised(mix.chances, count), False
    mix.moves[0], mix.chances[0] = fallback_action(state, secret), 1.0
    return 1, is_free


@shared
def _remember(
    game: PublicSkull,
    tree: Tree,
    space: Workspace,
    scratch: Scratch,
    memory: Beliefs,
    before: Position,
    after: Position,
) -> Beliefs:
    if is_telling(before):
        actions = game.actions_behind(before, telling_outcome(before, after))
        for secret in range(skull.SECRETS):
            if weight_of(memory, before.seat, secret) > 0:
                offered = add_secret(before, secret, scratch)
                row, whole = row_in(tree, scratch.features), 0
                for slot in range(WIDTH):
                    if offered >> slot & 1:
                        whole += int(tree.weight[row + slot]) + _TREMBLE
                for action in actions:
                    # A bid that is no abstract action is as likely for one secret as another.
                    likelihood = 1.0 if action > skull.BID else 0.0
                    for slot in range(WIDTH):
                        if offered >> slot & 1 and scratch.abstract_actions[slot] == action:
                            likelihood = (int(tree.weight[row + slot]) + _TREMBLE) / whole
                    space.likelihood[secret, action] = likelihood
    return beliefs_after(game, memory, before, after, space)
