"""Solve the rest of a heads-up Skull round, with the table's own values for what follows it."""

import functools

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_round import (
    FIXED,
    OWNER,
    Graph,
    edges_of,
    graphs_from,
)
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Auction, Position, Standing
from bluffkit.runtime.aligned import LANES
from bluffkit.runtime.memo import kept_with_first
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.belief_grid import cfr
from bluffkit.solvers.belief_grid.grid import Grid, fill_menu, new_grid
from bluffkit.solvers.best_response.skull_bound import conceded_by
from bluffkit.solvers.regret import tuned
from bluffkit.solvers.search.answer import Vector

_STEPS = {1: 36, 2: 12, 3: 12}  # of a belief, by the flowers
_ITERATIONS, _SMALL_ITERATIONS, _SMALL = 800, 4_000, 200  # the last in edges
_TREMBLE = 1e-3
_RULE = tuned("dcfr", average_exponent=3.0, delay=0.4)


def solve_duel(
    table: SkullTable, position: Position, closing: int | None, seat: int, ranges: Vector
) -> tuple[Vector, Vector]:
    """The seat's strategy and its values, both [secret, action]. A forced move is action 0.

    If the bidding is over, the position is its last, and `closing` the action that ended it.
    """
    pair = seat, tally.next_seat(position.standing.discs, seat)
    secrets = [np.flatnonzero(ranges[each]).tolist() for each in pair]
    start = _between(position, pair)
    graphs, choices = graphs_from(start, closing, secrets)
    grid, sides = _grid(table), []
    for graph, each, held in zip(graphs[:2], pair, secrets, strict=True):
        assert isinstance(graph, Graph)
        graph.share[: len(held)] = ranges[each, held]
        sides.append(cfr.new_side(graph, cfr.parts_of(graph), np.zeros((2, LANES))))
        sides[-1].start[0, 0] = 1  # the other lanes are never valued
    own = graphs.own
    first_choices = [fork for fork, at, _ in choices if at == start and closing is None]
    batch = cfr.new_batch(_trembling(sides[0], first_choices), sides[1], graphs.leaf_standing)
    planned = _SMALL_ITERATIONS if len(graphs.own.target) < _SMALL else _ITERATIONS
    cfr.iterate(batch, grid, _RULE, 1, planned // 2, planned)
    values = np.zeros(graphs.own.slots)
    for iteration in range(planned // 2 + 1, planned + 1):
        cfr.iterate(batch, grid, _RULE, iteration, iteration, planned)
        values += batch.own.value[:, 0] / (planned // 2)

    strategy, worth = np.zeros((2, skull.SECRETS, skull.MAX_ACTIONS))
    worth[secrets[OWNER], 0] = values[own.target[: len(secrets[OWNER])]]
    for fork, at, secret in choices:
        is_giving_up = closing is not None and at.phase == skull.GIVING_UP
        if own.key[fork] != FIXED and (at == start or is_giving_up):
            edges, rows = edges_of(own, fork), secrets[OWNER] if is_giving_up else [secret]
            actions, weights = own.action[edges], batch.average[edges, 0] + 1e-30
            for row in rows:
                strategy[row, actions] = weights / weights.sum()
                worth[row, actions] = values[own.target[edges]]
    return strategy, worth.clip(0, 1)


def _trembling(side: cfr.Side, forks: list[int]) -> cfr.Side:
    """With a little of each secret dealt straight to each of its moves at these forks.

    CFR learns nothing after a move that is never made, so it would be priced against random play.
    """
    graph, (_, targets, shares) = side.graph, side.parts.dealing
    for fork in forks:
        moves = graph.target[edges_of(graph, fork)]
        share = _TREMBLE * max(shares[targets == graph.source[fork]].item(), _TREMBLE)
        targets, shares = np.append(targets, moves), np.append(shares, [share] * len(moves))
    targets = targets.astype(np.uint32)
    dealing = cfr.Shares(np.zeros_like(targets), targets, shares.astype(np.float32))
    return side._replace(parts=side.parts._replace(dealing=dealing))


def _between(position: Position, pair: tuple[int, int]) -> Position:
    """With these two as seats 0 and 1."""
    (discs, scores, starter, wins), phase, seat, stacks, auction, _ = position
    discs, scores, stacks, passed = (
        tally.pack(tally.count(counts, each) for each in pair)
        for counts in (discs, scores, stacks, auction.passed)
    )
    standing = Standing(discs, scores, pair.index(starter), wins)
    auction = Auction(auction.bid, pair.index(auction.bidder), auction.bids, passed)
    return Position(standing, phase, pair.index(seat), stacks, auction, 0)


@kept_with_first()
def conceded_of(table: SkullTable) -> Vector:
    return conceded_by(table.rules.heads_up(), table.subgames, Workers(1))


@functools.lru_cache(8)
def _grid(table: SkullTable) -> Grid:
    """A table keeps only the subgames that it uses. Each point of the grid mixes the best two."""
    rules, subgames = table.rules.heads_up(), table.subgames
    grid, conceded = new_grid(rules, _STEPS[rules.flowers]), conceded_of(table)
    for index in np.flatnonzero(np.diff(grid.first_page)).tolist():
        points = slice(*grid.first_page[index : index + 2])
        kept = slice(*subgames.first_page[index : index + 2])
        grid.conceded[points] = _best_mixes(
            grid.own_belief[points],
            grid.opposing_belief[points],
            subgames.own_belief[kept],
            conceded[kept],
        )
        fill_menu(grid, index, 1e-6)
    return grid


def _best_mixes(
    own: Vector, opposing: Vector, beliefs: Vector, conceded: Vector
) -> NDArray[np.float64]:
    """Where no two subgames have such beliefs, the opponent is granted the match."""
    beliefs, conceded = np.append(beliefs, (0, 1)), np.vstack([conceded, np.ones((2, 2))])
    low, high = np.nonzero(beliefs[:, None] <= beliefs)
    share = (own[:, None] - beliefs[low]) / np.maximum(beliefs[high] - beliefs[low], 1e-9)
    mixes = conceded[low] + share[..., None] * (conceded[high] - conceded[low])
    cost = mixes[..., 1] + opposing[:, None] * (mixes[..., 0] - mixes[..., 1])
    cost[(share < -1e-6) | (share > 1 + 1e-6)] = np.inf
    return np.asarray(mixes[np.arange(len(own)), cost.argmin(axis=1)])
