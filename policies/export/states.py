"""The information states of any OpenSpiel game's table, as records."""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from bluffkit.policies.export.records import Batch, Filter, Record, batch_of, shares, unreadable
from bluffkit.policies.sequence_table import PlayerRows, SequenceTable
from bluffkit.rules.referee import CHANCE, TERMINAL
from bluffkit.runtime.errors import InputError

if TYPE_CHECKING:
    import pyspiel

_MOST_PLAYERS = 1000
_SAMPLED_MOVES = 200_000


def state_batches(table: SequenceTable, wanted: Filter) -> Iterator[Batch]:
    if any(rows.reach is None for rows in table.players):
        from bluffkit.games.loading import load_game  # only this kind of export needs OpenSpiel

        players = with_reach(table, load_game(table.game))
    else:
        players = table.players
    for player, rows in enumerate(players):
        assert rows.reach is not None
        for row, (key, reach) in enumerate(zip(rows.keys, rows.reach.tolist(), strict=True)):
            if wanted.allows(f"player {player}") and reach >= wanted.least_reach:
                entries = range(rows.first_entry[row], rows.first_entry[row + 1])
                moves = {_move(rows, entry): float(rows.chance[entry]) for entry in entries}
                # In quotes, no spreadsheet takes a state for a number or a formula.
                position = json.dumps(key, ensure_ascii=False)
                yield batch_of([Record(f"player {player}", position, "", reach, moves)])


def _move(rows: PlayerRows, entry: int) -> str:
    """A reader goes by the number. The quotes keep a name from being taken for a formula."""
    if rows.names is None or not rows.names[entry]:
        return f"action {rows.action[entry]}"
    return f"{json.dumps(rows.names[entry], ensure_ascii=False)} {rows.action[entry]}"


def with_reach(table: SequenceTable, game: "pyspiel.Game") -> list[PlayerRows]:
    """Each row's chance in self-play, and its actions' names. A sampled table is sampled here."""
    from bluffkit.games.keys import key_function
    from bluffkit.games.line import Line

    reach: dict[tuple[int, str], float] = defaultdict(float)
    names: dict[tuple[int, str], dict[int, str]] = defaultdict(dict)
    draws = random.Random(0) if table.solved_with.get("engine") == "monte_carlo" else None
    key_of, games, moves = key_function(game.new_initial_state(), table.kind), 0, 0
    while games == 0 or (draws and moves < _SAMPLED_MOVES):
        line, depth, chance, games = Line(game), 0, 1.0, games + 1
        state, waiting = line.root, list[tuple[int, int, float]]()
        while True:
            player, outcomes, moves = state.current_player(), dict[int, float](), moves + 1
            if player == CHANCE:
                outcomes = dict(state.chance_outcomes())
            elif player != TERMINAL:
                outcomes, row = (
                    table.action_probabilities(state, player),
                    (player, key_of(state, player)),
                )
                reach[row] += chance
                names[row] = names[row] or {a: state.action_to_string(player, a) for a in outcomes}
            if draws and outcomes:
                outcomes = {draws.choices(list(outcomes), list(outcomes.values()))[0]: 1.0}
            waiting += [(depth + 1, each, chance * p) for each, p in outcomes.items() if p]
            if not waiting:
                break
            depth, action, chance = waiting.pop()
            state = line.go_to(depth, action)
    return [
        rows._replace(
            reach=np.array([reach[player, key] / games for key in rows.keys], float),
            names=[
                names[player, key].get(action, "")
                for key, actions in zip(
                    rows.keys, np.split(rows.action, rows.first_entry[1:]), strict=False
                )
                for action in actions.tolist()
            ],
        )
        for player, rows in enumerate(table.players)
    ]


def state_row(record: Record) -> tuple[int, str, list[tuple[int, float]]]:
    """The player, the key, and the actions with their chances."""
    if record.round.startswith("player") and not record.position.startswith('"'):
        raise InputError(
            f"the row {record.place} needs double quotes around its information state, as in an "
            'export; in the text of a CSV file that is """state"""'
        )
    try:
        moves = [(int(move.rpartition(" ")[2]), p) for move, p in shares(record)]
        return (
            abs(int(record.round.removeprefix("player "))),
            json.loads(record.position) + "",
            moves,
        )
    except (TypeError, ValueError) as error:
        raise (error if isinstance(error, InputError) else unreadable(record)) from None


def read_states(
    game: str, players: int, records: Iterable[Record], keeps_reach: bool
) -> SequenceTable:
    count = min(players, _MOST_PLAYERS)
    found: list[dict[str, list[tuple[int, float]]]] = [{} for _ in range(count)]
    reach: list[dict[str, float]] = [{} for _ in range(count)]
    for record in records:
        player, key, moves = state_row(record)
        if player >= count:
            raise unreadable(record)
        found[player][key], reach[player][key] = moves, record.reach
    kept = (np.array(list(own.values()), float) if keeps_reach else None for own in reach)
    return SequenceTable(
        game,
        [PlayerRows.of(rows)._replace(reach=own) for rows, own in zip(found, kept, strict=True)],
    )
