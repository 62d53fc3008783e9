"""How much each subgame of a table matters to its bound.

That is the chance to meet it in play against a best response. Here the opponent also makes the
moves that are nearly best, since the next table's errors may tip it towards any of them.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import (
    FIRST_LEAF_SLOT,
    FIXED,
    OPPONENT,
    OWNER,
    Graph,
    RoundGraphs,
    edges_of,
    round_graphs,
    standings_of,
)
from bluffkit.abstractions.subgame_keys import index_of_standing
from bluffkit.policies.skull.subgames import NO_SUBGAME, Subgames, entry_subgame, row_of
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull import Standing
from bluffkit.runtime.aligned import Vector
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.skull_bound import (
    Known,
    Scratch,
    conceded_by,
    new_scratch,
    respond_to,
)

_SOFTNESS = 0.01  # a move that is worse by this share of the best is made e times less often


def visits_to(rules: SkullRules, subgames: Subgames, known: Callable[[Standing], Known]) -> Vector:
    """[subgame] summed over the two seats."""
    conceded = conceded_by(rules, subgames, Workers(1), known)
    visits = np.zeros_like(conceded)  # by an opponent with a skull, and without
    for seat in (OWNER, OPPONENT):
        first = entry_subgame(subgames, index_of_standing(rules.start, seat), 1.0, 1.0)
        if first != NO_SUBGAME:
            visits[first, 0] = 1
    for level in reversed(standings_of(rules)):
        for standing in level:
            graphs, index = round_graphs(standing), index_of_standing(standing, OWNER)
            scratch, reach = new_scratch(graphs), np.zeros(graphs.opposing.slots)
            for subgame in range(*subgames.first_page[index : index + 2]):
                if visits[subgame].any():
                    which = np.array([subgame], np.int64)
                    respond_to(graphs, subgames, which, conceded, known(standing), scratch)
                    _pass_on(graphs, subgames, subgame, known(standing), scratch, reach, visits)
    return np.asarray(visits.sum(axis=1))


@kernel
def _pass_on(
    graphs: RoundGraphs,
    subgames: Subgames,
    subgame: int,
    known: Known,
    response: Scratch,
    reach: Vector,
    visits: NDArray[np.float64],
) -> None:
    arriving = visits[subgame]
    for slot in range(len(reach)):
        reach[slot] = (1 - known.trust) * arriving[slot] if slot < FIRST_LEAF_SLOT else 0.0
    _play_softly(graphs.opposing, response.values[0], reach)
    for slot in range(len(known.reach)):
        for kind in range(2):
            reach[slot] += known.trust * known.reach[slot, kind] * arriving[kind]
    for leaf, standing_index in enumerate(graphs.leaf_standing):
        slot, whole = FIRST_LEAF_SLOT + 2 * leaf, 0.0
        row = row_of(
            subgames, subgame if standing_index >= 0 else NO_SUBGAME, graphs.leaf_key[leaf]
        )
        for entry in row:
            whole += subgames.entry_weight[entry]
        for entry in row:
            following = subgames.first_page[standing_index] + subgames.entry_choice[entry]
            if following < subgames.first_page[standing_index + 1]:
                share = subgames.entry_weight[entry] / whole
                share *= response.reach[slot] + response.reach[slot + 1]
                for kind in range(2):
                    visits[following, kind] += share * reach[slot + kind]


@step
def _play_softly(graph: Graph, values: Vector, reach: Vector) -> None:
    for fork in range(len(graph.source)):
        whole = 0.0
        for edge in edges_of(graph, fork):
            whole += _liking(graph, values, fork, edge)
        for edge in edges_of(graph, fork):
            share = _liking(graph, values, fork, edge) / whole
            reach[graph.target[edge]] += share * reach[graph.source[fork]]


@step
def _liking(graph: Graph, values: Vector, fork: int, edge: int) -> float:
    if graph.key[fork] == FIXED:
        return float(graph.share[edge])
    best = values[graph.source[fork]]  # at least 0, though rounding may leave every move below that
    loss = best - max(values[graph.target[edge]], 0.0)
    return math.exp(-loss / (_SOFTNESS * best)) if loss > 0 else 1.0
