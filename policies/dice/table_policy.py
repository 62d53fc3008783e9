"""How a dice table plays: from its blueprint, and once two players are left, from its tries."""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.dice_features import NO_TRAIL, Trail, summarise, trail_after
from bluffkit.abstractions.dice_inputs import NO_SUMMARIES, Summaries, with_summary
from bluffkit.abstractions.layers import Scratch
from bluffkit.abstractions.rounds import OPENER, RESPONDER, Seat
from bluffkit.policies.blueprint_rows import Blueprints, as_views, row_moves
from bluffkit.policies.dice.network import NO_NETWORKS, Networks, with_nodes
from bluffkit.policies.dice.network_play import network_moves, summary_after
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.dice.trie import (
    OFF_TREE,
    BidTrie,
    child_of,
    default_move,
    join_tries,
    list_moves,
)
from bluffkit.policies.policy import Mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.runtime.portable import implements

_BASE = max(dice.MAX_DICE, dice.MAX_LIVES) + 1
_KEPT = 1 << 12  # public states of a network, in a search


class TrieNodes(NamedTuple):
    """In the two roles' tries."""

    mover: int
    other: int


@implements(DicePolicy)
class TriePolicy(NamedTuple):
    trie: BidTrie  # all of a table's tries, one after another
    roots: NDArray[
        np.int64
    ]  # [round, role]. A round's digits are as in its name, with 0 for no lives

    def first_memory(self, opening: Position) -> TrieNodes:
        if tally.occupied(opening.dice) != 2:
            return TrieNodes(OFF_TREE, OFF_TREE)
        own, lives = tally.count(opening.dice, opening.seat), opening.ledger.lives
        round_ = (own * _BASE + opening.ladder.dice - own) * _BASE * _BASE
        if lives:
            own = tally.count(lives, opening.seat)
            round_ += own * _BASE + tally.total(lives) - own
        return TrieNodes(self.roots[round_, OPENER], self.roots[round_, RESPONDER])

    def remember(self, memory: TrieNodes, before: Position, after: Position) -> TrieNodes:
        return TrieNodes(
            child_of(self.trie, memory.other, after.bid),
            child_of(self.trie, memory.mover, after.bid),
        )

    def list_moves(
        self, state: Position, memory: TrieNodes, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        node, ladder = memory.mover, state.ladder
        count = list_moves(self.trie, node, ladder, state.bid, holding, mix.moves, mix.chances)
        return count, node == OFF_TREE

    def has_tree(self) -> bool:
        return True

    def is_on_tree(self, memory: TrieNodes) -> bool:
        return memory.mover != OFF_TREE

    def is_passed(self, memory: TrieNodes, bid: int) -> bool:
        return memory.mover != OFF_TREE and bool(self.trie.node_bid[memory.mover] != bid)

    def for_python(self) -> "TriePolicy":
        return TriePolicy(
            BidTrie._make(array.data for array in self.trie), cast(Any, self.roots.data)
        )


def trie_policy(tries: Mapping[Seat, BidTrie]) -> Any:
    """A `TriePolicy`."""
    joined, starts = join_tries(list(tries.values()))
    roots = np.full((*[_BASE] * 4, 2), OFF_TREE)
    for (round_, role), start in zip(tries, starts, strict=True):
        roots[round_][..., role] = start
    return TriePolicy(joined, roots.reshape(-1, 2))


class TableMemory(NamedTuple):
    nodes: TrieNodes
    trail: Trail
    summaries: Summaries


@implements(DicePolicy)
class DiceTablePolicy(NamedTuple):
    heads_up: TriePolicy
    blueprints: Blueprints
    networks: Networks = NO_NETWORKS  # a table has one of the two
    blueprint: int = 0

    def plays_network(self, state: Position) -> bool:
        return bool(tally.occupied(state.dice) >= self.networks.fewest[self.blueprint])

    def plays_blueprint(self, state: Position) -> bool:
        has_rows = tally.occupied(state.dice) >= self.blueprints.fewest[self.blueprint]
        return bool(has_rows) or self.plays_network(state)

    def first_memory(self, opening: Position) -> TableMemory:
        if self.plays_blueprint(opening):
            return TableMemory(TrieNodes(OFF_TREE, OFF_TREE), NO_TRAIL, NO_SUMMARIES)
        return TableMemory(self.heads_up.first_memory(opening), NO_TRAIL, NO_SUMMARIES)

    def remember(self, memory: TableMemory, before: Position, after: Position) -> TableMemory:
        nodes, trail, summaries = memory
        if self.plays_network(before):
            summary = summary_after(self.networks, self.blueprint, before, summaries, after.bid)
            summaries = with_summary(summaries, summary)
        elif self.plays_blueprint(before):
            trail = trail_after(trail, before.ladder, before.bid, after.bid)
        else:
            nodes = self.heads_up.remember(nodes, before, after)
        return TableMemory(nodes, trail, summaries)

    def list_moves(
        self, state: Position, memory: TableMemory, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        if self.plays_network(state):
            count = network_moves(
                self.networks, self.blueprint, state, memory.summaries, holding, mix
            )
            return count, False
        if not self.plays_blueprint(state):
            return self.heads_up.list_moves(state, memory.nodes, private, holding, mix)
        offered = self.summarise_at(state, memory, holding, mix.scratch)
        count = row_moves(self.blueprints, self.blueprint, offered, mix)
        if count:
            return count, False
        mix.moves[0], mix.chances[0] = default_move(state.ladder, holding, state.bid), 1.0
        return 1, dice.can_raise(state.ladder, state.bid)  # a forced move needs no row

    def summarise_at(
        self, state: Position, memory: TableMemory, holding: int, scratch: Scratch
    ) -> int:
        return summarise(
            state, memory.trail, holding, self.blueprints.views, self.blueprint, scratch
        )

    def stake(self, state: Position) -> float:
        return 1 / tally.total(dice.stock_of(state))

    def is_on_tree(self, memory: TableMemory) -> bool:
        return memory.nodes.mover != OFF_TREE

    def memory_key(self, memory: TableMemory, seat: int) -> tuple[int, int, int]:
        # Only heads-up searches ask. A table has a trail or summaries, and never both.
        (rises, by_face, bids), summaries = memory.trail, memory.summaries
        return rises + (memory.nodes.mover + 1 << 32), by_face + summaries[0], bids + summaries[1]

    def for_two_players(self) -> Any:
        fewest = min(self.blueprints.fewest[self.blueprint], self.networks.fewest[self.blueprint])
        return self.heads_up if fewest > 2 else self

    def for_thread(self) -> "DiceTablePolicy":
        return self._replace(networks=with_nodes(self.networks, _KEPT))

    def for_python(self) -> "DiceTablePolicy":
        return self._replace(
            heads_up=self.heads_up.for_python(),
            blueprints=as_views(self.blueprints),
        )
