"""One sweep: the subgames of a grid, solved from the end of the match backwards."""

import functools
import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import OWNER, round_graphs, standings_of
from bluffkit.abstractions.subgame_keys import GIVING_UP, index_of_standing
from bluffkit.policies.skull.subgames import Subgames
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull import Standing
from bluffkit.runtime.aligned import LANES
from bluffkit.runtime.archive import Arrays, require, under, vector
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.belief_grid import cfr
from bluffkit.solvers.belief_grid.grid import COLUMNS, Grid, fill_menu, new_grid
from bluffkit.solvers.belief_grid.plan import Fineness, plan_iterations
from bluffkit.solvers.belief_grid.visits import visits_to
from bluffkit.solvers.belief_grid.writing import Entries, write_subgames
from bluffkit.solvers.best_response.skull_bound import Known, fill_conceded
from bluffkit.solvers.engine import Stop, never
from bluffkit.solvers.regret import Rule

_WORK_A_CALL = 1_000_000  # edges times iterations; keeps a kernel short enough for Ctrl-C
_BATCHES_A_THREAD = 24  # between reports


class _Job(NamedTuple):
    standing: Standing
    subgames: list[int]
    iterations: int
    known: Known


_Solved = dict[int, tuple[Entries, NDArray[np.float64]]]  # by subgame, with what it concedes


class Sweep:
    def __init__(
        self,
        rules: SkullRules,
        fineness: Fineness,
        rule: Rule,
        known: Callable[[Standing], Known],
        last: Subgames,
    ) -> None:
        """`last` is the best table so far, by whose play the work is shared out."""
        self.grid = new_grid(rules, fineness.steps)
        self.fineness, self._rule, self._known = fineness, rule, known
        self._rules, self._last = rules, last
        self._levels = standings_of(rules)
        self._entries: dict[int, Entries] = {}  # by subgame

    @functools.cached_property
    def _planned(self) -> NDArray[np.int64]:
        """[subgame] its iterations."""
        if not self.fineness.least_gain:
            return np.full(len(self.grid.own_belief), self.fineness.iterations)
        visits = visits_to(self._rules, self._last, self._known)
        return plan_iterations(self._rules, self.fineness, self.grid, self._last, visits)

    @property
    def finished(self) -> bool:
        return not self._levels

    def _subgames_of(self, standing: Standing) -> range:
        standing_index = index_of_standing(standing, OWNER)
        return range(*self.grid.first_page[standing_index : standing_index + 2].tolist())

    def _waiting(self, standing: Standing) -> list[int]:
        """Its subgames that are yet to be solved, the longest first."""
        subgames = self._subgames_of(standing)
        planned = self._planned[subgames.start : subgames.stop]
        order = subgames.start + np.argsort(-planned, kind="stable")[: np.count_nonzero(planned)]
        return [subgame for subgame in order.tolist() if subgame not in self._entries]

    def advance(self, most: int, stop: Stop, workers: Workers) -> int:
        """Solve up to `most` subgames of the current level. Returns how many it solved."""
        jobs: list[_Job] = []
        for standing in self._levels[0]:
            waiting = self._waiting(standing)[:most]
            most -= len(waiting)
            for iterations, alike in itertools.groupby(waiting, self._planned.item):
                subgames = list(alike)
                jobs += [
                    _Job(standing, subgames[at : at + LANES], iterations, self._known(standing))
                    for at in range(0, len(subgames), LANES)
                ]
        before = len(self._entries)
        solve = functools.partial(
            _solve, self.grid, self.fineness, self._rule, stop if workers.is_local else never
        )
        jobs.sort(key=lambda job: -job.iterations * len(round_graphs(job.standing).own.target))
        for solved in workers.spread(solve, jobs[: _BATCHES_A_THREAD * workers.slots]):
            for subgame, (entries, conceded) in solved.items():
                self._entries[subgame], self.grid.conceded[subgame] = entries, conceded
        self._close_levels()
        return len(self._entries) - before

    def _close_levels(self) -> None:
        while self._levels and not any(map(self._waiting, self._levels[0])):
            for standing in self._levels.pop(0):
                left_out = np.flatnonzero(self._planned[self._subgames_of(standing)] == 0).tolist()
                standing_index = index_of_standing(standing, OWNER)
                fill_menu(self.grid, standing_index, self.fineness.tolerance, left_out)

    def table(self) -> Subgames:
        """The entry subgames of every standing, and the subgames that they lead to."""
        grid, kept = self.grid, np.zeros(len(self.grid.own_belief), np.bool_)
        links: dict[int, tuple[NDArray[np.bool_], NDArray[np.int64]]] = {}
        for standing in itertools.chain(*reversed(standings_of(self._rules))):
            standing_index, graphs = index_of_standing(standing, OWNER), round_graphs(standing)
            entry_steps = np.rint(np.linspace(0, grid.steps[standing_index], 5)).astype(int)
            offered = grid.choices[standing_index, entry_steps, :: COLUMNS // 2].ravel()
            offered = (grid.first_page[standing_index] + offered).tolist()
            kept[[subgame for subgame in offered if subgame in self._entries]] = True
            first_subgame_after = np.zeros(2**16, np.int64)
            first_subgame_after[graphs.leaf_key] = grid.first_page[graphs.leaf_standing]
            for subgame in self._subgames_of(standing):
                if kept[subgame]:
                    keys, choices, _ = self._entries[subgame].T
                    is_link = keys & 0xF > GIVING_UP
                    links[subgame] = is_link, first_subgame_after[keys[is_link]]
                    kept[links[subgame][1] + choices[is_link]] = True

        renamed = np.concatenate([[0], kept.cumsum()])
        entries = {subgame: self._entries[subgame].copy() for subgame in links}
        for subgame, (is_link, firsts) in links.items():
            entries[subgame][is_link, 1] = (
                renamed[firsts + entries[subgame][is_link, 1]] - renamed[firsts]
            )
        whole = _join(self.grid, entries)
        return whole._replace(
            first_page=renamed[grid.first_page].astype(np.int32),
            own_belief=grid.own_belief[kept],
            opposing_belief=grid.opposing_belief[kept],
            first_entry=whole.first_entry[np.append(kept, True)],
        )

    def save(self) -> Arrays:
        solved = np.array(sorted(self._entries), np.int64)
        return under("pages", _join(self.grid, self._entries)._asdict()) | {
            "solved": solved,
            "conceded": self.grid.conceded,
        }

    def restore(self, arrays: Arrays, subgames: Subgames) -> None:
        require(
            np.array_equal(subgames.first_page, self.grid.first_page),
            arrays["conceded"].shape == self.grid.conceded.shape,
            (arrays["conceded"] >= -1e-9) & (arrays["conceded"] <= 1),
            arrays["solved"] >= 0,
        )
        self.grid.conceded[:] = arrays["conceded"]
        joined = np.stack(subgames[4:], axis=1)
        for subgame in vector(arrays, "solved", np.int64).tolist():
            self._entries[subgame] = joined[
                subgames.first_entry[subgame] : subgames.first_entry[subgame + 1]
            ]
        self._close_levels()


@functools.cache
def _parts(standing: Standing) -> tuple[cfr.Parts, cfr.Parts]:
    graphs = round_graphs(standing)
    return cfr.parts_of(graphs.own), cfr.parts_of(graphs.opposing)


def _solve(grid: Grid, fineness: Fineness, rule: Rule, stop: Stop, job: _Job) -> _Solved:
    """Lanes do not touch, so a subgame comes out the same in any batch."""
    standing, subgames, planned, known = job
    graphs = round_graphs(standing)
    own, opposing = np.zeros((2, 2, LANES))
    for start, belief in ((own, grid.own_belief), (opposing, grid.opposing_belief)):
        start[:, : len(subgames)] = belief[subgames], 1 - belief[subgames]
    batch = cfr.new_batch(
        cfr.new_side(graphs.own, _parts(standing)[0], own),
        cfr.new_side(graphs.opposing, _parts(standing)[1], (1 - known.trust) * opposing),
        graphs.leaf_standing,
    )
    if known.trust:
        batch.known[:] = known.trust * known.reach @ opposing
    stride = _WORK_A_CALL // len(graphs.own.target)
    for first in range(1, planned + 1, stride):
        if stop():
            return {}
        cfr.iterate(batch, grid, rule, first, min(first + stride - 1, planned), planned)
    entries = write_subgames(batch, grid, graphs.leaf_key, len(subgames), fineness.tolerance)
    written = dict(zip(subgames, entries, strict=True))
    table = _join_some(grid, written)
    fill_conceded(graphs, table, subgames, grid.conceded, known)
    return {subgame: (written[subgame], grid.conceded[subgame]) for subgame in subgames}


def _join(grid: Grid, entries: dict[int, Entries]) -> Subgames:
    subgames = _join_some(grid, entries)
    return subgames._replace(first_entry=np.maximum.accumulate(subgames.first_entry))


def _join_some(grid: Grid, entries: dict[int, Entries]) -> Subgames:
    """Only these subgames may be read from it, which spares a pass over the whole grid."""
    numbers = np.array(sorted(entries), np.int64)
    parts = [np.zeros((0, 3), np.uint16), *(entries[subgame] for subgame in numbers.tolist())]
    starts = np.cumsum(list(map(len, parts)))
    first_entry = np.zeros(len(grid.own_belief) + 1, np.int64)
    first_entry[numbers], first_entry[numbers + 1] = starts[:-1], starts[1:]
    return Subgames(*grid[:3], first_entry, *np.concatenate(parts).T.copy())
