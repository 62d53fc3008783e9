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
from bluffkit.policies.dice.trie import BidTrie
from bluffkit.policies.export.records import (
    Batch,
    Filter,
    Record,
    shares,
    short_chance,
    short_reach,
    unreadable,
)
from bluffkit.policies.export.trie_rows import TrieRows, rows_of
from bluffkit.policies.rows import FULL_WEIGHT, starts_of
from bluffkit.rules import dice
from bluffkit.rules.dice.hands import all_hands, hand_index
from bluffkit.rules.dice.match import DiceMatch
from bluffkit.rules.dice.words import spell_hand, spell_move
from bluffkit.rules.parameters import DiceRules

OPENING = "opening"
_BATCH = 4_000  # rows
_Rows = dict[tuple[int, ...], dict[int, dict[int, int]]]  # weights by bids, hand and raise


def write_heads_up(table: DiceTable, wanted: Filter) -> Iterator[Batch]:
    for round_, role in table.tries:
        if wanted.allows(name := round_name(round_)):
            start = start_of(table.rules, round_)
            hands = list(map(spell_hand, all_hands(start.ladder, round_[role]).tallies.tolist()))
            moves = [
                spell_move(start.ladder, move) for move in range(dice.move_count(start.ladder))
            ]
            found = rows_of(table, round_, role, wanted)
            positions = [" ".join([moves[bid] for bid in bids]) or OPENING for bids in found.lines]
            words = _Words(name, *(np.array(each, object) for each in (positions, hands, moves)))
            for first in range(0, len(found.reach), _BATCH):
                own = words, found, slice(first, min(first + _BATCH, len(found.reach)))
                yield Batch(
                    own[2].stop - first,
                    functools.partial(_records, *own),
                    functools.partial(_csv_lines, *own),
                )


class _Words(NamedTuple):
    round: str
    positions: NDArray[np.object_]
    hands: NDArray[np.object_]
    moves: NDArray[np.object_]


def _records(words: _Words, found: TrieRows, rows: slice) -> Iterator[Record]:
    ends = found.first_move[rows.start : rows.stop + 1]
    own = slice(ends[0], ends[-1])
    moves = zip(
        words.moves[found.move[own]], (found.weight[own] / FULL_WEIGHT).tolist(), strict=True
    )
    cells = (
        words.positions[found.line[rows]],
        words.hands[found.hand[rows]],
        found.reach[rows].tolist(),
    )
    for position, hand, reach, count in zip(*cells, np.diff(ends).tolist(), strict=True):
        yield Record(words.round, position, hand, reach, dict(itertools.islice(moves, count)))


def _csv_lines(words: _Words, found: TrieRows, rows: slice) -> str:
    """No cell needs quotes, and each distinct number is spelled once."""
    ends = found.first_move[rows.start : rows.stop + 1]
    own, row = slice(ends[0], ends[-1]), np.arange(rows.start, rows.stop).repeat(np.diff(ends))
    exponent = np.floor(np.log10(found.reach[row].clip(1e-300))) - 2
    reach = np.rint(found.reach[row] / 10**exponent) * 10**exponent
    cells = np.empty((len(row), 5), object)
    lines, places = np.unique(found.line[row], return_inverse=True)
    cells[:, 0] = (f"{words.round}," + words.positions[lines] + ",")[places]
    cells[:, 1] = (words.hands + ",")[found.hand[row]]
    cells[:, 2] = (words.moves + ",")[found.move[own]]
    for column, numbers, spell in ((3, found.weight[own], _chance_cell), (4, reach, _reach_cell)):
        distinct, places = np.unique(numbers, return_inverse=True)
        cells[:, column] = np.array(list(map(spell, distinct.tolist())), object)[places]
    return "".join(cells.ravel().tolist())


@functools.cache
def _chance_cell(weight: int) -> str:
    return f"{short_chance(weight / FULL_WEIGHT)},"


@functools.lru_cache(2**16)
def _reach_cell(reach: float) -> str:
    return f"{short_reach(reach)}\r\n"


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
