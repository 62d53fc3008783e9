"""A table for any OpenSpiel game: one row for each information state that it can reach."""

import functools
import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.table import Advice, Table
from bluffkit.rules.base import Rules
from bluffkit.runtime.archive import Arrays, is_index, require, under, vector, within
from bluffkit.runtime.errors import check_whole

if TYPE_CHECKING:
    import pyspiel


class Rows(NamedTuple):
    """One player's."""

    keys: list[str]
    first_entry: NDArray[np.int64]  # [row + 1]
    action: NDArray[np.int64]  # [entry]
    chance: NDArray[np.float64]  # [entry]


class SequenceTable(Table):
    kind = "information_states"

    def __init__(self, game: str | Rules, players: list[Rows]) -> None:
        super().__init__(game, "none")
        self._players = players

    @functools.cached_property
    def _row_of(self) -> list[dict[str, int]]:
        return [{key: row for row, key in enumerate(rows.keys)} for rows in self._players]

    def lookup(self, player: int, information_state: str, legal_actions: Sequence[int]) -> Advice:
        """The chances of OpenSpiel's actions. The fallback is even over the legal ones."""
        check_whole("player", player, 0, len(self._players) - 1)
        row = self._row_of[player].get(information_state)
        if row is None:
            return Advice({action: 1 / len(legal_actions) for action in legal_actions}, True)
        rows = self._players[player]
        entries = slice(rows.first_entry[row], rows.first_entry[row + 1])
        moves = zip(rows.action[entries].tolist(), rows.chance[entries].tolist(), strict=True)
        return Advice(dict(moves), False)

    def _action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        key = state.information_state_string(player)
        return self.lookup(player, key, state.legal_actions(player)).moves

    def _to_arrays(self) -> Arrays:
        arrays: Arrays = {}
        for player, rows in enumerate(self._players):
            keys = [key.encode() for key in rows.keys]
            own = {
                "key_bytes": np.frombuffer(b"".join(keys), np.uint8),
                "first_byte": np.cumsum([0, *map(len, keys)]),
                "first_entry": rows.first_entry,
                "action": rows.action,
                "chance": rows.chance,
            }
            arrays |= under(f"player{player}", own)
        return arrays

    @classmethod
    def _from_arrays(cls, game: str | Rules, arrays: Arrays) -> Self:
        count = sum(name.endswith("/chance") for name in arrays)
        return cls(game, [_checked_rows(within(f"player{p}", arrays)) for p in range(count)])


def _checked_rows(arrays: Arrays) -> Rows:
    text = vector(arrays, "key_bytes", np.uint8).tobytes()
    first_byte, first_entry, action = (
        vector(arrays, name, np.int64) for name in ("first_byte", "first_entry", "action")
    )
    chance = vector(arrays, "chance", np.float64)
    require(
        len(first_byte) == len(first_entry),
        len(action) == len(chance),
        is_index(first_byte, len(text)),
        is_index(first_entry, len(chance)),
        np.diff(first_entry) > 0,
        chance >= 0,
    )
    require(np.abs(np.add.reduceat(chance, first_entry[:-1]) - 1) < 1e-9)
    keys = [text[start:end].decode() for start, end in itertools.pairwise(first_byte.tolist())]
    return Rows(keys, first_entry, action, chance)
