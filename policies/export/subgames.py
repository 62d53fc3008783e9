"""The subgames of a Skull table, as records."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from bluffkit.abstractions import subgame_keys as layout
from bluffkit.abstractions.skull_round import (
    FIRST_LEAF_SLOT,
    FIXED,
    OWNER,
    RoundGraphs,
    round_graphs,
    standings_of,
)
from bluffkit.abstractions.subgame_keys import STANDINGS, index_of_standing
from bluffkit.policies.export.records import Batch, Filter, Record, batch_of, shares, unreadable
from bluffkit.policies.rows import FULL_WEIGHT
from bluffkit.policies.skull.subgames import Subgames
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull.words import ACTIONS, SECRET_WORDS, spell_action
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
SubgameRows = dict[int, dict[int, float]]  # chances by key and choice


def _standings(rules: SkullRules) -> dict[str, skull.Standing]:
    names = {}
    for standing in itertools.chain(*standings_of(rules)):
        discs, scores = ("{}v{}".format(*tally.unpack(counts, 2)) for counts in standing[:2])
        starter = "you start" if standing.starter == OWNER else "they start"
        names[f"{discs} discs, {scores} scores, {starter}"] = standing
    return names


def write_heads_up(table: SkullTable, wanted: Filter) -> Iterator[Batch]:
    """Lotteries name subgames of other standings, so every subgame's beliefs are always written."""
    rules, subgames = table.rules, table.subgames
    for name, standing in _standings(rules).items():
        standing_index = index_of_standing(standing, OWNER)
        for number, subgame in enumerate(
            range(*subgames.first_page[standing_index : standing_index + 2])
        ):
            own, opposing = (
                float(subgames.own_belief[subgame]),
                float(subgames.opposing_belief[subgame]),
            )
            records = [Record(name, f"page {number}", "", 1.0, {_OWN: own, _OPPOSING: opposing})]
            if wanted.allows(name):
                rows = rows_of(subgames, subgame)
                reach = reach_of(round_graphs(standing), rows, own)
                records += [
                    _record(name, number, key, reach[key], row)
                    for key, row in rows.items()
                    if reach[key] >= wanted.least_reach
                ]
            yield batch_of(records)


def rows_of(subgames: Subgames, subgame: int) -> SubgameRows:
    rows: SubgameRows = defaultdict(dict)
    entries = slice(*subgames.first_entry[subgame : subgame + 2])
    for key, choice, weight in zip(*(part[entries].tolist() for part in subgames[4:]), strict=True):
        rows[key][choice] = weight
    return {key: {c: w / sum(row.values()) for c, w in row.items()} for key, row in rows.items()}


def reach_of(graphs: RoundGraphs, rows: SubgameRows, holds_skull: float) -> dict[int, float]:
    """By key, the chance that the owner's own discs and moves on this subgame allow it."""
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


def _record(name: str, subgame: int, key: int, reach: float, row: dict[int, float]) -> Record:
    down, made, about = layout.parts_of_key(key)
    bids = " ".join(str(bid + 1) for bid in skull.actions_in(made)) or "none"
    spell = spell_action if about <= layout.GIVING_UP else "page {}".format
    moves = {spell(choice): chance for choice, chance in row.items()}
    position = f"page {subgame}; {down} down; bids {bids}"
    return Record(name, position, _ABOUT[min(about, len(_ABOUT) - 1)], float(reach), moves)


def read_heads_up(rules: SkullRules, records: Iterable[Record]) -> Subgames:
    standing_indices = {
        name: index_of_standing(standing, OWNER) for name, standing in _standings(rules).items()
    }
    beliefs: dict[tuple[int, int], tuple[float, float]] = {}
    entries = []
    for record in records:
        found = _POSITION.fullmatch(record.position)
        if found is None or record.round not in standing_indices:
            raise unreadable(record)
        subgame = standing_indices[record.round], int(found[1])
        try:
            if found[2] is None:
                beliefs[subgame] = record.moves[_OWN], record.moves[_OPPOSING]
                continue
            made = sum({1 << int(bid) - 1 for bid in found[3].removeprefix("none").split()})
            about = _ABOUT.index(record.hand)
            key = layout.key_from(int(found[2]), made, about)
            entries += [
                (subgame, key, _choice(about, move), max(round(chance * FULL_WEIGHT), 1))
                for move, chance in shares(record)
            ]
        except (KeyError, ValueError) as error:
            raise (error if isinstance(error, InputError) else unreadable(record)) from None
    order = sorted(beliefs)
    number = {subgame: index for index, subgame in enumerate(order)}
    first_page = np.searchsorted(
        [standing_index for standing_index, _ in order], np.arange(STANDINGS + 1)
    )
    is_whole = all(
        first_page[standing_index] + own == number[standing_index, own]
        for standing_index, own in order
    )
    if not is_whole or any(subgame not in number for subgame, *_ in entries):
        raise InputError("a page's own row, with the beliefs that it is for, is missing")
    table = np.array(sorted((number[subgame], *rest) for subgame, *rest in entries), np.int64)
    owner, *parts = table.reshape(-1, 4).T
    own, opposing = np.array([beliefs[subgame] for subgame in order], float).reshape(-1, 2).T.copy()
    first_entry = np.searchsorted(owner, np.arange(len(order) + 1)).astype(np.int64)
    return Subgames(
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
