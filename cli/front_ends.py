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
from bluffkit.runtime.figures import in_bytes

if TYPE_CHECKING:
    from bluffkit.evaluation.exporting import ExportResult

commands = typer.Typer()


@commands.command()
def export(
    player: Annotated[str, Argument(metavar="PLAYER", help=f"One of: {options.PLAYER_HELP}.")],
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
            metavar="GAME", help='As in "skull(players=4)"; by default a table\'s own, or dice.'
        ),
    ] = None,
    abstraction: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="Fit rows over this one; by default counting."),
    ] = None,
    rows: Annotated[
        int | None, Option(metavar="N", help="Fit at most this many; by default 50,000.")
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
    as_json: options.Json = False,
) -> None:
    """Write a table as one compact file, or any player as rows in JSON, CSV or SQLite."""
    options.import_all(imports)
    with showing_progress() as progress:
        result = bluffkit.export(
            player,
            out,
            game=game or ("dice" if player == "solved" else None),
            abstraction=abstraction,
            rows=rows,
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
    if as_json:
        print(words.as_json(result))


def _describe_export(result: "ExportResult", is_by_reach: bool) -> list[str]:
    rows = "" if result.rows is None else f"{result.rows:,} rows to "
    lines, whole = (
        [f"Wrote {rows}{result.path} ({in_bytes(result.size)})"],
        result.whole_table_exploitability,
    )
    if result.share is not None and result.share_ci95 is not None:
        lines.append(
            "The rows are fitted. Among the player itself they win {:.2f} times a fair share "
            "({:.2f} to {:.2f} at 95%).".format(result.share, *result.share_ci95)
        )
    elif result.measured is not None:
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
