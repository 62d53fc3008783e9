"""A game that is written out node by node: a Gambit file's, or a copy of one that has no name."""

import hashlib
import itertools
import json
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.archive import (
    Format,
    is_index,
    pack_texts,
    read_archive,
    reading,
    require,
    unpack_texts,
    vector,
    write_archive,
)

GAME_FORMAT = Format("game", 1)
INFORMATION_STATES = "information_states"
MOST_PLAYERS = 1000
_VECTORS = ("mover", "entry", "first_edge", "action", "chance", "child", "payoffs")


class GameTree:
    """Nodes are added in prefix order: each before its subtrees, and those from first to last."""

    def __init__(self, players: int) -> None:
        self.players = players
        self.mover = array("q")  # [node]
        self.entry = array("q")  # [node] its key, or where its payoffs begin
        self.first_edge = array("q", [0])  # [node + 1]
        self.action, self.chance, self.child = array("q"), array("d"), array("q")  # [edge]
        self.payoffs = array("d")
        self.keys: list[str] = []
        self.labels: dict[int, Sequence[str]] = {}  # by node, its actions' names; not stored
        self._key_index: dict[str, int] = {}
        self._open_edges: list[int] = []

    def add_ending(self, payoffs: Sequence[float]) -> None:
        self._add(TERMINAL, len(self.payoffs), (), ())
        self.payoffs.extend(payoffs)

    def add_endings(self, payoffs: NDArray[np.float64]) -> None:
        """[ending, player] for all the moves of the node that was added last."""
        count, node, start = len(payoffs), len(self.mover), len(self.payoffs)
        self.child[-count:] = array("q", range(node, node + count))
        del self._open_edges[-count:]
        self.mover.extend([TERMINAL] * count)
        self.entry.extend(range(start, start + payoffs.size, self.players))
        self.first_edge.extend([len(self.action)] * count)
        self.payoffs.frombytes(payoffs.tobytes())

    def add_chance(self, actions: Sequence[int], chances: Sequence[float]) -> None:
        self._add(CHANCE, 0, actions, chances)

    def add_choice(self, player: int, key: str, actions: Sequence[int]) -> None:
        entry = self._key_index.setdefault(key, len(self.keys))
        if entry == len(self.keys):
            self.keys.append(key)
        self._add(player, entry, actions, [0.0] * len(actions))

    def _add(
        self, mover: int, entry: int, actions: Sequence[int], chances: Sequence[float]
    ) -> None:
        if self.mover:
            self.child[self._open_edges.pop()] = len(self.mover)
        self.mover.append(mover)
        self.entry.append(entry)
        if actions:
            self.action.extend(actions)
            self.chance.extend(chances)
            self.child.extend(actions)  # until each comes
            self._open_edges += range(len(self.action) - 1, self.first_edge[-1] - 1, -1)
        self.first_edge.append(len(self.action))

    def edges(self, node: int) -> slice:
        return slice(self.first_edge[node], self.first_edge[node + 1])

    def payoffs_at(self, node: int) -> "array[float]":
        return self.payoffs[self.entry[node] : self.entry[node] + self.players]

    def digest(self) -> str:
        digest = hashlib.sha256(json.dumps([self.players, self.keys]).encode())
        for name in _VECTORS:
            digest.update(getattr(self, name))
        return digest.hexdigest()


class TreeGame(pyspiel.Game):  # type: ignore[misc]
    """`keying` says what its keys were in the game that it is a copy of."""

    def __init__(
        self, tree: GameTree, name: str, fingerprint: str = "", keying: str = INFORMATION_STATES
    ) -> None:
        self.tree, self.name, self.keying = tree, name, keying
        self.fingerprint = fingerprint or tree.digest()
        payoffs = np.array(tree.payoffs).reshape(-1, tree.players)
        sums, kinds = payoffs.sum(axis=1), pyspiel.GameType
        is_constant, is_lot = np.ptp(sums) == 0, np.array(tree.mover) == CHANCE
        by_edge = np.repeat(is_lot, np.diff(tree.first_edge))
        kind = kinds(
            short_name="bluffkit_tree",
            long_name="A game tree",
            dynamics=kinds.Dynamics.SEQUENTIAL,
            chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
            information=kinds.Information.IMPERFECT_INFORMATION,
            utility=kinds.Utility.CONSTANT_SUM if is_constant else kinds.Utility.GENERAL_SUM,
            reward_model=kinds.RewardModel.TERMINAL,
            max_num_players=tree.players,
            min_num_players=tree.players,
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=False,
            provides_observation_tensor=False,
        )
        info = pyspiel.GameInfo(
            num_distinct_actions=int(np.array(tree.action)[~by_edge].max(initial=0)) + 1,
            max_chance_outcomes=int(np.array(tree.action)[by_edge].max(initial=0)) + 1,
            num_players=tree.players,
            min_utility=float(payoffs.min()),
            max_utility=float(payoffs.max()),
            utility_sum=float(sums[0]) if is_constant else None,
            max_game_length=len(tree.mover),
        )
        super().__init__(kind, info, {})

    def new_initial_state(self) -> "TreeState":
        return TreeState(self)

    def make_py_observer(self, *_: Any) -> "_Observer":
        return _Observer()

    def save(self, path: Path) -> None:
        header = {"game": self.name, "fingerprint": self.fingerprint, "keying": self.keying}
        arrays = {name: np.array(getattr(self.tree, name)) for name in _VECTORS}
        arrays |= pack_texts(self.tree.keys)
        write_archive(path, GAME_FORMAT, header | {"players": self.tree.players}, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = read_archive(path, GAME_FORMAT)
        with reading(path, GAME_FORMAT):
            tree = GameTree(int(header["players"]))
            tree.keys = unpack_texts(arrays)
            for name in _VECTORS:
                own = getattr(tree, name)
                own[:] = array(
                    own.typecode, vector(arrays, name, np.dtype(own.typecode).type).tobytes()
                )
            mover, entry, first_edge, _, chance, child, payoffs = map(arrays.__getitem__, _VECTORS)
            counts, is_ending = np.diff(first_edge), mover == TERMINAL
            require(
                1 <= tree.players <= MOST_PLAYERS,
                is_index(first_edge, len(tree.action)),
                len(chance) == len(child) == len(tree.action),
                is_ending | (mover >= CHANCE) & (mover < tree.players),
                is_ending == (counts == 0),
                (child > np.repeat(np.arange(len(mover)), counts)) & (child < len(mover)),
                entry >= 0,
                entry[mover >= 0] < len(tree.keys),
                entry[is_ending] + tree.players <= len(payoffs),
            )
            return cls(tree, *(str(header[key]) for key in ("game", "fingerprint", "keying")))


class _Place(NamedTuple):
    tree: GameTree
    node: int

    def __deepcopy__(self, _: Any) -> Self:
        return self  # OpenSpiel clones by deep copy


class TreeState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: TreeGame) -> None:
        super().__init__(game)
        self.place = _Place(game.tree, 0)

    def current_player(self) -> int:
        return self.place.tree.mover[self.place.node]

    def is_terminal(self) -> bool:
        return self.current_player() == TERMINAL

    def returns(self) -> list[float]:
        tree, node = self.place
        return tree.payoffs_at(node).tolist() if self.is_terminal() else [0.0] * tree.players

    def chance_outcomes(self) -> list[tuple[int, float]]:
        tree, node = self.place
        return list(zip(tree.action[tree.edges(node)], tree.chance[tree.edges(node)], strict=True))

    def information_state_string(self, player: int | None = None) -> str:
        """A tree says what a player knows only where that player moves."""
        tree, node = self.place
        is_mover = tree.mover[node] >= 0 and player in (None, tree.mover[node])
        return tree.keys[tree.entry[node]] if is_mover else ""

    def _legal_actions(self, _: int) -> list[int]:
        tree, node = self.place
        return tree.action[tree.edges(node)].tolist()

    def _apply_action(self, action: int) -> None:
        tree, node = self.place
        edges = tree.edges(node)
        edge = edges.start + action  # unless the actions have gaps
        if not (edges.start <= edge < edges.stop and tree.action[edge] == action):
            edge = tree.action.index(action, edges.start, edges.stop)
        self.place = _Place(tree, tree.child[edge])

    def _action_to_string(self, _: int, action: int) -> str:
        labels = self.place.tree.labels.get(self.place.node, ())
        return next(itertools.islice(labels, action, None), "") or str(action)

    def __str__(self) -> str:
        return f"node {self.place.node}"


class _Observer:
    """OpenSpiel's own algorithms read information states through this."""

    def __init__(self) -> None:
        self.tensor, self.dict = None, dict[str, Any]()

    def set_from(self, state: TreeState, player: int) -> None:
        pass

    def string_from(self, state: TreeState, player: int) -> str:
        return state.information_state_string(player)
