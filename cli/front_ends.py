"""The commands that bring a table to other programs."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import bluffkit
from bluffkit.cli import options
from bluffkit.cli.display import showing_progress
from bluffkit.runtime.errors import InputError

commands = typer.Typer()


@commands.command()
def export(
    player: Annotated[str, Argument(metavar="PLAYER", help="solved, a run's folder or a table.")],
    out: Annotated[Path, Option(metavar="FILE", help="The file to write.")],
    format_: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="json, csv or sqlite; by default as FILE ends."),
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
    min_reach: Annotated[float, Option(metavar="P", help="Drop the rows that are rarer.")] = 0.0,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace FILE if it exists.")] = False,
    imports: options.Imports = None,
) -> None:
    """Write a table as JSON, CSV or SQLite, in words."""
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
            min_reach=min_reach,
            overwrite=overwrite,
            progress=progress,
        )
    print(f"Wrote {result.rows:,} rows to {out} ({result.size / 1e6:,.2f} MB)", file=sys.stderr)


@commands.command()
def serve(
    port: Annotated[int, Option(metavar="N", help="0 takes any that is free.")] = 8000,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
) -> None:
    """Play either game in the browser."""
    bluffkit.serve(
        port,
        host,
        ready=lambda url: print(f"Play at {url} (Ctrl-C to stop)", file=sys.stderr, flush=True),
    )
