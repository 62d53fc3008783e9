"""Read Skull's trees from an old export. A position is the answers that lead to a leaf."""

import functools
import itertools
import re
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from bluffkit.abstractions.skull_features import SLOTS
from bluffkit.abstractions.skull_range_features import FEATURES
from bluffkit.policies.blueprint import HEAVIEST
from bluffkit.policies.export.blueprints import FULL_TABLE
from bluffkit.policies.export.records import Record, shares, unreadable
from bluffkit.policies.skull.tree import LEAF, WIDTH, Tree, TreeBlueprint, even_tree, tree_of
from bluffkit.runtime.errors import InputError

READING = "reading"
_ALWAYS = "always"  # the position of a tree with no branch
_ANSWER = re.compile(r"\s*(\w+)\s*(<|>=)\s*([0-9]{1,2})\s*")
_Path = tuple[tuple[int, int, bool], ...]  # a feature, a threshold, and whether it was reached


def read_trees(about: Mapping[str, Any], records: Sequence[Record]) -> TreeBlueprint:
    reading, playing = (
        _read_tree(record for record in records if record.round == name)
        for name in (READING, FULL_TABLE)
    )
    return TreeBlueprint(reading, playing, int(about["fewest_players"]))


def _read_tree(records: Iterable[Record]) -> Tree:
    """Where a row is missing, its leaf has no weights, and so plays the fallback."""
    waiting = deque([(0, [(_read_path(record), record) for record in records])])
    if not waiting[0][1]:
        return even_tree()._replace(weight=np.zeros(WIDTH, np.uint8))
    questions, rows, reach = [], [], []
    while waiting:
        depth, beneath = waiting.popleft()
        asked = {path[depth][:2] if depth < len(path) else None for path, _ in beneath}
        if len(asked) > 1 or (None in asked and len(beneath) > 1):
            raise InputError(f"the row {beneath[0][1].place} overlaps another")
        question = next(iter(asked), None)
        questions.append(question or (LEAF, 0))
        if question is None:
            rows.append(_read_row(beneath[0][1]) if beneath else [0] * WIDTH)
            reach.append(beneath[0][1].reach if beneath else 0.0)
            continue
        for side in (False, True):
            waiting.append((depth + 1, [each for each in beneath if each[0][depth][2] == side]))
    fact, threshold = np.array(questions, np.uint8).T.copy()
    return tree_of(fact, threshold, np.array(rows, np.uint8), np.array(reach))


def _read_path(record: Record) -> _Path:
    try:
        return (
            ()
            if record.position == _ALWAYS
            else tuple(map(_read_answer, record.position.split(";")))
        )
    except ValueError:
        raise unreadable(record) from None


@functools.lru_cache(4096)
def _read_answer(text: str) -> tuple[int, int, bool]:
    if (found := _ANSWER.fullmatch(text)) is None:
        raise ValueError(text)
    return FEATURES.index(found[1]), int(found[3]), found[2] == ">="


def _read_row(record: Record) -> list[int]:
    chances = dict(shares(record))
    if not chances.keys() <= set(SLOTS):
        raise unreadable(record)
    return _weights([chances.get(slot, 0.0) for slot in SLOTS])


def _weights(row: Iterable[float]) -> list[int]:
    """They come to exactly HEAVIEST, so that every reader gets the same back from the chances."""
    running = [0.0, *itertools.accumulate(map(float, row))]
    rounded = (round(HEAVIEST * total / (running[-1] or 1)) for total in running)
    return [after - before for before, after in itertools.pairwise(rounded)]
