"""Walk a game once, into the arrays of its sequence form (von Stengel 1996)."""

import math
import time
from array import array
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.games.checks import BrokenGameError, actions_at, inconsistent, outcomes_at, playing
from bluffkit.games.keys import has_sampled_chance, key_function, keyings_of
from bluffkit.games.line import Line
from bluffkit.games.names import game_string, rules_of_game, short_name
from bluffkit.games.tree import GameTree, TreeGame
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.figures import in_bytes
from bluffkit.runtime.memory import memory_in_use, room_within
from bluffkit.runtime.progress import Progress
from bluffkit.solvers.sequence_form.layout import Indices, Layout, Treeplex, lay_out
from bluffkit.solvers.sequence_form.payoffs import Entries, Payoffs, arrange, entries_of, load_of
from bluffkit.solvers.sequence_form.size import estimate_states
from bluffkit.solvers.sequence_form.written import walk_tree

_BYTES_A_STATE = 150  # at the peak, measured on liars_dice and three-player Leduc, and rounded up
_WALK_SHARE = 0.4  # of the memory at hand; building the matrices needs the rest
_ESTIMATE_AFTER = 0.3  # seconds; small games are walked by then
_LARGE_TREE = 50_000  # nodes; for fewer, a kernel is not worth compiling
_ROUNDED = 1e-4  # of the stakes: how far sums may differ in a game that was typed in decimals


@dataclass(frozen=True)
class SequenceForm:
    game: str
    states: int
    treeplexes: list[Treeplex]
    layout: Layout
    slot: Indices  # [all players' sequences]
    payoffs: Payoffs
    keys: list[list[str]]  # [player][infoset] its information state
    actions: list[NDArray[np.int64]]  # [player][sequence] its last action
    offsets: NDArray[np.int64]  # [player + 1] where each starts among all players' sequences
    stakes: float  # a typical difference between two payoffs, for the player to whom it is least
    constant_sum: float | None  # the least sum of the payoffs, if only rounding parts the sums
    keying: str  # what the keys are
    answers: NDArray[np.float64]  # [all players' sequences] if the walk asked for any
    visits: "Visits | None"  # if the walk kept them


class Visits(NamedTuple):
    """The tree itself, in the order of the walk, which takes each state's last child first."""

    depth: NDArray[np.int64]  # [state]
    mover: NDArray[np.int64]  # [state]
    first: NDArray[np.int64]  # [state] of its mover's own sequences
    chance: NDArray[np.float64]  # [state] that chance's moves lead there
    returns: NDArray[np.float64]  # [ending, player]


# Given one state of an infoset, with its player, key and actions: a number for each action.
Asker = Callable[[pyspiel.State, int, str, list[int]], list[float]]
_SAMPLING = "--engine monte_carlo"


class UnwalkableError(InputError):
    """The game has no sequence form that fits, though it can be sampled."""


class _ForgetfulError(UnwalkableError):
    pass


def compile_game(
    game: pyspiel.Game,
    progress: Progress,
    ask: Asker | None = None,
    memory: float | None = None,
    keying: str | None = None,
    keeps_visits: bool = False,
) -> SequenceForm:
    """`memory` is in bytes, for the whole process."""
    if has_sampled_chance(game):
        raise UnwalkableError(
            f"{short_name(game)} has sampled chance: it does not list the outcomes that CFR sums "
            f"over; try {_SAMPLING}"
        )
    *preferred, last = [keying] if keying else keyings_of(game)
    with playing(short_name(game)):
        for each in preferred:
            with suppress(_ForgetfulError, BrokenGameError):  # the whole history will mend either
                return _Walker(game, each, progress, ask, memory).walk(keeps_visits)
        return _Walker(game, last, progress, ask, memory).walk(keeps_visits)


class _Walker:
    def __init__(
        self,
        game: pyspiel.Game,
        keying: str,
        progress: Progress,
        ask: Asker | None,
        memory: float | None,
    ) -> None:
        self._game, self._keying, self._progress, self._ask = game, keying, progress, ask
        self._key_of = key_function(game.new_initial_state(), keying)
        players = range(game.num_players())
        self._infosets: dict[int, dict[str, int]] = {player: {} for player in players}
        self._parent = [array("I") for _ in players]
        self._first = [array("I", [1]) for _ in players]
        self._actions = [array("q", [-1]) for _ in players]
        self._answers = [array("d", [1.0]) for _ in players]
        self._ends, self._chances, self._returns = array("I"), array("d"), array("d")
        self._room, self._used_before = room_within(memory), memory_in_use()
        self._estimate: float | None = None

    def walk(self, keeps_visits: bool) -> SequenceForm:
        """Depth first, on a stack of our own, so that no game is too deep."""
        is_plain = isinstance(self._game, TreeGame) and not (keeps_visits or self._ask)
        if is_plain and len(self._game.tree.mover) >= _LARGE_TREE and self._took(self._game.tree):
            return self._sequence_form(len(self._game.tree.mover), None)
        line, depth, chance, sequences = Line(self._game), 0, 1.0, (0,) * len(self._first)
        state, waiting = line.root, list[tuple[int, int, float, tuple[int, ...]]]()
        first, visits = 0, array("d")
        states, next_look = 0, time.monotonic() + _ESTIMATE_AFTER
        while True:
            states += 1
            player = state.current_player()
            if player == TERMINAL:
                self._ends.extend(sequences)
                self._chances.append(chance)
                self._returns.extend(state.returns())
            elif player == CHANCE:
                for action, share in outcomes_at(state):
                    waiting.append((depth + 1, action, chance * share, sequences))
            else:
                actions = state.legal_actions() if player in self._infosets else actions_at(state)
                first = self._first_sequence(state, player, sequences[player], actions)
                before, after = sequences[:player], sequences[player + 1 :]
                for sequence, action in enumerate(actions, first):
                    waiting.append((depth + 1, action, chance, (*before, sequence, *after)))
            if keeps_visits:
                visits.extend((depth, player, first, chance))
            if not waiting:
                return self._sequence_form(states, self._visits(visits) if visits else None)
            if time.monotonic() > next_look:
                self._look_ahead(states)
                next_look = time.monotonic() + 0.1
            depth, action, chance, sequences = waiting.pop()
            state = line.go_to(depth, action)

    def _took(self, tree: GameTree) -> bool:
        """Whether a kernel could walk it."""
        self._look_ahead(0)
        if (found := walk_tree(tree)) is None:
            return False
        mover, entry = np.asarray(tree.mover), np.asarray(tree.entry)
        firsts = found.first_node[np.argsort(found.first_sequence)]
        for node in firsts[firsts >= 0].tolist():
            player, actions = tree.mover[node], tree.action[tree.edges(node)]
            self._infosets[player][tree.keys[tree.entry[node]]] = len(self._parent[player])
            self._parent[player].append(found.sequences[node, player])
            self._actions[player].extend(actions)
            self._first[player].append(len(self._actions[player]))
        endings = found.order[mover[found.order] == TERMINAL]
        self._ends.frombytes(found.sequences[endings].tobytes())
        self._chances.frombytes(found.chance[endings].tobytes())
        places = entry[endings, None] + np.arange(tree.players)
        self._returns.frombytes(np.asarray(tree.payoffs)[places].tobytes())
        return True

    def _first_sequence(
        self, state: pyspiel.State, player: int, parent: int, actions: list[int]
    ) -> int:
        infosets, first = self._infosets[player], self._first[player]
        key = self._key_of(state, player)
        infoset = infosets.setdefault(key, len(infosets))
        if infoset == len(self._parent[player]):
            actions_at(state)  # the infoset's other states must have the same
            self._parent[player].append(parent)
            self._actions[player].extend(actions)
            first.append(first[-1] + len(actions))
            if self._ask is not None:
                self._answers[player].extend(self._ask(state, player, key, actions))
        elif self._parent[player][infoset] != parent:
            raise _ForgetfulError(
                f"{short_name(self._game)} has imperfect recall: at {key!r:.60} player {player} "
                "has forgotten an earlier move or observation, so exploitability cannot be "
                f"measured; make its information states remember, or try {_SAMPLING}, which "
                "promises no equilibrium there"
            )
        elif self._actions[player][first[infoset] : first[infoset + 1]].tolist() != actions:
            raise inconsistent(player, key)
        return first[infoset]

    def _look_ahead(self, states: int) -> None:
        if self._estimate is None:
            self._estimate, whole = estimate_states(self._game)
            fitting = self._room / _BYTES_A_STATE
            if self._estimate > math.log10(fitting):
                size = f"{int(10 ** (self._estimate % 1))}e{int(self._estimate)}"
                self._refuse(
                    f"it has {'about' if whole else 'more than'} {size} states, and the "
                    f"{in_bytes(self._room)} at hand hold about {fitting:.0e}"
                )
        if (used := memory_in_use() - self._used_before) > _WALK_SHARE * self._room:
            self._refuse(
                f"its first {states:,} states would take about {in_bytes(used / _WALK_SHARE)} to "
                f"solve, and {in_bytes(self._room)} are at hand"
            )
        fraction = min(states / 10**self._estimate, 0.99)
        self._progress("Walking the game", f"{states:,} states", fraction)

    def _refuse(self, reason: str) -> NoReturn:
        advice = _SAMPLING if rules_of_game(self._game) is None else "its usual engine"
        raise UnwalkableError(
            f"{short_name(self._game)} is too large: {reason}; try smaller parameters, or {advice}"
        )

    def _visits(self, noted: "array[float]") -> Visits:
        *whole, chance = np.frombuffer(noted).reshape(-1, 4).T
        returns = np.array(self._returns).reshape(-1, len(self._first))
        return Visits._make((*np.array(whole, np.int64), chance, returns))

    def _sequence_form(self, states: int, visits: Visits | None) -> SequenceForm:
        treeplexes = [
            Treeplex(np.array(parent, np.uint32), np.array(first, np.uint32))
            for parent, first in zip(self._parent, self._first, strict=True)
        ]
        offsets = np.cumsum([0, *(first[-1] for first in self._first)])
        (stakes, constant_sum), entries = self._stakes_and_sum(), self._entries(offsets)
        del self._ends, self._chances, self._returns
        layout, slot = lay_out(treeplexes, map(load_of, entries, offsets, offsets[1:]))
        return SequenceForm(
            game_string(self._game),
            states,
            treeplexes,
            layout,
            slot,
            arrange(entries, layout, slot),
            [list(infosets) for infosets in self._infosets.values()],
            [np.array(actions, np.int64) for actions in self._actions],
            offsets,
            stakes,
            constant_sum,
            self._keying,
            np.concatenate(self._answers),
            visits,
        )

    def _stakes_and_sum(self) -> tuple[float, float | None]:
        returns = np.frombuffer(self._returns).reshape(-1, len(self._first))
        if not np.isfinite(returns).all():
            raise BrokenGameError("has a payoff that is not a finite number")
        stakes = min(filter(None, map(_typical_difference, returns.T)), default=1.0)
        sums, largest = returns.sum(axis=1), max(returns.max(), -returns.min())
        is_constant = np.ptp(sums) <= max(_ROUNDED * stakes, 1e-14 * largest)
        return stakes, float(sums.min()) if is_constant else None

    def _entries(self, offsets: NDArray[np.int64]) -> list[Entries]:
        players, chances = len(self._first), np.frombuffer(self._chances)
        ends = np.frombuffer(self._ends, np.uint32).reshape(-1, players)
        returns = np.frombuffer(self._returns).reshape(-1, players)
        ends += offsets[:-1].astype(np.uint32)
        return [entries_of(ends, chances * returns[:, p], p) for p in range(players)]


def _typical_difference(payoffs: NDArray[np.float64]) -> float:
    """By medians, so that one huge penalty hides no small difference. 0 if all are equal."""
    distinct = np.unique(payoffs)
    distances = np.sort(np.abs(distinct - distinct[(len(distinct) - 1) // 2]))
    return float(distances[len(distances) // 2])
