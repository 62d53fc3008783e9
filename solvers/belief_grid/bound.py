"""An upper bound on what any opponent wins against a table of pages, as it is written.

The opponent is told each page that the owner turns to, which can only help it. Of the mass that
turns to a page, the part that matches the page's belief concedes what that page does, and the rest
is counted as lost. By induction from the last rounds, the bound assumes nothing about the table.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.pages import (
    MAX_CHOICES,
    NO_PAGE,
    Pages,
    chapter_of,
    first_page_of,
    list_next_pages,
    row_of,
)
from bluffkit.abstractions.skull_round import (
    FIRST_LEAF_SLOT,
    FIXED,
    OPPONENT,
    OWNER,
    OWNER_LOST,
    Graph,
    RoundGraphs,
    round_graphs,
    standings_of,
)
from bluffkit.lookup.table import Bounds
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull import Standing
from bluffkit.runtime.jit import kernel, routine, step
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.belief_grid.cfr import edges_of
from bluffkit.solvers.engine import Measurement, measurement_of_duel

Vector = NDArray[np.float64]


class Known(NamedTuple):
    """An opponent who plays a known way with the chance `trust`, drawn afresh each round."""

    share: Vector  # [opposing edge]
    reach: NDArray[np.float64]  # [opposing slot, starting with a skull or without]
    trust: float


NOBODY = Known(np.zeros(0), np.zeros((0, 2)), 0.0)


class _Scratch(NamedTuple):
    reach: Vector  # [own slot]
    values: NDArray[np.float64]  # [best or known, opposing slot]
    choices: NDArray[np.int64]  # [with a skull or without, choice]
    chances: NDArray[np.float64]


def bound_table(rules: SkullRules, pages: Pages, workers: Workers) -> Measurement:
    conceded = np.ones((len(pages.own_belief), 2))

    def bound_chapter(standing: Standing) -> None:
        chapter = chapter_of(standing, OWNER)
        first, end = pages.first_page[chapter : chapter + 2].tolist()
        if first < end:
            fill_conceded(round_graphs(standing), pages, range(first, end), conceded, NOBODY)

    for level in standings_of(rules):
        workers.map(bound_chapter, level)
    first, second = (first_page_of(pages, rules.start, seat) for seat in (OPPONENT, OWNER))
    most = (
        1.0 if page == NO_PAGE or pages.own_belief[page] != 1 else conceded[page, 0]
        for page in (first, second)
    )
    return measurement_of_duel(*(Bounds(0.0, float(chance)) for chance in most))


def fill_conceded(
    graphs: RoundGraphs,
    pages: Pages,
    which: Sequence[int],
    conceded: NDArray[np.float64],
    known: Known,
) -> None:
    """`conceded` must already hold the pages that these lead to."""
    scratch = _Scratch(
        np.zeros(graphs.own.slots),
        np.zeros((2, graphs.opposing.slots)),
        np.zeros((2, MAX_CHOICES), np.int64),
        np.zeros((2, MAX_CHOICES)),
    )
    _fill_conceded(graphs, pages, np.array(which, np.int64), conceded, known, scratch)


@kernel
def _fill_conceded(
    graphs: RoundGraphs,
    pages: Pages,
    which: NDArray[np.int64],
    conceded: NDArray[np.float64],
    known: Known,
    scratch: _Scratch,
) -> None:
    best, usual = scratch.values[0], scratch.values[1]
    for page in which:
        _follow_page(graphs.own, pages, page, scratch.reach)
        for slot in range(len(best)):
            best[slot] = usual[slot] = 0.0
        for leaf in range(len(graphs.leaf_key)):
            slot = FIRST_LEAF_SLOT + 2 * leaf
            best[slot], best[slot + 1] = _leaf_values(graphs, pages, page, leaf, conceded, scratch)
            usual[slot], usual[slot + 1] = best[slot], best[slot + 1]
        _respond(graphs.opposing, known, best, usual)
        for kind in range(2):
            conceded[page, kind] = min(best[kind] + known.trust * (usual[kind] - best[kind]), 1.0)


@step
def _follow_page(graph: Graph, pages: Pages, page: int, reach: Vector) -> None:
    """As `page_actions` reads a row: illegal entries are passed over, and none is the fallback."""
    for slot in range(len(reach)):
        reach[slot] = 0.0
    reach[0], reach[1] = pages.own_belief[page], 1 - pages.own_belief[page]
    for fork in range(len(graph.source)):
        arriving = reach[graph.source[fork]]
        if arriving == 0:
            continue
        row = row_of(pages, NO_PAGE if graph.key[fork] == FIXED else page, graph.key[fork])
        whole = 0
        for edge in edges_of(graph, fork):
            whole += _weight_of(pages, row, graph.action[edge])
        for edge in edges_of(graph, fork):
            share = (
                _weight_of(pages, row, graph.action[edge]) / whole if whole else graph.share[edge]
            )
            reach[graph.target[edge]] += arriving * share


@step
def _weight_of(pages: Pages, row: range, action: int) -> int:
    weight = 0
    for entry in row:
        weight += pages.entry_weight[entry] * (pages.entry_choice[entry] == action)
    return weight


@routine
def _leaf_values(
    graphs: RoundGraphs,
    pages: Pages,
    page: int,
    leaf: int,
    conceded: NDArray[np.float64],
    scratch: _Scratch,
) -> tuple[float, float]:
    """The most that the opponent gets from here, with a skull and without."""
    slot, chapter = FIRST_LEAF_SLOT + 2 * leaf, graphs.leaf_chapter[leaf]
    with_skull, without = scratch.reach[slot], scratch.reach[slot + 1]
    first = second = with_skull + without
    if chapter < 0 or first == 0:
        return first * (chapter == OWNER_LOST), second * (chapter == OWNER_LOST)
    key, choices, chances = graphs.leaf_key[leaf], scratch.choices, scratch.chances
    holding = list_next_pages(pages, page, key, chapter, True, choices[0], chances[0])
    lacking = list_next_pages(pages, page, key, chapter, False, choices[1], chances[1])
    for entry in row_of(pages, page, key):
        following = pages.first_page[chapter] + pages.entry_choice[entry]
        if following < pages.first_page[chapter + 1]:
            belief, matched = pages.own_belief[following], np.inf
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
def _chance_of(page: int, choices: NDArray[np.int64], chances: Vector, count: int) -> float:
    for index in range(count):
        if choices[index] == page:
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
