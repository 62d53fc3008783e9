"""A table for any OpenSpiel game: one row for each information state that it can reach."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bluffkit.policies.table import Advice, Table
from bluffkit.rules.base import Rules
from bluffkit.runtime.archive import (
    Arrays,
    is_index,
    pack_texts,
    require,
    under,
    unpack_texts,
    vector,
    within,
)
from bluffkit.runtime.errors import InputError, check_whole

if TYPE_CHECKING:
    import pyspiel
    from open_spiel.python.policy import Policy

    from bluffkit.games.keys import Key

KEYINGS = ("information_states", "histories", "observations")  # as in games/keys.py


class PlayerRows(NamedTuple):
    """One player's."""

    keys: list[str]
    first_entry: NDArray[np.int64]  # [row + 1]
    action: NDArray[np.int64]  # [entry]
    chance: NDArray[np.float64]  # [entry]
    reach: NDArray[np.float64] | None = None  # [row] kept if the game cannot be loaded to find it
    names: list[str] | None = None  # [entry] of its action; likewise

    @classmethod
    def of(cls, rows: Mapping[str, Sequence[tuple[int, float]]]) -> Self:
        entries = [entry for moves in rows.values() for entry in moves]
        return cls(
            list(rows),
            np.cumsum([0, *map(len, rows.values())], dtype=np.int64),
            np.array([action for action, _ in entries], np.int64),
            np.array([chance for _, chance in entries], np.float64),
        )


class SequenceTable(Table):
    def __init__(
        self, game: str | Rules, players: list[PlayerRows], keying: str = KEYINGS[0]
    ) -> None:
        super().__init__(game, "none")
        self.players, self._keying = players, keying
        self.fingerprint: str | None = None  # of a game that its string does not identify

    @property
    def kind(self) -> str:
        return self._keying

    @functools.cached_property
    def _row_of(self) -> list[dict[str, int]]:
        return [{key: row for row, key in enumerate(rows.keys)} for rows in self.players]

    def lookup(self, player: int, information_state: str, legal_actions: Sequence[int]) -> Advice:
        """The chances of OpenSpiel's actions. The fallback is even over the legal ones."""
        check_whole("player", player, 0, len(self.players) - 1)
        row = self._row_of[player].get(information_state)
        if row is None:
            return Advice({action: 1 / len(legal_actions) for action in legal_actions}, True)
        rows = self.players[player]
        entries = slice(rows.first_entry[row], rows.first_entry[row + 1])
        moves = zip(rows.action[entries].tolist(), rows.chance[entries].tolist(), strict=True)
        return Advice(dict(moves), False)

    def to_openspiel(self, game: "pyspiel.Game") -> "Policy":
        policy = super().to_openspiel(game)
        policy.keying = self._keying  # whoever measures it must tell as many states apart
        return policy

    def _check_loaded(self, game: "pyspiel.Game") -> None:
        from bluffkit.games.content import check_content, is_what_it_is_called
        from bluffkit.games.tree import TreeGame

        if self.fingerprint is not None:
            check_content(game, self._keying, self.fingerprint, self.game, "table")
            return
        super()._check_loaded(game)
        keys = (key for rows in self.players for key in rows.keys)
        if isinstance(game, TreeGame) and not set(game.tree.keys).issuperset(keys):
            raise InputError(f"the table is for {self.game} as OpenSpiel misread it: solve again")
        if self.rules is None and is_what_it_is_called(game) is False:
            raise InputError(f"the table was solved for {self.game}; this game has only its name")

    def action_probabilities(self, state: "pyspiel.State", player: int) -> dict[int, float]:
        key, legal = (
            _key_function()(state, self._keying)(state, player),
            state.legal_actions(player),
        )
        moves = self.lookup(player, key, legal).moves
        if not moves.keys() <= set(legal):
            raise InputError(f"the table is not for this game: at {key!r:.60} its move is illegal")
        return moves

    def header(self) -> dict[str, Any]:
        return super().header() | ({"fingerprint": self.fingerprint} if self.fingerprint else {})

    def describe_as(self, header: Mapping[str, Any]) -> None:
        super().describe_as(header)
        self._keying, self.fingerprint = header["kind"], header.get("fingerprint")

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {}
        for player, rows in enumerate(self.players):
            own = {name: array for name, array in rows._asdict().items() if array is not None}
            own |= under("names", pack_texts(own.pop("names"))) if "names" in own else {}
            arrays |= under(f"player{player}", pack_texts(own.pop("keys")) | own)
        return arrays

    @classmethod
    def from_arrays(cls, game: str | Rules, arrays: Arrays) -> Self:
        count = sum(name.endswith("/chance") for name in arrays)
        return cls(game, [_checked_rows(within(f"player{p}", arrays)) for p in range(count)])


@functools.cache
def _key_function() -> "Callable[[pyspiel.State, str], Key]":
    from bluffkit.games.keys import key_function  # reading a table must not load OpenSpiel

    return key_function


def _checked_rows(arrays: Arrays) -> PlayerRows:
    keys, chance = unpack_texts(arrays), vector(arrays, "chance", np.float64)
    first_entry, action = (vector(arrays, name, np.int64) for name in ("first_entry", "action"))
    reach = vector(arrays, "reach", np.float64) if "reach" in arrays else None
    names = unpack_texts(within("names", arrays)) if within("names", arrays) else None
    require(
        names is None or len(names) == len(action),
        len(keys) + 1 == len(first_entry),
        len(action) == len(chance),
        is_index(first_entry, len(chance)),
        np.diff(first_entry) > 0,
        chance >= 0,
        reach is None or (len(reach) == len(keys) and np.isfinite(reach).all()),
    )
    require(np.abs(np.add.reduceat(chance, first_entry[:-1]) - 1) < 1e-9)
    return PlayerRows(keys, first_entry, action, chance, reach, names)
