"""A Liar's Dice table: a trie for each role in each heads-up round, and a book for the others."""

import functools
import itertools
from collections.abc import Iterable, Sequence, Sized
from typing import TYPE_CHECKING, Self

import numpy as np

from bluffkit.abstractions import dice_summary
from bluffkit.abstractions.bid_trie import OFF_TREE, BidTrie, child_of, empty_trie, list_moves
from bluffkit.abstractions.hands import MAX_HANDS
from bluffkit.abstractions.layers import new_scratch
from bluffkit.abstractions.rounds import Seat, seats_of, start_of
from bluffkit.abstractions.rows import FULL_WEIGHT
from bluffkit.lookup.book import Book
from bluffkit.lookup.table import Advice, Table
from bluffkit.rules import dice, tally
from bluffkit.rules.dice_match import DiceMatch, checked_raise
from bluffkit.rules.parameters import DiceRules, Rules, parse_rules
from bluffkit.rules.referee import match_at
from bluffkit.runtime.archive import Arrays, is_index, require, under, vector, within
from bluffkit.runtime.errors import InputError, check_whole

if TYPE_CHECKING:
    import pyspiel

_REMEMBERED = 4096  # openings


class DiceTable(Table):
    def __init__(
        self, rules: DiceRules, tries: dict[Seat, BidTrie], book: Book | None = None
    ) -> None:
        super().__init__(str(rules), "bid_tree")
        self._rules, self._first_match = rules, DiceMatch.begin(rules)
        self._tries, self._book = tries, book
        self._opening = functools.lru_cache(_REMEMBERED)(self._checked_opening)

    @property
    def kind(self) -> str:
        return "bid_trie" if self._book is None else "layers"

    def lookup(
        self,
        hand: Sequence[int],
        opposing_dice: int | Sequence[int],
        bids: Sequence[tuple[int, int]] = (),
    ) -> Advice:
        """The moves for this hand of faces, after this round's (quantity, face) bids.

        `opposing_dice` counts those of each player who is still in, from the next to move on.
        A move is a (quantity, face) pair or "challenge".
        """
        for face in hand:
            check_whole("a die", face, 1, self._rules.sides)
        others = opposing_dice if isinstance(opposing_dice, Iterable) else [opposing_dice]
        counts = len(hand), *others
        position = opening = self._opening(counts, -len(bids) % len(counts))
        made, ladder = [], opening.ladder
        for bid in bids:
            if isinstance(bid, str) or not isinstance(bid, Sized) or len(bid) != 2:
                raise InputError(f"a bid is a pair such as (3, 4), not {bid!r:.40}")
            made.append(checked_raise(position, *bid))
            position = dice.after_bid(position, made[-1])
        moves, fallback = self._answer(opening, made, position, dice.hand_of(map(int, hand)))
        spelled = {
            "challenge"
            if move == dice.challenge(ladder)
            else (dice.quantity_of(ladder, move), dice.face_of(ladder, move)): chance
            for move, chance in moves.items()
        }
        return Advice(spelled, fallback)

    def _checked_opening(self, counts: tuple[int, ...], opener: int) -> dice.Position:
        for count in counts:
            check_whole("a player's number of dice", count, 1, dice.MAX_DICE)
        start, in_order = self._rules.starting_dice, list(counts[opener:] + counts[:opener])
        pairs = zip(sorted(counts)[::-1], sorted(start)[::-1], strict=False)
        can_arise = 2 <= len(counts) <= len(start) and all(now <= first for now, first in pairs)
        if not can_arise or (self._rules.single_round and in_order != start):
            raise InputError(
                f"the table has no round of {'v'.join(map(str, in_order))} dice, from the opener on"
            )
        return dice.opening(self._first_match.first_ladder, tally.pack(map(int, counts)), opener)

    def _answer(
        self, opening: dice.Position, bids: list[int], position: dice.Position, hand: int
    ) -> Advice:
        moves, chances = [0] * dice.MAX_MOVES, [0.0] * dice.MAX_MOVES
        if self._book is not None and tally.occupied(opening.dice) >= self._book.fewest:
            trail = dice_summary.NO_TRAIL
            for standing, bid in itertools.pairwise([dice.NO_BID, *bids]):
                trail = dice_summary.trail_after(trail, opening.ladder, standing, bid)
            count, fallback = dice_summary.book_moves(
                self._book.quick_shelf, 0, position, trail, hand, new_scratch(), moves, chances
            )
        else:
            openers = tally.count(opening.dice, opening.seat)
            trie = self._quick_tries[(openers, opening.ladder.dice - openers), len(bids) % 2]
            node, is_own_line = 0, True
            for turn, (standing, bid) in enumerate(itertools.pairwise([dice.NO_BID, *bids])):
                if (len(bids) - turn) % 2 == 0:
                    count = list_moves(trie, node, position.ladder, standing, hand, moves, chances)
                    is_own_line &= bid in moves[:count]
                node = child_of(trie, node, bid)
            node = node if is_own_line else OFF_TREE  # it has no row for what it would never do
            count = list_moves(trie, node, position.ladder, position.bid, hand, moves, chances)
            fallback = node == OFF_TREE
        return Advice(dict(zip(moves[:count], chances, strict=False)), fallback)

    @functools.cached_property
    def _quick_tries(self) -> dict[Seat, BidTrie]:
        """Python reads a memory view far faster than an array."""
        return {seat: BidTrie._make(a.data for a in trie) for seat, trie in self._tries.items()}

    def _action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        match = match_at(state, self._first_match)
        bids = [match.move_of_action(action) for action in match.bids]
        moves, _ = self._answer(match.opening, bids, match.position, match.hands[player])
        return {match.action_of_move(move): chance for move, chance in moves.items()}

    def _with_book(self, rules: Rules, book: Book | None) -> "DiceTable":
        assert isinstance(rules, DiceRules)
        seats = seats_of(rules) if book is None or book.fewest > 2 else []
        return DiceTable(rules, {seat: self._tries[seat] for seat in seats}, book)

    def _to_arrays(self) -> Arrays:
        arrays = under("book", self._book.to_arrays() if self._book else {})
        for seat, trie in self._tries.items():
            arrays |= under(_name(seat), trie._asdict())
        return arrays

    @classmethod
    def _from_arrays(cls, game: str, arrays: Arrays) -> Self:
        rules, own = parse_rules(game), within("book", arrays)
        if not isinstance(rules, DiceRules) or (rules.players > 2 and not own):
            raise ValueError(game)
        book = Book.from_arrays(own, dice_summary.FACTS) if own else None
        if book is not None and book.abstraction.every_move:
            require(dice.challenge(rules.start.ladder) <= dice_summary.MOST_BIDS)
        seats = [] if book is not None and book.fewest == 2 else seats_of(rules)
        return cls(rules, {seat: _checked_trie(rules, seat, arrays) for seat in seats}, book)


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
