"""Prune heads-up Skull's subgames: keep those that an opponent can steer the match to.

A subgame's use is the owner's own chance to get there, by the line that makes that the highest.
A lottery's ticket for a subgame that is dropped is split between two that are kept, so that the
belief which it stood for is still right on average.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import OPPONENT, OWNER, round_graphs, standings_of
from bluffkit.abstractions.subgame_keys import STANDINGS, index_of_standing
from bluffkit.policies.export.subgames import SubgameRows, reach_of, rows_of
from bluffkit.policies.skull.subgames import Subgames, entry_subgame
from bluffkit.policies.skull.table import SkullTable
from bluffkit.runtime.threads import Workers

_LEVELS = 255
_AS_AN_ENDING = 0.01  # how much this part counts for at a larger table
_ELSEWHERE = 0.002  # the use of a standing that the match does not start in
_Shares = list[tuple[int, float]]  # subgames that are kept, counted from their standing's first


class _Subgame(NamedTuple):
    rows: SubgameRows
    leads_to: dict[int, tuple[int, float]]  # by a lottery's key, the next standing and the reach


def subgame_pruner(table: SkullTable, _: Workers) -> tuple[Callable[[float], Subgames], float]:
    rules, subgames = table.rules, table.subgames
    standings = [standing for level in standings_of(rules)[::-1] for standing in level]
    order = [index_of_standing(standing, OWNER) for standing in standings]
    read, first_use = {}, np.zeros(len(subgames.own_belief))
    for standing, index in zip(standings, order, strict=True):
        graphs = round_graphs(standing)
        ends = list(zip(graphs.leaf_key.tolist(), graphs.leaf_standing.tolist(), strict=True))
        for subgame in _subgames_of(subgames, index):
            rows = rows_of(subgames, subgame)
            reach = reach_of(graphs, rows, subgames.own_belief[subgame])
            leads_to = {key: (after, reach[key]) for key, after in ends if after >= 0}
            read[subgame] = _Subgame(rows, leads_to)
        for own in (0.0, 0.5, 1.0) if _subgames_of(subgames, index) else ():
            first_use[entry_subgame(subgames, index, own, 0.75)] = _ELSEWHERE
    for seat in (OWNER, OPPONENT) if rules.players == 2 and read else ():
        first_use[entry_subgame(subgames, index_of_standing(rules.start, seat), 1.0, 1.0)] = 1.0

    def prune(price: float) -> Subgames:
        use, kept, shares = first_use.copy(), defaultdict[int, list[int]](list), {}
        for index in order:
            kept[index] = _worth_keeping(subgames, index, use, price)
            for subgame in _subgames_of(subgames, index):
                shares[subgame] = _split(subgames, subgame, kept[index])
                for place, share in shares[subgame]:
                    use[kept[index][place]] = max(use[kept[index][place]], use[subgame] * share)
            for subgame in kept[index]:
                for key, (after, reach) in read[subgame].leads_to.items():
                    for following, share in _tickets(subgames, read[subgame], key, after):
                        use[following] = max(use[following], use[subgame] * reach * share)
        return _written(subgames, [kept[index] for index in range(STANDINGS)], read, shares)

    return prune, _AS_AN_ENDING


def _subgames_of(subgames: Subgames, standing_index: int) -> range:
    return range(*subgames.first_page[standing_index : standing_index + 2])


def _tickets(subgames: Subgames, subgame: _Subgame, key: int, after: int) -> _Shares:
    following = _subgames_of(subgames, after)
    lottery = subgame.rows.get(key, {}).items()
    return [(following[choice], share) for choice, share in lottery if choice < len(following)]


def _worth_keeping(
    subgames: Subgames, standing_index: int, use: NDArray[np.float64], price: float
) -> list[int]:
    """With any, it keeps one for each end of the beliefs, between which the rest can be split."""
    own = np.array(_subgames_of(subgames, standing_index), np.intp)
    cost = price * np.diff(subgames.first_entry)[own]
    kept = set(own[use[own] >= cost].tolist())
    if len(own) and use[own].sum() >= cost.mean():
        beliefs = subgames.own_belief[own]
        for end in (beliefs.min(), beliefs.max()):
            kept.add(int(max(own[beliefs == end], key=lambda subgame: use[subgame])))
    return sorted(kept)


def _split(subgames: Subgames, subgame: int, kept: list[int]) -> _Shares:
    if not kept:
        return []
    apart = subgames.own_belief[kept] - subgames.own_belief[subgame]
    distance = abs(apart) + abs(subgames.opposing_belief[kept] - subgames.opposing_belief[subgame])
    below, above = (int(np.argmin(distance + 9 * wrong)) for wrong in (apart > 0, apart < 0))
    if not apart[below] < 0 < apart[above]:
        return [(min(below, above, key=lambda place: abs(apart[place])), 1.0)]
    up = float(apart[below] / (apart[below] - apart[above]))
    return [(below, 1 - up), (above, up)]


def _written(
    subgames: Subgames,
    kept: list[list[int]],
    read: dict[int, _Subgame],
    shares: dict[int, _Shares],
) -> Subgames:
    entries, first_entry, every = list[tuple[int, int, int]](), [0], [*itertools.chain(*kept)]
    for subgame in every:
        rows, leads_to = read[subgame]
        for key, row in rows.items():
            if key in leads_to:
                row = defaultdict(float)
                for following, ticket in _tickets(subgames, read[subgame], key, leads_to[key][0]):
                    for place, share in shares[following]:
                        row[place] += ticket * share
            most = max(row.values(), default=0.0)
            weights = ((choice, round(_LEVELS * row[choice] / most)) for choice in sorted(row))
            entries += [(key, choice, weight) for choice, weight in weights if weight]
        first_entry.append(len(entries))
    return Subgames(
        np.cumsum([0, *map(len, kept)], dtype=np.int32),
        subgames.own_belief[every],
        subgames.opposing_belief[every],
        np.array(first_entry, np.int64),
        *np.array(entries, np.uint16).reshape(-1, 3).T.copy(),
    )
