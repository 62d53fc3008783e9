"""An upper bound on what any opponent wins against a table of subgames, as it is written.

The opponent is told each subgame that the owner turns to, which can only help it. Of the mass that
turns to a subgame, the part that matches its belief concedes what the subgame does, and the rest is
counted as lost. By induction from the last rounds, the bound assumes nothing about the table.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import (
    FIRST_LEAF_SLOT,
    FIXED,
    OPPONENT,
    OWNER,
    OWNER_LOST,
    Graph,
    RoundGraphs,
    edges_of,
    round_graphs,
    standings_of,
)
from bluffkit.abstractions.subgame_keys import index_of_standing
from bluffkit.policies.skull.subgames import (
    MAX_CHOICES,
    NO_SUBGAME,
    Subgames,
    entry_subgame,
    list_next_subgames,
    row_of,
)
from bluffkit.policies.table import Bounds
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull import Standing
from bluffkit.runtime.aligned import Vector
from bluffkit.runtime.jit import kernel, routine, step
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import Measurement, measurement_of_duel


class Known(NamedTuple):
    """An opponent who plays a known way with the chance `trust`, drawn afresh each round."""

    share: Vector  # [opposing edge]
    reach: NDArray[np.float64]  # [opposing slot, starting with a skull or without]
    trust: float


NOBODY = Known(np.zeros(0), np.zeros((0, 2)), 0.0)


class Scratch(NamedTuple):
    reach: Vector  # [own slot]
    values: NDArray[np.float64]  # [best or known, opposing slot]
    choices: NDArray[np.int64]  # [with a skull or without, choice]
    chances: NDArray[np.float64]


def conceded_by(
    rules: SkullRules,
    subgames: Subgames,
    workers: Workers,
    known: Callable[[Standing], Known] = lambda _: NOBODY,
) -> NDArray[np.float64]:
    """[subgame, with a skull or without] the most that an opponent wins against it."""
    conceded = np.ones((len(subgames.own_belief), 2))

    def bound_standing(standing: Standing) -> None:
        standing_index = index_of_standing(standing, OWNER)
        first, end = subgames.first_page[standing_index : standing_index + 2].tolist()
        if first < end:
            fill_conceded(
                round_graphs(standing), subgames, range(first, end), conceded, known(standing)
            )

    for level in standings_of(rules):
        workers.map(bound_standing, level)
    return conceded


def bound_table(rules: SkullRules, subgames: Subgames, workers: Workers) -> Measurement:
    conceded = conceded_by(rules, subgames, workers)
    first, second = (
        entry_subgame(subgames, index_of_standing(rules.start, seat), 1.0, 1.0)
        for seat in (OPPONENT, OWNER)
    )
    most = (
        1.0 if subgame == NO_SUBGAME or subgames.own_belief[subgame] != 1 else conceded[subgame, 0]
        for subgame in (first, second)
    )
    return measurement_of_duel(*(Bounds(0.0, float(chance)) for chance in most))


def fill_conceded(
    graphs: RoundGraphs,
    subgames: Subgames,
    which: Sequence[int],
    conceded: NDArray[np.float64],
    known: Known,
) -> None:
    """`conceded` must already hold the subgames that these lead to."""
    respond_to(graphs, subgames, np.array(which, np.int64), conceded, known, new_scratch(graphs))


def new_scratch(graphs: RoundGraphs) -> Scratch:
    return Scratch(
        np.zeros(graphs.own.slots),
        np.zeros((2, graphs.opposing.slots)),
        np.zeros((2, MAX_CHOICES), np.int64),
        np.zeros((2, MAX_CHOICES)),
    )


@kernel
def respond_to(
    graphs: RoundGraphs,
    subgames: Subgames,
    which: NDArray[np.int64],
    conceded: NDArray[np.float64],
    known: Known,
    scratch: Scratch,
) -> None:
    """Fill in what these subgames concede. The last one's reach and values stay in scratch."""
    best, usual = scratch.values[0], scratch.values[1]
    for subgame in which:
        _follow_subgame(graphs.own, subgames, subgame, scratch.reach)
        for slot in range(len(best)):
            best[slot] = usual[slot] = 0.0
        for leaf in range(len(graphs.leaf_key)):
            slot = FIRST_LEAF_SLOT + 2 * leaf
            best[slot], best[slot + 1] = _leaf_values(
                graphs, subgames, subgame, leaf, conceded, scratch
            )
            usual[slot], usual[slot + 1] = best[slot], best[slot + 1]
        _respond(graphs.opposing, known, best, usual)
        for kind in range(2):
            conceded[subgame, kind] = min(best[kind] + known.trust * (usual[kind] - best[kind]), 1)


@step
def _follow_subgame(graph: Graph, subgames: Subgames, subgame: int, reach: Vector) -> None:
    """As `subgame_actions` does, it skips illegal entries, and takes none for the fallback."""
    for slot in range(len(reach)):
        reach[slot] = 0.0
    reach[0], reach[1] = subgames.own_belief[subgame], 1 - subgames.own_belief[subgame]
    for fork in range(len(graph.source)):
        arriving = reach[graph.source[fork]]
        if arriving == 0:
            continue
        row = row_of(subgames, NO_SUBGAME if graph.key[fork] == FIXED else subgame, graph.key[fork])
        whole = 0
        for edge in edges_of(graph, fork):
            whole += _weight_of(subgames, row, graph.action[edge])
        for edge in edges_of(graph, fork):
            share = (
                _weight_of(subgames, row, graph.action[edge]) / whole
                if whole
                else graph.share[edge]
            )
            reach[graph.target[edge]] += arriving * share


@step
def _weight_of(subgames: Subgames, row: range, action: int) -> int:
    weight = 0
    for entry in row:
        weight += subgames.entry_weight[entry] * (subgames.entry_choice[entry] == action)
    return weight


@routine
def _leaf_values(
    graphs: RoundGraphs,
    subgames: Subgames,
    subgame: int,
    leaf: int,
    conceded: NDArray[np.float64],
    scratch: Scratch,
) -> tuple[float, float]:
    """The most that the opponent gets from here, with a skull and without."""
    slot, standing_index = FIRST_LEAF_SLOT + 2 * leaf, graphs.leaf_standing[leaf]
    with_skull, without = scratch.reach[slot], scratch.reach[slot + 1]
    first = second = with_skull + without
    if standing_index < 0 or first == 0:
        return first * (standing_index == OWNER_LOST), second * (standing_index == OWNER_LOST)
    key, choices, chances = graphs.leaf_key[leaf], scratch.choices, scratch.chances
    holding = list_next_subgames(
        subgames, subgame, key, standing_index, True, choices[0], chances[0]
    )
    lacking = list_next_subgames(
        subgames, subgame, key, standing_index, False, choices[1], chances[1]
    )
    for entry in row_of(subgames, subgame, key):
        following = subgames.first_page[standing_index] + subgames.entry_choice[entry]
        if following < subgames.first_page[standing_index + 1]:
            belief, matched = subgames.own_belief[following], np.inf
            if belief > 0:
                matched = (
                    with_skull * _chance_of(following, choices[0], chances[0], holding) / belief
                )
            if belief < 1:
                matched = min(
                    matched,
                    without * _chance_of(following, choices[1], chances[1], lacking) / (1 - belief),
                )
            first -= matched * (1 - conceded[following, 0])
            second -= matched * (1 - conceded[following, 1])
    return first, second


@step
def _chance_of(subgame: int, choices: NDArray[np.int64], chances: Vector, count: int) -> float:
    for index in range(count):
        if choices[index] == subgame:
            return float(chances[index])
    return 0.0


@step
def _respond(graph: Graph, known: Known, best: Vector, usual: Vector) -> None:
    """Pull the leaves' values up to the start: the best, and the known opponent's."""
    for fork in range(len(graph.source) - 1, -1, -1):
        value = 0.0
        for edge in edges_of(graph, fork):
            below = best[graph.target[edge]]
            value = (
                value + graph.share[edge] * below if graph.key[fork] == FIXED else max(value, below)
            )
            if known.trust:
                usual[graph.source[fork]] += known.share[edge] * usual[graph.target[edge]]
        best[graph.source[fork]] += value
