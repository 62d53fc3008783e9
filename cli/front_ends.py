"""The commands that bring a table to other programs."""

import functools
import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import bluffkit
from bluffkit.cli import options, words
from bluffkit.cli.display import showing_progress
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.figures import in_bytes

if TYPE_CHECKING:
    from bluffkit.evaluation.exporting import ExportResult

commands = typer.Typer()


@commands.command()
def export(
    player: Annotated[str, Argument(metavar="PLAYER", help="solved, a run's folder or a table.")],
    out: Annotated[Path, Option(metavar="FILE", help="The file to write.")],
    format_: Annotated[
        str | None,
        Option(
            "--format", metavar="NAME", help="table, json, csv or sqlite; by default as FILE ends."
        ),
    ] = None,
    game: Annotated[
        str | None,
        Option(
            metavar="GAME", help='Which solved table, as in "skull(players=4)"; by default dice.'
        ),
    ] = None,
    round_: Annotated[
        str | None, Option("--round", metavar="NAME", help="Only the rounds that begin so, as 5v4.")
    ] = None,
    max_size: Annotated[
        str | None, Option(metavar="200KB", help="Prune it to this size, as safely as can be.")
    ] = None,
    min_reach: Annotated[
        float, Option(metavar="P", help="Drop the rows that are rarer in self-play. It is unsafe.")
    ] = 0.0,
    games: Annotated[
        int | None,
        Option(metavar="N", help="Where measuring it takes an attacker: matches to train that on."),
    ] = None,
    threads: options.Threads = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace FILE if it exists.")] = False,
    imports: options.Imports = None,
) -> None:
    """Write a table as one compact file, or as JSON, CSV or SQLite. A pruned one is measured."""
    options.import_all(imports)
    if game is not None and player != "solved":
        raise InputError("--game picks one of the solved tables; a run or a file names its own")
    table = bluffkit.load_solved(game or "dice") if player == "solved" else player
    with showing_progress() as progress:
        result = bluffkit.export(
            table,
            out,
            format=format_,
            round=round_,
            max_size=max_size,
            min_reach=min_reach,
            games=games,
            threads=threads,
            overwrite=overwrite,
            progress=progress,
        )
    print("\n".join(_describe_export(result, min_reach > 0)), file=sys.stderr)


def _describe_export(result: "ExportResult", is_by_reach: bool) -> list[str]:
    rows = "" if result.rows is None else f"{result.rows:,} rows to "
    lines, whole = (
        [f"Wrote {rows}{result.path} ({in_bytes(result.size)})"],
        result.whole_table_exploitability,
    )
    if result.measured is not None:
        lines += words.describe_exploit(result.measured)[1:]
        if whole is not None:
            lines.append(f"The whole table's is {words.span(whole)} ({words.label_of(whole)}).")
    elif is_by_reach:
        lines.append("Its exploitability could not be measured.")
    if is_by_reach:
        lines.append(
            "Warning: --min-reach drops rows that self-play rarely meets, but that an opponent can "
            "steer to. --max-size keeps them."
        )
    return lines


@commands.command()
def serve(
    port: Annotated[int, Option(metavar="N", help="0 takes any that is free.")] = 8000,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    allow_origin: Annotated[
        list[str] | None,
        Option(
            metavar="ORIGIN", help="Let pages from there, as http://localhost:5173, call the API."
        ),
    ] = None,
) -> None:
    """Play either game in the browser, and answer other programs over HTTP."""

    @functools.cache  # so that it is said once
    def say(line: str) -> None:
        print(line, file=sys.stderr, flush=True)

    gc.set_threshold(700)  # Python's own, since a server lives long enough for garbage to count
    bluffkit.serve(
        port,
        host,
        allow_origin=allow_origin or (),
        ready=lambda url: say(f"Play at {url} (Ctrl-C to stop)"),
        progress=lambda *_: say(
            "Compiling the search for this machine, once; advice may wait a minute or two for it"
        ),
    )
