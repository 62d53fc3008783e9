"""The `bluffkit` command. Anything slow to import waits until a command needs it."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import bluffkit
from bluffkit.cli import cards, front_ends, options, people, reviewing, words
from bluffkit.cli.display import showing_progress
from bluffkit.cli.options import with_game_flags
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.files import described, refusing_bad_paths
from bluffkit.runtime.interrupts import INTERRUPTED

FAILED, BAD_INPUT = 1, 2

app = typer.Typer(
    help="Solve bluffing games with CFR, and measure how good the answers are.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        print(f"bluffkit {metadata.version('bluffkit')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        raise InputError(
            "name a command, as in `bluffkit solve dice`; `bluffkit --help` lists them"
        )


@app.command()
@with_game_flags
def solve(
    game: options.Game,
    target: options.Target = None,
    time: options.Time = None,
    iterations: options.Iterations = None,
    algorithm: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="cfr, cfr+, linear, dcfr, dcfr+, pcfr+, pdcfr+, hs-dcfr, hs-pcfr+ or mmd, as in "
            'its paper or as in "dcfr(alpha=1.5,beta=0,gamma=2)". By default, one tuned for the '
            "game.",
        ),
    ] = None,
    abstraction: Annotated[
        str | None,
        Option(
            metavar="NAME|FILE",
            help="For Monte Carlo CFR: counting, fine, coarse, or your own FILE.toml; none is the "
            "whole game.",
        ),
    ] = None,
    engine: options.Engine = None,
    against: Annotated[
        str | None,
        Option(metavar="PLAYER", help="Solve against this player, who may take any rival's seat."),
    ] = None,
    trust: Annotated[
        float | None,
        Option(
            metavar="P",
            help="With --against: the chance that a rival is that player, by default 1.",
        ),
    ] = None,
    lock: Annotated[
        Path | None, Option(metavar="FILE", help="Rows, as in an export, that are to stay fixed.")
    ] = None,
    measure_every: options.MeasureEvery = None,
    threads: options.Threads = None,
    memory: options.Memory = None,
    cluster: options.Cluster = None,
    seed: options.Seed = 0,
    out: options.RunFolder = None,
    as_json: options.Json = False,
) -> None:
    """Solve a game, and write its table, curve and checkpoint.

    The first limit reached ends it. With none, it aims at 0.01 in our heads-up games and 0.001 in
    others, scaled to unusual payoffs, and gives multiplayer play a few minutes.
    """
    _report_run(
        lambda progress: bluffkit.solve(
            game,
            target=target,
            time=time,
            iterations=iterations,
            algorithm=algorithm,
            abstraction=abstraction,
            engine=engine,
            against=against,
            trust=trust,
            lock=lock,
            measure_every=measure_every,
            threads=threads,
            memory=memory,
            cluster=cluster,
            seed=seed,
            out=out,
            progress=progress,
        ),
        as_json,
    )


@app.command()
def resume(
    run: Annotated[Path, Argument(metavar="RUN", help="The folder that solve wrote.")],
    target: options.Target = None,
    time: options.Time = None,
    iterations: options.Iterations = None,
    measure_every: options.MeasureEvery = None,
    threads: options.Threads = None,
    memory: options.Memory = None,
    cluster: options.Cluster = None,
    imports: options.Imports = None,
    as_json: options.Json = False,
) -> None:
    """Continue a run, for more time or iterations or toward a new target."""
    options.import_all(imports)
    _report_run(
        lambda progress: bluffkit.resume(
            run,
            target=target,
            time=time,
            iterations=iterations,
            measure_every=measure_every,
            threads=threads,
            memory=memory,
            cluster=cluster,
            progress=progress,
        ),
        as_json,
    )


@app.command()
@with_game_flags
def exploit(
    game: options.Game,
    player: Annotated[str, Argument(metavar="PLAYER", help=f"One of: {options.PLAYER_HELP}.")],
    engine: Annotated[
        str | None,
        Option(metavar="NAME", help="sequence_form walks the whole game; monte_carlo samples it."),
    ] = None,
    games: Annotated[
        int | None,
        Option(metavar="N", help="Where it takes an attacker: matches to train that on."),
    ] = None,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Measure how much a perfect opponent gets from a table or a bot."""
    with showing_progress() as progress:
        result = bluffkit.exploit(
            game, player, engine=engine, games=games, threads=threads, progress=progress
        )
    print(words.as_json(result) if as_json else "\n".join(words.describe_exploit(result)))


@app.command()
@with_game_flags
def match(
    game: options.Game,
    seated: Annotated[
        list[str] | None, Argument(metavar="PLAYER...", help=f"One a seat: {options.PLAYER_HELP}.")
    ] = None,
    games: Annotated[
        int | None,
        Option(metavar="N", help="Matches; by default 100,000, or 1,000 through OpenSpiel."),
    ] = None,
    round_robin: Annotated[
        bool, Option("--round-robin", help="Play each against each; with no PLAYER, all the bots.")
    ] = False,
    fixed_order: Annotated[
        bool, Option("--fixed-order", help="Keep the players in the order given round the table.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the round robin to this picture.")
    ] = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Play matches, and give each player's win rate with its confidence interval."""
    from bluffkit.cli import tables

    if out is not None:
        from bluffkit.evaluation.runs.plots import check_picture_path

        if not round_robin:
            raise InputError("--out draws a round robin, so it needs --round-robin")
        check_picture_path(out)
    with showing_progress() as progress:
        play: Any = functools.partial(bluffkit.match, fixed_order=fixed_order)
        play = bluffkit.round_robin if round_robin else play
        result: Any = play(
            game,
            seated or [],
            games=games,
            seed=seed,
            threads=threads,
            cluster=cluster,
            progress=progress,
        )
    if as_json:
        print(words.as_json(result))
    else:
        (tables.print_round_robin if round_robin else tables.print_match)(result)
    if out is not None:
        print(f"Wrote {bluffkit.plot_round_robin(result, out)}", file=sys.stderr)


@app.command()
def train(
    time: Annotated[
        float | None, Option(metavar="SECONDS", help="Stop after this much training.")
    ] = None,
    iterations: Annotated[
        int | None, Option(metavar="N", help="Stop after this many updates of the weights.")
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="The seed of all that is drawn; by default 0.")
    ] = None,
    threads: Annotated[
        int | None, Option(metavar="N", help="Threads for the matches; JAX takes every core.")
    ] = None,
    out: options.RunFolder = None,
    resume: Annotated[
        Path | None, Option(metavar="RUN", help="Go on with this run; the limits are additional.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Train a student, a network that plays Liar's Dice. Its folder is then a PLAYER.

    With no limit it trains as long as the one that ships did, which takes about half an hour.
    """
    with showing_progress() as progress:
        result = bluffkit.train(
            time=time,
            iterations=iterations,
            seed=seed,
            threads=threads,
            out=out,
            resume=resume,
            progress=progress,
        )
    print(words.as_json(result) if as_json else "\n".join(words.describe_training(result)))
    raise typer.Exit(INTERRUPTED if result.stopped_by == "interrupt" else 0)


@app.command()
def plot(
    runs: Annotated[
        list[Path], Argument(metavar="RUN...", help="Folders that solve wrote, or CSV files.")
    ],
    out: Annotated[Path, Option(metavar="FILE", help="A .png, .svg or .pdf file.")] = Path(
        "exploitability.png"
    ),
    x: Annotated[
        str | None,
        Option(
            "--x", metavar="AXIS", help="time, iterations or rows; by default the first they have."
        ),
    ] = None,
    labels: Annotated[
        list[str] | None,
        Option(
            "--label", metavar="TEXT", help="One for each run. Runs that share one make a band."
        ),
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="Above the picture.")] = None,
) -> None:
    """Draw the exploitability curves of one or more runs."""
    drawn = bluffkit.plot(runs, out, x=x, labels=labels or (), title=title)
    print(f"Wrote {drawn}", file=sys.stderr)


@app.command()
def benchmark(
    parts: Annotated[
        list[str] | None,
        Argument(
            metavar="PART...",
            help="dice, skull, first, games, large, sampling, matches, lookups, interfaces or "
            "hardware; or records or tables, which are long and run only if named.",
        ),
    ] = None,
    threads: options.Threads = None,
) -> None:
    """Time bluffkit beside OpenSpiel on this machine, and print the results as Markdown."""
    from bluffkit.evaluation.benchmark.report import run_benchmark

    with showing_progress() as progress:
        report = run_benchmark(parts or [], threads, progress)
    print(report)


app.add_typer(people.commands)
app.add_typer(reviewing.commands)
app.add_typer(cards.commands)
app.add_typer(front_ends.commands)


def _report_run(run: Callable[[Any], Any], as_json: bool) -> None:
    status = 0
    try:
        with showing_progress() as progress:
            result = run(progress)
    except KeyboardInterrupt as interrupt:
        if not hasattr(interrupt, "result"):
            raise
        result, status = interrupt.result, INTERRUPTED
    print("\n".join(words.describe_solve(result)), file=sys.stderr if as_json else sys.stdout)
    if as_json:
        print(words.as_json(result))
    raise typer.Exit(status)


def main() -> None:
    try:
        with refusing_bad_paths():
            status = app(prog_name="bluffkit", standalone_mode=False)
    except InputError as error:
        status = _fail(str(error), BAD_INPUT)
    except typer.TyperException as error:
        status = _fail(getattr(error, "format_message", error.__str__)(), BAD_INPUT)
    except MemoryError:
        status = _fail("out of memory", FAILED)
    except OSError as error:
        status = _fail(described(error), FAILED)
    sys.exit(status)


def _fail(message: str, status: int) -> int:
    print(f"bluffkit: {' '.join(message.split())}", file=sys.stderr)
    return status
