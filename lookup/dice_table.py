"""A heads-up Liar's Dice table: one trie for each role in each round."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

import numpy as np

from bluffkit.abstractions.bid_trie import OFF_TREE, BidTrie, child_of, empty_trie, list_moves
from bluffkit.abstractions.hands import MAX_HANDS
from bluffkit.abstractions.rounds import Seat, seats_of, start_of
from bluffkit.abstractions.rows import FULL_WEIGHT
from bluffkit.lookup.table import Advice, Table
from bluffkit.rules import dice, tally
from bluffkit.rules.dice_match import DiceMatch, checked_raise
from bluffkit.rules.parameters import DiceRules, parse_rules
from bluffkit.rules.referee import match_at
from bluffkit.runtime.archive import Arrays, is_index, require, under, vector, within
from bluffkit.runtime.errors import InputError, check_whole

if TYPE_CHECKING:
    import pyspiel


class DiceTable(Table):
    kind = "bid_trie"
    abstraction = "bid_tree"

    def __init__(self, rules: DiceRules, tries: dict[Seat, BidTrie]) -> None:
        super().__init__(str(rules))
        self._rules = rules
        self._first_match = DiceMatch.begin(rules)
        self._tries = tries

    def lookup(
        self, hand: Sequence[int], opposing_dice: int, bids: Sequence[tuple[int, int]] = ()
    ) -> Advice:
        """The moves for this hand of faces, after this round's (quantity, face) bids.

        A move is a (quantity, face) pair or "challenge".
        """
        for face in hand:
            check_whole("a die", face, 1, self._rules.sides)
        role = len(bids) % 2
        round_ = (opposing_dice, len(hand)) if role else (len(hand), opposing_dice)
        if (round_, role) not in self._tries:
            raise InputError(
                f"the table has no round in which {round_[0]} dice open against {round_[1]}"
            )
        position, made = start_of(self._rules, round_), []
        for quantity, face in bids:
            made.append(checked_raise(position, quantity, face))
            position = dice.after_bid(position, made[-1])
        ladder = position.ladder
        moves, fallback = self._answer((round_, role), ladder, dice.hand_of(map(int, hand)), made)
        spelled = {
            "challenge"
            if move == dice.challenge(ladder)
            else (dice.quantity_of(ladder, move), dice.face_of(ladder, move)): chance
            for move, chance in moves.items()
        }
        return Advice(spelled, fallback)

    def _answer(self, seat: Seat, ladder: dice.Ladder, hand: int, bids: list[int]) -> Advice:
        trie, node = self._tries[seat], 0
        for bid in bids:
            node = child_of(trie, node, bid)
        moves, chances = [0] * dice.MAX_MOVES, [0.0] * dice.MAX_MOVES
        standing = bids[-1] if bids else dice.NO_BID
        count = list_moves(trie, node, ladder, standing, hand, moves, chances)
        return Advice(dict(zip(moves[:count], chances, strict=False)), node == OFF_TREE)

    def _action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        match = match_at(state, self._first_match)
        opener, counts = match.opening.seat, match.position.dice
        round_ = tally.count(counts, opener), tally.count(counts, 1 - opener)
        bids = [match.move_of_action(action) for action in match.bids]
        seat = round_, len(bids) % 2
        moves, _ = self._answer(seat, match.position.ladder, match.hands[player], bids)
        return {match.action_of_move(move): chance for move, chance in moves.items()}

    def _to_arrays(self) -> Arrays:
        arrays: Arrays = {}
        for seat, trie in self._tries.items():
            arrays |= under(_name(seat), trie._asdict())
        return arrays

    @classmethod
    def _from_arrays(cls, game: str, arrays: Arrays) -> Self:
        rules = parse_rules(game)
        if not isinstance(rules, DiceRules):
            raise ValueError(game)
        return cls(rules, {seat: _checked_trie(rules, seat, arrays) for seat in seats_of(rules)})


def _name(seat: Seat) -> str:
    (opener, other), role = seat
    return f"{opener}v{other}/{('opener', 'responder')[role]}"


def _checked_trie(rules: DiceRules, seat: Seat, arrays: Arrays) -> BidTrie:
    own = within(_name(seat), arrays)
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
    standing = np.concatenate([[dice.NO_BID], trie.node_bid[1:]])
    parent = np.repeat(np.arange(nodes), np.diff(trie.first_child))
    node = np.repeat(np.arange(nodes), np.diff(trie.first_entry))
    row = node * MAX_HANDS + trie.entry_hand
    challenge = dice.challenge(start_of(rules, seat[0]).ladder)
    require(
        (standing[1:] > standing[parent]) & (standing[1:] < challenge),
        (trie.entry_bid > standing[node]) & (trie.entry_bid < challenge),
        trie.entry_hand < MAX_HANDS,
        np.diff(row * challenge + trie.entry_bid) > 0,
        np.bincount(np.cumsum(np.diff(row, prepend=-1) > 0), trie.entry_weight) <= FULL_WEIGHT,
    )
    return trie
