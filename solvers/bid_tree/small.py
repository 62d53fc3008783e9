"""A round of one die each. Both roles share its tree, and a player's hands fit in one vector.

A recursive walk would spend its time on calls and branches there. So an iteration is three flat
sweeps, as in sequence form: down the opponent's moves, over the showdowns, and up one's own.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rounds import MARGIN, Payoffs
from bluffkit.rules import dice
from bluffkit.runtime.aligned import LANES, LaneRows, zero_rows
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.lanes import load, spread, store, where
from bluffkit.solvers.bid_tree.cfr import TINY, Update, learn, update_at
from bluffkit.solvers.bid_tree.round import Growth, RoundSolver
from bluffkit.solvers.bid_tree.rows import children_of
from bluffkit.solvers.bid_tree.tree import FACES, ROOT, Tree, make_deal
from bluffkit.solvers.regret import Rule

_EAGER = Growth(0.07, 80, 0.999, 0.3)  # most of such a round is needed


class _Sweeps(NamedTuple):
    """A player's *last move* at a node is the node itself, its parent, or else the root."""

    tree: Tree
    prior: LaneRows  # [player, hand]
    hands: int
    wins: LaneRows  # [(showdown * 2 + player) * hands + opposing hand, hand] its payoff
    moves: NDArray[np.uint32]  # [place, (the node, its mover's last move before it)] by player
    turns: NDArray[np.uint32]  # [place, (the node, the last move there of the player to move)]
    ends: NDArray[np.uint32]  # [place, (each player's last move, the showdown)]
    first_move: tuple[int, int, int]  # [player] its places in `moves`
    first_turn: tuple[int, int, int]
    strategy: LaneRows  # [node, hand]
    reach: LaneRows
    value: LaneRows


def is_small(ladder: dice.Ladder) -> bool:
    """Any other round gains more from a floor."""
    return ladder.dice == 2 and not dice.resets_quantity(ladder)


class SmallSolver(RoundSolver):
    _sweeps: Any = None

    def __init__(self, start: dice.Position, rule: Rule) -> None:
        super().__init__(make_deal(start), rule, _EAGER)

    def _wins(self) -> LaneRows:
        """A showdown's digits are: whether the wild face is spent, the call, bid and caller."""
        deal, sides = self._deal, self._deal.ladder.sides
        matches = deal.matches.reshape(2, 2, FACES, LANES)[0][:, deal.face].astype(np.int64)
        counts = matches[:, :, :sides, None] + matches[:, :, None, :]  # both have one die
        excess = MARGIN + counts - deal.quantity[:, None, None]
        payoffs = deal.payoffs[::2].reshape(2, 2, dice.CALLS, -1)
        by_caller = np.array([[payoffs[p, int(p == c)] for p in range(2)] for c in range(2)])
        wins = zero_rows(4 * dice.CALLS * excess[..., 0].size, LANES)
        wins[:] = by_caller[..., excess].transpose(3, 2, 4, 0, 1, 5, 6).reshape(-1, LANES)
        return wins

    def _set_payoffs(self, payoffs: Payoffs) -> None:
        super()._set_payoffs(payoffs)
        self._sweeps = self._sweeps._replace(wins=self._wins())

    def _recut(self) -> None:
        super()._recut()
        growing = self._growing
        tree, parent, mover = growing.tree, np.maximum(growing.parent, ROOT), growing.mover
        nodes = np.arange(len(growing), dtype=np.int32)
        moves = [nodes[1:][mover[1:] != player] for player in range(2)]
        turns = [nodes[(mover == player) & (tree.child_count > 0)][::-1] for player in range(2)]
        made, to_move, ends = np.concatenate(moves), np.concatenate(turns), tree.child_count == 0
        last = np.where(mover == np.arange(2)[:, None], parent, nodes)
        bids = dice.bid_count(self._deal.ladder)
        bid, call = np.where(tree.move >= bids, parent, nodes), np.maximum(tree.move - bids, 0)
        kind = tree.first_face // FACES * dice.CALLS + call
        self._sweeps = _Sweeps(
            tree,
            self._deal.prior,
            self._deal.ladder.sides,
            self._wins() if self._sweeps is None else self._sweeps.wins,
            _columns(made, parent[parent[made]]),
            _columns(to_move, parent[to_move]),
            _columns(*last, 2 * (kind * bids + tree.move[bid]) + mover[bid])[ends],
            (0, len(moves[0]), len(made)),
            (0, len(turns[0]), len(to_move)),
            *zero_rows(3, len(growing), LANES),
        )

    def __getstate__(self) -> dict[str, object]:
        return super().__getstate__() | {"_sweeps": None}

    def _update_alone(self, first: int, last: int) -> int:
        _update(self._sweeps, self.rule, self.unit, first, last)
        return len(self._growing) * (last + 1 - first)


def _columns(*indices: NDArray[np.integer]) -> NDArray[np.uint32]:
    """Unsigned, so that a kernel need not ask whether they count from the end."""
    return np.column_stack(indices).astype(np.uint32)


@kernel
def _update(sweeps: _Sweeps, rule: Rule, unit: int, first: int, last: int) -> None:
    for place in range(len(sweeps.turns)):
        _match_regrets(sweeps, sweeps.turns[place, 0])
    for iteration in range(first, last + 1):
        update = update_at(rule, iteration, unit)
        for player in range(2):
            _pass_reach(sweeps, 1 - player, update.weight)
            _show_down(sweeps, player)
            for place in range(sweeps.first_turn[player], sweeps.first_turn[player + 1]):
                _back_up(sweeps, update, sweeps.turns[place, 0], sweeps.turns[place, 1])


@step
def _pass_reach(sweeps: _Sweeps, player: int, weight: float) -> None:
    average = sweeps.tree.average
    store(sweeps.reach, ROOT, 0, load(sweeps.prior, player, 0))
    for place in range(sweeps.first_move[player], sweeps.first_move[player + 1]):
        node, before = sweeps.moves[place, 0], sweeps.moves[place, 1]
        reach = load(sweeps.reach, before, 0) * load(sweeps.strategy, node, 0)
        reach = where(reach > TINY, reach, 0)
        store(sweeps.reach, node, 0, reach)
        store(average, node, 0, load(average, node, 0) + weight * reach)


@step
def _show_down(sweeps: _Sweeps, player: int) -> None:
    for place in range(len(sweeps.ends)):
        own, opposing = sweeps.ends[place, player], sweeps.ends[place, 1 - player]
        first = (2 * sweeps.ends[place, 2] + player) * sweeps.hands
        won = spread(0)
        for hand in range(sweeps.hands):
            won += sweeps.reach[opposing, hand] * load(sweeps.wins, first + hand, 0)
        store(sweeps.value, own, 0, load(sweeps.value, own, 0) + won)


@step
def _back_up(sweeps: _Sweeps, update: Update, node: int, before: int) -> None:
    """It leaves the children's values at 0, for the next iteration."""
    tree, value, mixed = sweeps.tree, sweeps.value, spread(0)
    for child in children_of(tree, node):
        mixed += load(sweeps.strategy, child, 0) * load(value, child, 0)
    store(value, before, 0, load(value, before, 0) + mixed)
    for child in children_of(tree, node):
        learn(tree, update, child, 0, load(value, child, 0) - mixed)
        store(value, child, 0, 0)
    _match_regrets(sweeps, node)


@step
def _match_regrets(sweeps: _Sweeps, node: int) -> None:
    tree, wanted = sweeps.tree, spread(0)
    for child in children_of(tree, node):
        wanted += max(load(tree.preference, child, 0), 0)
    scale, default = where(wanted > 0, 1 / wanted, 0), where(wanted > 0, 0, 1)
    for child in children_of(tree, node):
        store(sweeps.strategy, child, 0, default + scale * max(load(tree.preference, child, 0), 0))
        default = spread(0)
