"""`export`: write a table for other programs, and measure whatever pruning has made of it.

Only pruning loads numba and OpenSpiel.
"""

import os
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from bluffkit.policies.export.drafts import TABLE, Draft
from bluffkit.policies.export.files import FILE_KINDS, About, kind_by_ending
from bluffkit.policies.export.records import Filter, plain
from bluffkit.policies.export.writing import has_rows
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.loading import load_table
from bluffkit.policies.solved import SOLVED, load_solved
from bluffkit.policies.table import TABLE_FILE, Bounds, Table
from bluffkit.runtime.archive import PACKED
from bluffkit.runtime.errors import InputError, check_chance, check_choice, check_whole, shown
from bluffkit.runtime.files import beside, exclusively, refusing_bad_paths
from bluffkit.runtime.progress import Progress, silent
from bluffkit.runtime.threads import Workers

if TYPE_CHECKING:
    from bluffkit.abstractions.own import AbstractionSpec
    from bluffkit.evaluation.exploitability import ExploitResult
    from bluffkit.games.loading import GameLike

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 2**10, "mi": 2**20, "gi": 2**30}
_SIZE = re.compile(r"\s*([0-9]{1,12}(?:\.[0-9]{1,9})?)\s*((?:[kmg]i?)?)b?\s*", re.IGNORECASE)
_MOST_ROWS = 500_000


@dataclass(frozen=True)
class ExportResult:
    path: Path
    rows: int | None  # None for a table file
    size: int  # in bytes
    measured: "ExploitResult | None" = None  # the file, if it was pruned
    whole_table_exploitability: Bounds | None = None  # as the table itself states it
    # If it was fitted: what one such seat wins among the player, as a multiple of a fair share.
    share: float | None = None
    share_ci95: tuple[float, float] | None = None

    @property
    def exploitability(self) -> Bounds | None:
        return self.measured.exploitability if self.measured else None


@refusing_bad_paths()
def export(
    table: Any,
    out: str | os.PathLike[str],
    *,
    game: "GameLike | None" = None,
    abstraction: "AbstractionSpec | None" = None,
    rows: int | None = None,
    format: str | None = None,
    round: str | None = None,
    max_size: int | str | None = None,
    min_reach: float = 0.0,
    games: int | None = None,
    threads: int | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> ExportResult:
    """Write a table, or any player of `game`, as a table file, JSON, CSV or SQLite, as `out` ends.

    What has no rows of its own is fitted to at most `rows` over an abstraction, and so is any table
    if either is given. `max_size` is in bytes, or as in "200KB". If that or `min_reach` prunes an
    exact table, the file is measured as by `exploit`, which takes `games`.
    """
    out, most = Path(out), _bytes(max_size)
    is_table = out.suffix in (Path(TABLE_FILE).suffix, PACKED)
    name = format.lower() if format else TABLE if is_table else kind_by_ending(out)
    check_choice("format, unless the file's name ends with it,", name, [TABLE, *FILE_KINDS])
    check_chance("min_reach", min_reach)
    if games is not None:
        check_whole("games", games, 1, 10**9)
    if rows is not None:
        check_whole("rows", rows, 1, _MOST_ROWS)
    wanted = Filter(plain(round or ""), min_reach)
    with _claiming(out, overwrite), tempfile.TemporaryDirectory() as folder:
        whole = _table_of(table, game)
        added = {"round": wanted.round or None, "min_reach": min_reach, "max_size": most}
        draft = Draft(str(name), wanted, added, Path(folder, "draft"))
        if wanted.round and (whole is None or getattr(whole, "blueprint", None)):
            raise InputError("only an exact heads-up table has rounds to choose among")
        is_exact = whole and (has_rows(whole) or (name == TABLE and not min_reach))
        if whole and is_exact and abstraction is None and rows is None:
            return _write_exact(whole, draft, out, games, threads, progress)

        from bluffkit.evaluation.lookup_tables import write_fitted

        player, draft = whole or table, draft._replace(wanted=Filter())
        count, share = write_fitted(
            player, game, abstraction, rows, draft, out, Workers(threads), progress
        )
    return ExportResult(out, count, out.stat().st_size, None, None, *share)


def _write_exact(
    whole: Table,
    draft: Draft,
    out: Path,
    games: int | None,
    threads: int | None,
    progress: Progress,
) -> ExportResult:
    table, wanted, most, measured = whole, draft.wanted, draft.added["max_size"], None
    if wanted.drops_rows and (draft.format == TABLE or most is not None):  # filters are on rows
        table = draft._replace(format="sqlite", scratch=draft.scratch.with_name("rows")).as_loaded(
            table, progress
        )
        draft = draft._replace(wanted=Filter())
    is_pruned = draft.added["min_reach"] > 0
    if most is not None:
        draft, kept = draft._replace(wanted=Filter(is_terse=True)), table
        table = _pruned(kept, draft, most, Workers(threads), progress)
        is_pruned |= table is not kept
    if is_pruned:
        measured = _measure(draft.as_loaded(table), games, threads, progress)
    if is_pruned or wanted.round:
        draft.added.update(_figures(whole, measured))
    written = draft.write(table, out, progress)
    return ExportResult(out, written, out.stat().st_size, measured, whole.exploitability)


def _table_of(player: Any, game: "GameLike | None") -> Table | None:
    """None for a player that is no table. A table alone needs neither numba nor OpenSpiel."""
    is_path = isinstance(player, str | os.PathLike) and Path(player).exists()
    is_stored = is_path and Path(player).suffix.lower() != ".toml"  # a card, or traits
    if game is None and (isinstance(player, Table) or is_stored):
        return player if isinstance(player, Table) else load_table(player)
    if game is None:
        raise InputError(f"{shown(player)} is no run or table file, so it needs a game to play")
    if isinstance(player, str) and player == SOLVED:
        return cast(Table, load_solved(game))

    from bluffkit.games.loading import load_game
    from bluffkit.players.resolving import resolve_player

    return resolve_player(player, load_game(game)).table


def _bytes(size: object) -> int | None:
    if size is None:
        return None
    found = _SIZE.fullmatch(shown(size) if isinstance(size, int) else str(size))
    if found is None or float(found[1]) == 0:
        raise InputError(f"max_size must be a size such as 200KB or 1.5MB, not {shown(size)}")
    return int(float(found[1]) * _UNITS[found[2].lower()])


@contextmanager
def _claiming(out: Path, overwrite: bool) -> Iterator[None]:
    if not out.parent.is_dir() or out.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"cannot write {out}: it must be a file in a writable folder")
    lock = beside(out, f"{zlib.crc32(os.fsencode(out.name)):x}.lock")
    with exclusively(lock, f"another export is writing {out}"):
        try:
            if out.exists() and not overwrite:
                raise InputError(f"{out} exists: choose another name, or ask to overwrite it")
            yield
        finally:
            with suppress(OSError):  # on Windows, releasing it removes it
                lock.unlink()


def _pruned(table: Table, draft: Draft, most: int, workers: Workers, progress: Progress) -> Table:
    # The rows of a whole table of ours can take minutes to write, so those are tried last.
    if (draft.format == TABLE or not isinstance(table, GameTable)) and draft.size_of(table) <= most:
        return table
    if not isinstance(table, GameTable):
        raise InputError("it does not fit, and only a table of dice or Skull is pruned to a size")

    from bluffkit.runtime.jit import announce_compiling
    from bluffkit.solvers.pruning.fitting import fitted

    with announce_compiling(progress):
        return fitted(table, most, draft.size_of, workers, progress)


def _measure(
    table: Table, games: int | None, threads: int | None, progress: Progress
) -> "ExploitResult | None":
    """None for a user's own game that cannot be loaded by its name, or is too large to walk."""
    from bluffkit.evaluation.exploitability import exploit

    is_ours = isinstance(table, GameTable)
    is_sampled = not is_ours and table.solved_with.get("engine") == "monte_carlo"
    engine = "monte_carlo" if is_sampled else None
    try:
        return exploit(
            table.game, table, engine=engine, games=games, threads=threads, progress=progress
        )
    except InputError:
        if is_ours:
            raise
        return None


def _figures(whole: Table, measured: "ExploitResult | None") -> About:
    return {
        "exploitability": measured and vars(measured.exploitability),
        "value": measured and measured.value and vars(measured.value),
        "whole_table_exploitability": whole.exploitability and vars(whole.exploitability),
    }
