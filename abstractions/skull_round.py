"""A heads-up Skull round as two graphs, one a player, found by playing out the rules.

A graph's slots hold the chance that its player is in some situation. Its forks pass that chance on
to later slots: by the player's choice, or in fixed shares. Slot 0 starts the round with the skull
and slot 1 without. Each leaf, a way for the round to end, has two slots in each graph: for going
on with the skull, and without. Seat 0 owns the subgame.
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_fallback import fallback_action, is_at_match_point
from bluffkit.abstractions.subgame_keys import index_of_standing, key_of
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull import Position, Standing
from bluffkit.runtime.portable import portable

OWNER, OPPONENT = 0, 1
FIXED = -1  # the key of a fork that is not a choice
OWNER_WON, OWNER_LOST = -1, -2  # in place of a leaf's next standing
FIRST_LEAF_SLOT = 2


class Graph(NamedTuple):
    source: NDArray[np.int32]  # [fork] in order: a slot is filled before it is read
    key: NDArray[np.int32]  # [fork]
    first_edge: NDArray[np.int32]  # [fork + 1]
    target: NDArray[np.int32]  # [edge]
    action: NDArray[np.int32]  # [edge]
    share: NDArray[np.float64]  # [edge] if fixed, and otherwise the fallback's
    slots: int


class RoundGraphs(NamedTuple):
    own: Graph
    opposing: Graph
    leaf_key: NDArray[np.int32]  # [leaf]
    leaf_standing: NDArray[np.int32]  # [leaf]


def standings_of(rules: SkullRules) -> list[list[Standing]]:
    """Every heads-up standing, in levels that each lead only to the level before."""
    levels = defaultdict(list)
    discs, scores = range(1, rules.flowers + 2), range(rules.wins)
    for own, other, *score, starter in itertools.product(discs, discs, scores, scores, range(2)):
        standing = Standing(tally.pack([own, other]), tally.pack(score), starter, rules.wins)
        levels[own + other - sum(score)].append(standing)
    return [levels[level] for level in sorted(levels)]


@functools.cache
def round_graphs(standing: Standing) -> RoundGraphs:
    shape = _shape(standing.discs, standing.starter)
    standing_indices = [_standing_after(end._replace(standing=standing)) for end in shape.ends]
    own, opposing = (
        _at_bay(standing.discs, standing.starter, seat)
        if is_at_match_point(standing, 1 - seat)
        else shape.graphs[seat]
        for seat in (OWNER, OPPONENT)
    )
    return RoundGraphs(own, opposing, shape.leaf_key, np.array(standing_indices, np.int32))


@functools.cache
def _at_bay(discs: int, starter: int, seat: int) -> Graph:
    """The seat's graph, with the fallback's shares for when its rival is at match point."""
    graph = _shape(discs, starter).graphs[seat]
    actions, shares = graph.action.tolist(), graph.share.tolist()
    for fork, position, secret in choices_of(Standing(discs, 0, starter, 1), seat):
        fallback = fallback_action(position, secret)
        for edge in edges_of(graph, fork):
            shares[edge] = float(actions[edge] == fallback)
    return graph._replace(share=np.array(shares))


def graphs_from(
    position: Position, closing: int | None, secrets: Sequence[Sequence[int]]
) -> tuple[RoundGraphs, list[tuple[int, Position, int]]]:
    """The rest of a round, and the owner's choices in it.

    The first fork of each graph shares slot 0 out among that seat's secrets. If the bidding is
    over, this is its last position, and `closing` the action that ended it.
    """
    shape = _Shape(position, closing, secrets)
    standing_indices = np.array(list(map(_standing_after, shape.ends)), np.int32)
    return RoundGraphs(*shape.graphs, shape.leaf_key, standing_indices), shape.choices[OWNER]


def choices_of(standing: Standing, seat: int) -> list[tuple[int, Position, int]]:
    """Each fork at which the seat chooses, with a position and a secret that lead to it."""
    choices = _shape(standing.discs, standing.starter).choices[seat]
    return [
        (fork, position._replace(standing=standing), secret) for fork, position, secret in choices
    ]


def _standing_after(end: Position) -> int:
    standing = skull.standing_after(end)
    if skull.is_won(standing):
        return OWNER_WON if standing.starter == OWNER else OWNER_LOST
    return index_of_standing(standing, OWNER)


_Slot = tuple[str, int, int]  # its kind, and two numbers that tell it from others of that kind
_Edge = tuple[_Slot, int, float]  # target, action, share


class _Shape:
    """What does not depend on the scores."""

    def __init__(
        self, start: Position, closing: int | None = None, secrets: Sequence[Sequence[int]] = ()
    ) -> None:
        self._forks: list[list[tuple[_Slot, int, list[_Edge]]]] = [[], []]
        self.choices: list[list[tuple[int, Position, int]]] = [[], []]
        self._leaves: dict[int, int] = {}
        self.ends: list[Position] = []
        first = {skull.IN_HAND: ("start", 0, 0), skull.NO_SKULL: ("start", 0, 1)}
        slots = [{secret: ("root", 0, secret) for secret in own} for own in secrets]
        for forks, own in zip(self._forks, slots, strict=False):
            forks.append((("start", 0, 0), FIXED, [(slot, 0, 1.0) for slot in own.values()]))
        if closing is None:
            self._visit(start, slots or [first, first])
        else:
            self._resolve(start, closing, slots)
        self.graphs = self._graph(OWNER), self._graph(OPPONENT)
        self.leaf_key = np.array(list(self._leaves), np.int32)

    def _visit(self, position: Position, slots: list[dict[int, _Slot]]) -> None:
        """`slots` has, for each seat, the slot of each secret that it can hold here."""
        seat = position.seat
        followers: dict[int, dict[int, _Slot]] = defaultdict(dict)  # by what others see
        for secret, slot in slots[seat].items():
            edges = []
            for action in skull.actions_in(skull.legal_actions(position, secret)):
                then = tally.count(skull.after(position, secret * tally.one(seat), action)[1], seat)
                target = ("move", len(self._forks[seat]), action)
                followers[max(action, skull.LAY_SKULL)][then] = target
                edges.append((target, action))
            self._add_choice(seat, slot, position, secret, edges)
        for action, own in followers.items():
            following = [own if other == seat else slots[other] for other in range(2)]
            after = skull.after(position, 0, action)[0]
            if after.phase < skull.TURNING:
                self._visit(after, following)
            else:
                self._resolve(position, action, following)

    def _add_choice(
        self,
        seat: int,
        slot: _Slot,
        position: Position,
        secret: int,
        edges: list[tuple[_Slot, int]],
    ) -> None:
        fallback = fallback_action(position, secret)
        self.choices[seat].append((len(self._forks[seat]), position, secret))
        shared = [(target, action, float(action == fallback)) for target, action in edges]
        self._forks[seat].append((slot, key_of(position, secret), shared))

    def _resolve(self, position: Position, action: int, slots: list[dict[int, _Slot]]) -> None:
        """Lead each secret to the leaves that it allows, once the bidding is over."""
        allowing: dict[int, tuple[Position, list[set[int]]]] = {}
        for secrets in itertools.product(*slots):
            packed = tally.pack(secrets)
            shown = skull.after(position, packed, action)[0]
            while shown.phase == skull.TURNING:
                shown = skull.after(shown, packed, fallback_action(shown, 0))[0]
            _, allowed = allowing.setdefault(shown.phase, (shown, [set(), set()]))
            for seat, secret in enumerate(secrets):
                allowed[seat].add(secret)

        for shown, allowed in allowing.values():
            end = (
                shown
                if shown.phase == skull.SUCCEEDED
                else skull.after(shown, 0, skull.GIVE_UP_SKULL)[0]
            )
            leaf = self._leaves.setdefault(key_of(end, 0), len(self._leaves))
            self.ends.append(end)
            keeps, lacks = ("leaf", leaf, 0), ("leaf", leaf, 1)
            for seat in range(2):
                pays = seat == shown.auction.bidder and shown.phase != skull.SUCCEEDED
                chooses = pays and shown.phase == skull.GIVING_UP
                for secret in sorted(allowed[seat]):
                    lost = skull.chance_of_losing_skull(shown, secret) if pays else 0.0
                    lost = 1.0 if secret == skull.NO_SKULL else lost
                    shares = (
                        {("giving", leaf, 0): 1.0} if chooses else {keeps: 1 - lost, lacks: lost}
                    )
                    edges = [(target, 0, share) for target, share in shares.items() if share]
                    self._forks[seat].append((slots[seat][secret], FIXED, edges))
                if chooses:
                    legal = skull.actions_in(skull.legal_actions(shown, secret))
                    targets = [(keeps if a == skull.GIVE_UP_FLOWER else lacks, a) for a in legal]
                    self._add_choice(seat, ("giving", leaf, 0), shown, secret, targets)

    def _graph(self, seat: int) -> Graph:
        named = [("start", 0, kind) for kind in range(2)]
        named += [("leaf", leaf, kind) for leaf in range(len(self._leaves)) for kind in range(2)]
        numbers = {slot: number for number, slot in enumerate(named)}
        forks = self._forks[seat]
        edges = [edge for _, _, fork_edges in forks for edge in fork_edges]
        targets = [numbers.setdefault(target, len(numbers)) for target, _, _ in edges]
        return Graph(
            np.array([numbers[source] for source, _, _ in forks], np.int32),
            np.array([key for _, key, _ in forks], np.int32),
            np.cumsum([0, *(len(fork_edges) for _, _, fork_edges in forks)], dtype=np.int32),
            np.array(targets, np.int32),
            np.array([action for _, action, _ in edges], np.int32),
            np.array([share for _, _, share in edges]),
            len(numbers),
        )


@functools.cache
def _shape(discs: int, starter: int) -> _Shape:
    return _Shape(skull.opening(Standing(discs, 0, starter, skull.MAX_WINS)))


@portable
def edges_of(graph: Graph, fork: int) -> range:
    return range(graph.first_edge[fork], graph.first_edge[fork + 1])
