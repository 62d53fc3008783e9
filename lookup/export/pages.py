"""The pages of a Skull table, as records."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from bluffkit.abstractions import pages as layout
from bluffkit.abstractions.pages import CHAPTERS, Pages, chapter_of
from bluffkit.abstractions.rows import FULL_WEIGHT
from bluffkit.abstractions.skull_round import (
    FIRST_LEAF_SLOT,
    FIXED,
    OWNER,
    RoundGraphs,
    round_graphs,
    standings_of,
)
from bluffkit.lookup.export.records import Batch, Filter, Record, batch_of, shares, unreadable
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull_words import ACTIONS, SECRET_WORDS, spell_action
from bluffkit.runtime.errors import InputError

_OWN, _OPPOSING = "you hold your skull", "they hold theirs"
_ABOUT = (
    *SECRET_WORDS,
    "giving up",
    "after a score",
    "after the challenger's skull",
    "after the other's skull",
)
_POSITION = re.compile(r"page (\d{1,4})(?:; ([0-8]) down; bids ([1-8](?: [1-8]){0,7}|none))?")
_Rows = dict[int, dict[int, float]]  # chances by key and choice


def _chapters(rules: SkullRules) -> dict[str, skull.Standing]:
    names = {}
    for standing in itertools.chain(*standings_of(rules)):
        discs, scores = ("{}v{}".format(*tally.unpack(counts, 2)) for counts in standing[:2])
        starter = "you start" if standing.starter == OWNER else "they start"
        names[f"{discs} discs, {scores} scores, {starter}"] = standing
    return names


def page_batches(rules: SkullRules, pages: Pages, wanted: Filter) -> Iterator[Batch]:
    """Lotteries name pages of other chapters, so every page's beliefs are always written."""
    for name, standing in _chapters(rules).items():
        chapter = chapter_of(standing, OWNER)
        for number, page in enumerate(range(*pages.first_page[chapter : chapter + 2])):
            own, opposing = float(pages.own_belief[page]), float(pages.opposing_belief[page])
            records = [Record(name, f"page {number}", "", 1.0, {_OWN: own, _OPPOSING: opposing})]
            if wanted.allows(name):
                rows = _rows(pages, page)
                reach = _reach(round_graphs(standing), rows, own)
                records += [
                    _record(name, number, key, reach[key], row)
                    for key, row in rows.items()
                    if reach[key] >= wanted.least_reach
                ]
            yield batch_of(records)


def _rows(pages: Pages, page: int) -> _Rows:
    rows: _Rows = defaultdict(dict)
    entries = slice(*pages.first_entry[page : page + 2])
    for key, choice, weight in zip(*(part[entries].tolist() for part in pages[4:]), strict=True):
        rows[key][choice] = weight
    return {key: {c: w / sum(row.values()) for c, w in row.items()} for key, row in rows.items()}


def _reach(graphs: RoundGraphs, rows: _Rows, holds_skull: float) -> dict[int, float]:
    """By key, the chance that the owner's own discs and moves on this page allow it."""
    graph, by_key = graphs.own, defaultdict[int, float](float)
    reach = [holds_skull, 1 - holds_skull] + [0.0] * graph.slots
    for fork, (source, key) in enumerate(
        zip(graph.source.tolist(), graph.key.tolist(), strict=True)
    ):
        if reach[source]:
            by_key[key] += reach[source]
            row = None if key == FIXED else rows.get(key)
            for edge in range(graph.first_edge[fork], graph.first_edge[fork + 1]):
                share = graph.share[edge] if row is None else row.get(graph.action[edge], 0.0)
                reach[graph.target[edge]] += reach[source] * share
    for leaf, key in enumerate(graphs.leaf_key.tolist()):
        by_key[key] = sum(reach[FIRST_LEAF_SLOT + 2 * leaf :][:2])
    return by_key


def _record(name: str, page: int, key: int, reach: float, row: dict[int, float]) -> Record:
    down, made, about = layout.parts_of_key(key)
    bids = " ".join(str(bid + 1) for bid in skull.actions_in(made)) or "none"
    spell = spell_action if about <= layout.GIVING_UP else "page {}".format
    moves = {spell(choice): chance for choice, chance in row.items()}
    position = f"page {page}; {down} down; bids {bids}"
    return Record(name, position, _ABOUT[min(about, len(_ABOUT) - 1)], float(reach), moves)


def read_pages(rules: SkullRules, records: Iterable[Record]) -> Pages:
    chapters = {name: chapter_of(standing, OWNER) for name, standing in _chapters(rules).items()}
    beliefs: dict[tuple[int, int], tuple[float, float]] = {}
    entries = []
    for record in records:
        found = _POSITION.fullmatch(record.position)
        if found is None or record.round not in chapters:
            raise unreadable(record)
        page = chapters[record.round], int(found[1])
        try:
            if found[2] is None:
                beliefs[page] = record.moves[_OWN], record.moves[_OPPOSING]
                continue
            made = sum({1 << int(bid) - 1 for bid in found[3].removeprefix("none").split()})
            about = _ABOUT.index(record.hand)
            key = layout.key_from(int(found[2]), made, about)
            entries += [
                (page, key, _choice(about, move), max(round(chance * FULL_WEIGHT), 1))
                for move, chance in shares(record)
            ]
        except (KeyError, ValueError) as error:
            raise (error if isinstance(error, InputError) else unreadable(record)) from None
    order = sorted(beliefs)
    number = {page: index for index, page in enumerate(order)}
    first_page = np.searchsorted([chapter for chapter, _ in order], np.arange(CHAPTERS + 1))
    is_whole = all(first_page[chapter] + own == number[chapter, own] for chapter, own in order)
    if not is_whole or any(page not in number for page, *_ in entries):
        raise InputError("a page's own row, with the beliefs that it is for, is missing")
    table = np.array(sorted((number[page], *rest) for page, *rest in entries), np.int64)
    owner, *parts = table.reshape(-1, 4).T
    own, opposing = np.array([beliefs[page] for page in order], float).reshape(-1, 2).T.copy()
    first_entry = np.searchsorted(owner, np.arange(len(order) + 1)).astype(np.int64)
    return Pages(
        first_page.astype(np.int32),
        own,
        opposing,
        first_entry,
        *(part.astype(np.uint16) for part in parts),
    )


@functools.lru_cache(4096)
def _choice(about: int, move: str) -> int:
    if about <= layout.GIVING_UP:
        return ACTIONS[move]
    if not re.fullmatch(r"page \d{1,4}", move):
        raise ValueError(move)
    return int(move.removeprefix("page "))
