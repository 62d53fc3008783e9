"""The heads-up rounds of a dice table, as records."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import (
    Round,
    Seat,
    round_name,
    seat_at,
    seats_of,
    standing_of,
    start_of,
)
from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.dice.trie import OFF_TREE, BidTrie, child_of, default_move
from bluffkit.policies.export.records import Batch, Filter, Record, shares, unreadable
from bluffkit.policies.rows import FULL_WEIGHT, starts_of
from bluffkit.rules import dice
from bluffkit.rules.dice import Ladder
from bluffkit.rules.dice.hands import all_hands, hand_index
from bluffkit.rules.dice.match import DiceMatch
from bluffkit.rules.dice.words import spell_hand, spell_move
from bluffkit.rules.parameters import DiceRules

OPENING = "opening"
_Vector = NDArray[np.float64]
_Rows = dict[tuple[int, ...], dict[int, dict[int, int]]]  # weights by bids, hand and raise


def write_heads_up(table: DiceTable, wanted: Filter) -> Iterator[Batch]:
    rules, tries = table.rules, table.tries
    for round_, role in tries:
        if wanted.allows(round_name(round_)):
            pair = tries[round_, 0], tries[round_, 1]
            yield from _Walk(start_of(rules, round_), round_, pair, role, wanted).batches()


class _Walk:
    """One role's trie, with the chance that each player's hands get to each node."""

    def __init__(
        self,
        start: dice.Position,
        round_: Round,
        tries: tuple[BidTrie, BidTrie],
        role: int,
        wanted: Filter,
    ) -> None:
        self._start, self._round, self._tries, self._role = start, round_, tries, role
        self._ladder = ladder = start.ladder
        self._least, self._is_terse = wanted.least_reach, wanted.is_terse
        self._hands = [all_hands(ladder, count) for count in round_[:2]]
        self._hand_names = [spell_hand(int(hand)) for hand in self._hands[role].tallies]
        self._move_names = [spell_move(ladder, move) for move in range(dice.move_count(ladder))]
        self._defaults = functools.cache(self._find_defaults)

    def batches(self) -> Iterator[Batch]:
        waiting: list[tuple[tuple[int, ...], list[int], list[_Vector]]]
        waiting = [((), [0, 0], [hands.chances for hands in self._hands])]
        trie = self._tries[self._role]
        while waiting:
            bids, nodes, reaches = waiting.pop()
            mover, node = len(bids) % 2, nodes[self._role]
            reach = reaches[self._role] * reaches[1 - self._role].sum()
            shown = np.flatnonzero((reaches[self._role] > 0) & (reach >= self._least))
            children = range(trie.first_child[node], trie.first_child[node + 1])
            if len(shown) == 0 or (mover != self._role and not children):
                continue
            weights = self._weights(mover, nodes[mover], bids)
            if mover == self._role and self._is_terse:
                entries = slice(trie.first_entry[node], trie.first_entry[node + 1])
                shown = np.intersect1d(shown, trie.entry_hand[entries])
            if mover == self._role and len(shown):
                spell = functools.partial(self._records, bids, shown, reach, weights)
                yield Batch(len(shown), spell)
            answered = trie.node_bid[children.start : children.stop].tolist()
            if not bids:  # an export has no pass, so each opening gets its rows
                passes = range(trie.node_bid[node])
                legal = (bid for bid in passes if dice.is_legal(self._ladder, dice.NO_BID, bid))
                answered = sorted({*answered, *legal})
            for bid in answered[::-1]:
                passed = list(reaches)
                passed[mover] = reaches[mover] * (weights[:, bid] / FULL_WEIGHT)
                below = [child_of(own, at, bid) for own, at in zip(self._tries, nodes, strict=True)]
                waiting.append(((*bids, bid), below, passed))

    def _find_defaults(self, player: int, ladder: Ladder, bid: int) -> list[int]:
        hands = self._hands[player].tallies.tolist()
        return [default_move(ladder, hand, bid) for hand in hands]

    def _weights(self, player: int, node: int, bids: tuple[int, ...]) -> NDArray[np.int32]:
        """[hand, move]"""
        trie, hands = self._tries[player], len(self._hands[player].tallies)
        weights = np.zeros((hands, len(self._move_names)), np.int32)
        if node != OFF_TREE:
            entries = slice(trie.first_entry[node], trie.first_entry[node + 1])
            weights[trie.entry_hand[entries], trie.entry_bid[entries]] = trie.entry_weight[entries]
        position = functools.reduce(dice.after_bid, bids, self._start)
        defaults = self._defaults(player, position.ladder, position.bid)
        weights[np.arange(hands), defaults] += FULL_WEIGHT - weights.sum(axis=1)
        return weights

    def _records(
        self,
        bids: tuple[int, ...],
        shown: NDArray[np.intp],
        reach: _Vector,
        weights: NDArray[np.int32],
    ) -> Iterable[Record]:
        name = round_name(self._round)
        position = " ".join(self._move_names[bid] for bid in bids) or OPENING
        records = [
            Record(name, position, self._hand_names[hand], chance, {})
            for hand, chance in zip(shown.tolist(), reach[shown].tolist(), strict=True)
        ]
        rows, moves = np.nonzero(weights[shown])
        chances = weights[shown[rows], moves] / FULL_WEIGHT
        for row, move, chance in zip(rows.tolist(), moves.tolist(), chances.tolist(), strict=True):
            records[row].moves[self._move_names[move]] = chance
        return records


class DiceRow(NamedTuple):
    round: Round
    bids: tuple[int, ...]
    hand: int  # its index
    moves: list[tuple[int, float]]  # in order, with their chances


def dice_rows(rules: DiceRules, records: Iterable[Record]) -> Iterator[DiceRow]:
    rounds = {round_name(round_): round_ for round_, _ in seats_of(rules)}

    @functools.cache
    def vocabulary(round_: Round) -> tuple[dict[str, int], list[dict[str, int]]]:
        ladder = start_of(rules, round_).ladder
        moves = {spell_move(ladder, move): move for move in range(dice.move_count(ladder))}
        hands = [all_hands(ladder, count).tallies.tolist() for count in round_[:2]]
        return moves, [{spell_hand(hand): hand_index(hand) for hand in own} for own in hands]

    def named(record: Record, what: str, name: str, known: Mapping[str, Any]) -> Any:
        if name not in known:
            raise unreadable(
                record, f"its {what} cannot be {name!r:.40}, but could be {min(known)}"
            )
        return known[name]

    for record in records:
        round_ = named(record, "round", record.round, rounds)
        (moves, hands), spelled = vocabulary(round_), record.position.removeprefix(OPENING).split()
        bids = tuple(named(record, "bid", bid, moves) for bid in spelled)
        row = sorted((named(record, "move", move, moves), p) for move, p in shares(record))
        hand = named(record, "hand", record.hand, hands[len(bids) % 2])
        ladder, line = start_of(rules, round_).ladder, (dice.NO_BID, *bids)
        steps = (*itertools.pairwise(line), *((line[-1], move) for move, _ in row))
        if max(line) >= dice.bid_count(ladder) or not all(dice.is_legal(ladder, *s) for s in steps):
            raise unreadable(record, "each move must raise the bid before it, or challenge it")
        yield DiceRow(round_, bids, hand, row)


def read_heads_up(rules: DiceRules, records: Iterable[Record]) -> dict[Seat, BidTrie]:
    rows: dict[Seat, _Rows] = {seat: defaultdict(dict) for seat in seats_of(rules)}
    challenges = {round_: dice.challenge(start_of(rules, round_).ladder) for round_, _ in rows}
    for round_, bids, hand, row in dice_rows(rules, records):
        raises = [(move, chance) for move, chance in row if move != challenges[round_]]
        rows[round_, len(bids) % 2][bids][hand] = _rounded(raises)
    return {seat: _trie(own) for seat, own in rows.items()}


def _rounded(raises: list[tuple[int, float]]) -> dict[int, int]:
    """Round the running total, rather than each weight, so that none can overflow."""
    weights, passed, given = {}, 0.0, 0
    for move, chance in raises:
        passed += chance
        weights[move] = round(passed * FULL_WEIGHT) - given
        given += weights[move]
    return weights


def _trie(rows: _Rows) -> BidTrie:
    paths = {bids[:length] for bids in rows for length in range(len(bids) + 1)} | {()}
    order = sorted(paths, key=lambda bids: (len(bids), bids))
    number = {bids: node for node, bids in enumerate(order)}
    entries = [
        (node, hand, move, weight)
        for node, bids in enumerate(order)
        for hand, weights in sorted(rows.get(bids, {}).items())
        for move, weight in weights.items()
        if weight
    ]
    owner, hand, move, weight = np.array(entries, np.int32).reshape(-1, 4).T
    parents = np.array([number[bids[:-1]] for bids in order[1:]], np.int32)
    return BidTrie(
        np.array([0, *(bids[-1] for bids in order[1:])], np.uint8),
        1 + starts_of(parents, len(order)),
        starts_of(owner, len(order)),
        hand.astype(np.uint8),
        move.astype(np.uint8),
        weight.astype(np.uint16),
    )


def locked_rows(rules: DiceRules, records: list[Record]) -> tuple[Any, Callable[[DiceMatch], Any]]:
    """Each row's place and then its moves; and a function from a match to its place."""
    return dice_rows(rules, records), _place_of


def _place_of(match: DiceMatch) -> tuple[object, ...]:
    round_, _ = seat_at(match.rules, (standing_of(match.opening), 0))
    bids = tuple(map(match.move_of_action, match.bids))
    return round_, bids, hand_index(match.hands[match.position.seat])
