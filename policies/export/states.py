"""The information states of any OpenSpiel game's table, as records."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from bluffkit.policies.export.records import Batch, Filter, Record, batch_of, shares, unreadable
from bluffkit.policies.sequence_table import Rows, SequenceTable
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.errors import InputError

_MOST_PLAYERS = 1000


def state_batches(table: SequenceTable, wanted: Filter) -> Iterator[Batch]:
    reach = _reach(table)
    for player, rows in enumerate(table._players):
        for key in rows.keys if wanted.allows(f"player {player}") else ():
            if reach[player, key] >= wanted.least_reach:
                chances = table.lookup(player, key, ()).moves
                moves = {f"action {action}": chance for action, chance in chances.items()}
                # In quotes, no spreadsheet takes a state for a number or a formula.
                position = json.dumps(key, ensure_ascii=False)
                yield batch_of(
                    [Record(f"player {player}", position, "", reach[player, key], moves)]
                )


def _reach(table: SequenceTable) -> dict[tuple[int, str], float]:
    from bluffkit.games.loading import load_game  # only this kind of export needs OpenSpiel

    reach: dict[tuple[int, str], float] = defaultdict(float)
    waiting = [(load_game(table.game).new_initial_state(), 1.0)]
    while waiting:
        state, chance = waiting.pop()
        player = state.current_player()
        if player == TERMINAL:
            continue
        if player == CHANCE:
            outcomes = state.chance_outcomes()
        else:
            reach[player, state.information_state_string(player)] += chance
            outcomes = table._action_probabilities(state, player).items()
        waiting += [(state.child(action), chance * share) for action, share in outcomes if share]
    return reach


def read_states(game: str, players: int, records: Iterable[Record]) -> SequenceTable:
    found: list[dict[str, list[tuple[int, float]]]] = [
        {} for _ in range(min(players, _MOST_PLAYERS))
    ]
    for record in records:
        try:
            moves = [(int(move.removeprefix("action ")), p) for move, p in shares(record)]
            key = json.loads(record.position)
            found[abs(int(record.round.removeprefix("player ")))][key + ""] = moves
        except (LookupError, TypeError, ValueError) as error:
            raise (error if isinstance(error, InputError) else unreadable(record)) from None
    return SequenceTable(game, [_rows(rows) for rows in found])


def _rows(rows: dict[str, list[tuple[int, float]]]) -> Rows:
    entries = [entry for moves in rows.values() for entry in moves]
    return Rows(
        list(rows),
        np.cumsum([0, *map(len, rows.values())], dtype=np.int64),
        np.array([action for action, _ in entries], np.int64),
        np.array([chance for _, chance in entries], np.float64),
    )
