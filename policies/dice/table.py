"""A Liar's Dice table: a trie for each role in each heads-up round, and perhaps a blueprint."""

import functools
from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np

from bluffkit.abstractions import dice_features
from bluffkit.abstractions.layers import EVERY
from bluffkit.abstractions.rounds import RESPONDER, Seat, seat_name, seats_of, start_of
from bluffkit.policies.blueprint import Blueprint
from bluffkit.policies.dice.network import NO_NETWORKS, NetworkBlueprint, with_nodes
from bluffkit.policies.dice.packing import PACKED, can_pack, pack, unpack
from bluffkit.policies.dice.policy import recall
from bluffkit.policies.dice.table_policy import DiceTablePolicy, TrieNodes, trie_policy
from bluffkit.policies.dice.trie import NO_PASS, OFF_TREE, BidTrie, child_of, empty_trie
from bluffkit.policies.game_table import GameTable, Situation
from bluffkit.policies.policy import NOTHING_PRIVATE, ask, new_mix
from bluffkit.policies.rows import FULL_WEIGHT
from bluffkit.policies.table import Advice
from bluffkit.rules import dice, tally
from bluffkit.rules.dice.hands import MAX_HANDS, all_hands
from bluffkit.rules.dice.match import DiceMatch, checked_raise
from bluffkit.rules.dice.openings import checked_opening
from bluffkit.rules.dice.words import spell_move
from bluffkit.rules.parameters import DiceRules
from bluffkit.rules.referee import match_at
from bluffkit.runtime.archive import Arrays, is_index, require, under, vector, within
from bluffkit.runtime.errors import InputError, check_whole

if TYPE_CHECKING:
    import pyspiel

DiceBlueprint = Blueprint | NetworkBlueprint


class DiceTable(GameTable):
    HEADS_UP_KIND = "bid_trie"
    rules: DiceRules

    def __init__(
        self, rules: DiceRules, tries: dict[Seat, BidTrie], blueprint: DiceBlueprint | None = None
    ) -> None:
        super().__init__(rules, "bid_tree", blueprint)
        if isinstance(blueprint, Blueprint) and blueprint.abstraction.action_set == EVERY:
            require(dice.bid_count(rules.start.ladder) <= dice_features.MOST_BIDS)
        self.first_match, self.tries = DiceMatch.begin(rules), tries
        self._shares_with: DiceTable | None = None  # its heads-up part

    @property
    def has_heads_up(self) -> bool:
        return bool(self.tries)

    def plays_heads_up(self, position: dice.Position) -> bool:
        is_duel = self.has_heads_up and tally.occupied(position.dice) == 2
        return is_duel and not cast(Any, self.policy).plays_blueprint(position)

    def lookup(
        self,
        hand: Sequence[int],
        opposing_dice: int | Sequence[int],
        bids: Sequence[tuple[int, int]] = (),
        palifico: bool = False,
        lives: Sequence[int] | None = None,
    ) -> Advice:
        """The moves for this hand of faces, after this round's (quantity, face) bids.

        `opposing_dice` counts those of each player who is still in, from the next to move on.
        `lives` has the asker's and then theirs, and by default nobody has lost one.
        A move is a (quantity, face) pair, "challenge", "calza" or "spot on".
        """
        opening, made, position = self.position(hand, opposing_dice, bids, palifico, lives)
        moves, fallback = self.answer(opening, made, position, dice.hand_of(map(int, hand)))
        ladder = opening.ladder
        spelled = {
            (dice.quantity_of(ladder, move), dice.face_of(ladder, move))
            if dice.is_bid(ladder, move)
            else spell_move(ladder, move): chance
            for move, chance in moves.items()
        }
        return Advice(spelled, fallback)

    @staticmethod
    def position_in(match: DiceMatch) -> dict[str, Any]:
        seat = match.turn
        seen = match.seen([seat], True, False)
        others = [count for count in seen["dice"][seat + 1 :] + seen["dice"][:seat] if count]
        position = {"hand": seen["hands"][seat], "opposing_dice": others, "bids": seen["bids"]}
        if lives := seen.get("lives"):
            position["lives"] = [count for count in lives[seat:] + lives[:seat] if count]
        return position | {"palifico": True} if seen.get("palifico") else position

    def position(
        self,
        hand: Sequence[int],
        opposing_dice: int | Sequence[int],
        bids: Sequence[tuple[int, int]],
        palifico: bool,
        lives: Sequence[int] | None = None,
    ) -> tuple[dice.Position, list[int], dice.Position]:
        """The round's opening, its bids, and where they lead. The asker sits at seat 0."""
        for face in hand:
            check_whole("a die", face, 1, self.rules.sides)
        others = opposing_dice if isinstance(opposing_dice, Iterable) else [opposing_dice]
        counts = len(hand), *others
        opener, left = -len(bids) % len(counts), None if lives is None else tuple(lives)
        position = opening = checked_opening(self.rules, counts, opener, bool(palifico), left)
        made = []
        for bid in bids:
            if isinstance(bid, str) or not isinstance(bid, Sized) or len(bid) != 2:
                raise InputError(f"a bid is a pair such as (3, 4), not {bid!r:.40}")
            made.append(checked_raise(position, *bid))
            position = dice.after_bid(position, made[-1])
        return opening, made, position

    def answer(
        self, opening: dice.Position, bids: list[int], position: dice.Position, hand: int
    ) -> Advice:
        policy, mix, at = cast(Any, self.quick_policy), new_mix(), opening
        memory, is_own_line = policy.first_memory(opening), True
        for bid in bids:
            if at.seat == position.seat and policy.is_on_tree(memory):
                count, _ = policy.list_moves(at, memory, NOTHING_PRIVATE, hand, mix)
                is_own_line &= bid in mix.moves[:count]
            before, at = at, dice.after_bid(at, bid)
            memory = policy.remember(memory, before, at)
        if not is_own_line:  # it has no row for what it would never do
            memory = memory._replace(nodes=TrieNodes(OFF_TREE, OFF_TREE))
        return Advice(*ask(policy, position, memory, NOTHING_PRIVATE, hand, mix))

    @functools.cached_property
    def heads_up_policy(self) -> Any:
        return (
            trie_policy(self.tries)
            if self._shares_with is None
            else self._shares_with.heads_up_policy
        )

    @property
    def policy(self) -> Any:
        networks = NO_NETWORKS
        if isinstance(self.blueprint, NetworkBlueprint):
            networks = with_nodes(self.blueprint.arrays, 1)
        return DiceTablePolicy(self.heads_up_policy, self._blueprints, networks)

    @functools.cached_property
    def quick_policy(self) -> DiceTablePolicy:
        return cast(DiceTablePolicy, self.policy.for_python())

    def action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        match = match_at(state, self.first_match)
        bids = [match.move_of_action(action) for action in match.bids]
        moves, _ = self.answer(match.opening, bids, match.position, match.hands[player])
        return {match.action_of_move(move): chance for move, chance in moves.items()}

    def situation(self, match: DiceMatch, chances: Mapping[int, float]) -> Situation:
        memory = recall(
            cast(Any, self.quick_policy), match.opening, map(match.move_of_action, match.bids)
        )
        moves = {match.move_of_action(action): chance for action, chance in chances.items()}
        return Situation(match.position, memory, match.hands[match.turn], moves)

    def with_blueprint(self, rules: DiceRules, blueprint: DiceBlueprint | None) -> "DiceTable":
        seats = seats_of(rules) if blueprint is None or blueprint.fewest > 2 else []
        table = DiceTable(rules, {seat: self.tries[seat] for seat in seats}, blueprint)
        table._shares_with = self if seats else None
        return table

    def to_arrays(self) -> Arrays:
        arrays = self._blueprint_arrays()
        for seat, trie in self.tries.items():
            arrays |= under(seat_name(seat), trie._asdict())
        return arrays

    def packed_arrays(self) -> Arrays | None:
        if not can_pack(self.tries):
            return None
        return self._blueprint_arrays() | under(PACKED, pack(self.rules, self.tries))

    @classmethod
    def learned_blueprint(cls, rules: DiceRules, arrays: Arrays) -> NetworkBlueprint:
        return NetworkBlueprint.from_arrays(arrays)

    @classmethod
    def blank(cls, rules: DiceRules) -> Self:
        return cls(rules, {})

    @classmethod
    def from_arrays(cls, rules: DiceRules, arrays: Arrays) -> Self:
        blueprint = cls.blueprint_in(rules, arrays)
        if packed := within(PACKED, arrays):
            arrays = unpack(rules, packed)
        seats = [] if blueprint is not None and blueprint.fewest == 2 else seats_of(rules)
        return cls(rules, {seat: _checked_trie(rules, seat, arrays) for seat in seats}, blueprint)


def _checked_trie(rules: DiceRules, seat: Seat, arrays: Arrays) -> BidTrie:
    own = within(seat_name(seat), arrays)
    trie = BidTrie(
        *(vector(own, name, like.dtype.type) for name, like in empty_trie()._asdict().items())
    )
    nodes, entries = len(trie.node_bid), len(trie.entry_hand)
    require(
        len(trie.first_child) == len(trie.first_entry) == nodes + 1,
        len(trie.entry_bid) == len(trie.entry_weight) == entries,
        is_index(trie.first_child - 1, nodes - 1),
        is_index(trie.first_entry, entries),
    )
    # A table has millions of entries, so what runs over them is kept to a byte or two each.
    standing = np.concatenate([[dice.NO_BID], trie.node_bid[1:]]).astype(np.int16)
    parent = np.repeat(np.arange(nodes), np.diff(trie.first_child))
    starts_row = np.zeros(entries + 1, np.bool_)
    starts_row[trie.first_entry] = True
    hand, bid, starts_node = trie.entry_hand, trie.entry_bid, starts_row[1:-1].copy()
    starts_row[1:-1] |= hand[1:] != hand[:-1]
    running = np.zeros(entries + 1, np.uint32)  # it may wrap round, since only differences count
    np.cumsum(trie.entry_weight, dtype=np.uint32, out=running[1:])
    ladder = start_of(rules, seat[0]).ladder
    bids, openings = dice.bid_count(ladder), trie.entry_bid[: trie.first_entry[1]]
    moves = dice.move_count(ladder)
    require(
        [dice.is_legal(ladder, dice.NO_BID, bid) for bid in set(openings.tolist())],
        (standing[1:] > standing[parent]) & (standing[1:] < bids),
        (bid > standing.repeat(np.diff(trie.first_entry))) & (bid < moves) & (bid != bids),
        hand < MAX_HANDS,
        starts_node | (hand[1:] >= hand[:-1]),
        starts_row[1:-1] | (bid[1:] > bid[:-1]),
        np.diff(running.compress(starts_row)) <= FULL_WEIGHT,
    )
    if trie.node_bid[0] != NO_PASS:
        require(seat[1] == RESPONDER, dice.is_legal(ladder, dice.NO_BID, int(trie.node_bid[0])))
        # A default move would tell apart the openings that it reads as one.
        node = child_of(trie, 0, int(trie.node_bid[0]))
        require(node != OFF_TREE)
        at_pass = slice(*trie.first_entry[node : node + 2])
        weights = np.bincount(trie.entry_hand[at_pass], trie.entry_weight[at_pass], MAX_HANDS)
        require(trie.entry_bid[at_pass] < bids)
        require(weights[: len(all_hands(ladder, seat[0][RESPONDER]).chances)] == FULL_WEIGHT)
    return trie
