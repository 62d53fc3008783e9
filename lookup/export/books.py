"""The rows of a book, as records."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bluffkit.abstractions import dice_summary, skull_summary
from bluffkit.abstractions.layers import MAX_SLOTS, Abstraction, Rows
from bluffkit.abstractions.rows import starts_of
from bluffkit.lookup.book import HEAVIEST, Book
from bluffkit.lookup.export.records import Batch, Filter, Record, batch_of, shares, unreadable
from bluffkit.rules.parameters import DiceRules, Rules
from bluffkit.runtime.errors import InputError

FULL_TABLE = "full table"


class _Words(NamedTuple):
    facts: Mapping[str, int]
    labels: Mapping[str, Sequence[str]]  # for the facts that are not plain counts
    slots: Sequence[str]


def _words(rules: Rules, abstraction: Abstraction) -> _Words:
    summary = dice_summary if isinstance(rules, DiceRules) else skull_summary
    ranks = [f"move {slot}" for slot in range(MAX_SLOTS)]
    return _Words(summary.FACTS, summary.LABELS, ranks if abstraction.every_move else summary.SLOTS)


def describe_book(rules: Rules, book: Book) -> dict[str, Any]:
    """What a reader needs beside the rows."""
    words = _words(rules, book.abstraction)
    return {
        "fewest_players": book.fewest,
        "every_move": book.abstraction.every_move,
        "layers": book.abstraction.layers,
        "labels": words.labels,
        "slots": words.slots,
    }


def book_batches(rules: Rules, book: Book, wanted: Filter) -> Iterator[Batch]:
    if not wanted.allows(FULL_TABLE):
        return
    book = book.keeping(book.reach / Book.REACH_UNIT >= np.float64(wanted.least_reach))
    words, (code, _, first_entry, slot, weight) = _words(rules, book.abstraction), book.rows
    positions, depths = [""], [0]
    for row, parent in enumerate(book.parents.tolist()[1:], 1):
        told = _spell_layer(words, book.abstraction.layers[depths[parent]], int(code[row]))
        positions.append(f"{positions[parent]}; {told}" if parent else told)
        depths.append(depths[parent] + 1)
        entries = slice(first_entry[row], first_entry[row + 1])
        slots, weights = slot[entries].tolist(), weight[entries].tolist()
        moves = {
            words.slots[each]: share / sum(weights)
            for each, share in zip(slots, weights, strict=True)
            if each < len(words.slots)
        }
        if moves:
            reach = float(book.reach[row]) / Book.REACH_UNIT
            yield batch_of([Record(FULL_TABLE, positions[row], "", reach, moves)])


def _spell_layer(words: _Words, layer: Sequence[str], code: int) -> str:
    told = []
    for fact in reversed(layer):
        code, value = divmod(code, words.facts[fact])
        told.append(f"{fact}={words.labels[fact][value] if fact in words.labels else value}")
    return " ".join(reversed(told))


def read_book(rules: Rules, about: Mapping[str, Any], records: Iterable[Record]) -> Book:
    abstraction = Abstraction(tuple(map(tuple, about["layers"])), bool(about["every_move"]))
    words = _words(rules, abstraction)
    found: dict[tuple[int, ...], tuple[float, list[tuple[int, float]]]] = {}
    for record in records:
        try:
            told = record.position.split(";")
            layers = zip(abstraction.layers[: len(told)], told, strict=True)
            path = tuple(_read_layer(words, layer, text) for layer, text in layers)
            moves = [(words.slots.index(move), chance) for move, chance in shares(record)]
        except (KeyError, ValueError) as error:
            raise (error if isinstance(error, InputError) else unreadable(record)) from None
        found[path] = min(record.reach, 1.0), sorted(moves)
    paths = {path[:length] for path in found for length in range(len(path) + 1)} | {()}
    order = sorted(paths, key=lambda path: (len(path), path))
    number = {path: row for row, path in enumerate(order)}
    rows = [found.get(path, (0.0, [])) for path in order]
    entries = [
        (row, slot, max(round(HEAVIEST * chance / max(share for _, share in moves)), 1))
        for row, (_, moves) in enumerate(rows)
        for slot, chance in moves
    ]
    owner, slot, weight = np.array(entries, np.int32).reshape(-1, 3).T
    parents = np.array([number[path[:-1]] for path in order[1:]], np.int32)
    arrays = Rows(
        np.array([0, *(path[-1] for path in order[1:])], np.uint32),
        1 + starts_of(parents, len(order)),
        starts_of(owner, len(order)),
        slot.astype(np.uint8),
        weight.astype(np.uint8),
    )
    reach = np.array([Book.REACH_UNIT * share for share, _ in rows], np.float16)
    return Book(abstraction, words.facts, int(about["fewest_players"]), arrays, reach)


def _read_layer(words: _Words, layer: Sequence[str], text: str) -> int:
    code = 0
    for fact, told in zip(layer, text.split(), strict=True):
        name, label = told.split("=")
        value = words.labels[fact].index(label) if fact in words.labels else int(label)
        if name != fact or not 0 <= value < words.facts[fact]:
            raise ValueError(told)
        code = code * words.facts[fact] + value
    return code
