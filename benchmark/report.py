"""Our speed and memory, as ratios to peers that are timed in the same run."""

import contextlib
import functools
import json
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from bluffkit.benchmark import hardware, peers
from bluffkit.runtime.errors import check_choice
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers

_ROUND = "--single-round"


class _Solve(NamedTuple):
    name: str
    arguments: str
    target: float
    reference: tuple[float, float] | None = None  # a bracket on the value, from another solver
    scales: bool = False  # it is also timed on one thread


_SOLVES = {
    "dice": (
        _Solve(
            "`liars_dice`, one die each",
            "dice --dice 1 --wild highest --bidding quantity_first",
            1e-4,
            (-7 / 258, -7 / 258),
        ),
        _Solve("5v5 round, ones wild", f"dice --wild ones {_ROUND}", 1e-3, scales=True),
        _Solve("5v5 round, ones wild", f"dice --wild ones {_ROUND}", 2e-4, (0.03382, 0.03401)),
        _Solve("5v5 round", f"dice {_ROUND}", 2e-4, (0.06114, 0.06129)),
        _Solve("Five-dice match", "dice", 1e-2),
        _Solve("Five-dice match", "dice", 1e-3, scales=True),
        _Solve("Five-dice match, ones wild", "dice --wild ones", 1e-3),
    ),
    "skull": (_Solve("Heads-up Skull match", "skull --players 2", 1e-2, (0.029, 0.057), True),),
    "records": (
        _Solve(
            "5v5 round, `quantity_first`, ones wild",
            f"dice --bidding quantity_first --wild ones {_ROUND}",
            1e-2,
        ),
        _Solve("Heads-up Skull match", "skull --players 2", 3e-3, (0.029, 0.057)),
    ),
}
_FULL_TABLES = ("skull --players 5", "skull --players 6", "dice --players 3 --wild ones")
_PATIENCE = 2400  # seconds for a solve, which is about 10 Y
_REFERENCE_MARGIN = 1e-5
_GAMES = ("leduc_poker", "liars_dice")
_MATCHES = (
    ("dice", ["sailor", "gambler"]),
    ("dice(players=4,wild=ones)", ["fool", "sailor", "gambler", "teacher"]),
    ("skull(players=4)", ["counter", "trapper", "bluffer", "turtle"]),
)
_LOOKUPS = (
    "dice(wild=ones)",
    "dice(bidding=quantity_first,wild=ones)",
    "dice(players=8,wild=ones)",
    "skull(players=2)",
    "skull(players=6)",
)
PARTS = (*_SOLVES, "tables", "games", "sampling", "matches", "lookups", "hardware")

_time_openspiel = functools.cache(peers.time_openspiel)


def run_benchmark(parts: Sequence[str], threads: int | None, progress: Progress) -> str:
    for part in parts:
        check_choice("a part of the benchmark", part, PARTS)
    parts, count = parts or PARTS, Workers(threads).count
    versions = ", ".join(
        f"{name} {metadata.version(name)}" for name in ("bluffkit", "numba", "open_spiel")
    )
    lines = [
        "# Benchmark",
        "",
        f"Made by `bluffkit benchmark` on {_processor()} with {count} threads.",
        f"Python {platform.python_version()}, {versions}.",
        "On a shared machine, a time or a ratio can change severalfold from one run to the next.",
    ]
    if solves := [solve for part in parts for solve in _SOLVES.get(part, ())]:
        lines += _time_solves(solves, count, progress)
    if "tables" in parts:
        lines += _time_full_tables(count, progress)
    if "games" in parts:
        lines += _time_games(progress)
    if "sampling" in parts:
        lines += _time_sampling(progress)
    if "matches" in parts:
        lines += _time_matches(progress)
    if "lookups" in parts:
        lines += _time_lookups(progress)
    if "hardware" in parts:
        progress("Timing", "memory", None)
        lines += ["", "## Hardware", "", "One thread, on the 5v5 round with wild ones.", ""]
        lines += markdown_table(["Measure", "Figure"], map(list, hardware.memory_traffic()))
    return "\n".join(lines)


def _time_solves(solves: list[_Solve], threads: int, progress: Progress) -> Iterator[str]:
    yardstick, rows = _yardstick(progress), []
    for solve in solves:
        arguments = f"{solve.arguments} --target {solve.target} --time {_PATIENCE}"
        result, peak = _run_solve(arguments, threads, progress)
        bounds, value, seconds = result["exploitability"], result["value"], result["solve_seconds"]
        agreement = ""
        if solve.reference is not None:
            low, high = solve.reference
            overlaps = (
                value["lower"] <= high + _REFERENCE_MARGIN
                and value["upper"] >= low - _REFERENCE_MARGIN
            )
            agreement = "overlaps" if overlaps else "**misses**"
        label = "exact" if bounds["lower"] == bounds["upper"] else "upper bound"
        rows.append(
            [
                solve.name,
                f"{solve.target:g}",
                f"{bounds['upper']:.3g}, {label}",
                f"{seconds:.3g}",
                _in_yardsticks(seconds, yardstick),
                f"{peak / 1e9:.2f}",
                f"{value['lower']:.5f} to {value['upper']:.5f}",
                agreement,
                f"{_run_solve(arguments, 1, progress)[0]['solve_seconds'] / seconds:.2f}"
                if solve.scales and threads > 1
                else "",
            ]
        )
    yield from (
        "",
        "## Solves",
        "",
        f"The yardstick Y is **{yardstick:.0f} s**: OpenSpiel's C++ CFR+ needs "
        f"{peers.YARDSTICK_ITERATIONS:,} iterations to reach 1e-4 on",
        f"`liars_dice`, and its first {_time_openspiel('liars_dice').iterations} were timed.",
        "Our seconds are `solve_seconds`, and memory is the peak of the whole command.",
        "Bidding is `face_first` unless stated; `liars_dice` is `quantity_first`.",
        "",
    )
    header = [
        "Work",
        "Target",
        "Exploitability",
        "Seconds",
        "In Y",
        "GB",
        "Value to the opener",
        "Reference value",
        "Times faster than one thread",
    ]
    yield from markdown_table(header, rows)


def _time_full_tables(threads: int, progress: Progress) -> Iterator[str]:
    yardstick, rows = _yardstick(progress), []
    for arguments in _FULL_TABLES:
        result, peak = _run_solve(arguments, threads, progress)
        seconds = result["solve_seconds"]
        figures = f"{seconds:.0f}", _in_yardsticks(seconds, yardstick), f"{peak / 1e9:.2f}"
        rows.append([f"`{arguments}`", f"{result['iterations']:,}", *figures])
    yield from ("", "## Multiplayer", "")
    yield "Solves with no limit given, their attackers included."
    yield "Skull for five and six take longest.\n"
    yield from markdown_table(["Game", "Iterations", "Seconds", "In Y", "GB"], rows)


def _yardstick(progress: Progress) -> float:
    progress("Timing", "OpenSpiel", None)
    return _time_openspiel("liars_dice").iteration * peers.YARDSTICK_ITERATIONS


def _in_yardsticks(seconds: float, yardstick: float) -> str:
    is_short = yardstick > 10 * seconds
    return f"Y/{yardstick / seconds:.0f}" if is_short else f"{seconds / yardstick:.2f} Y"


def _run_solve(arguments: str, threads: int, progress: Progress) -> tuple[dict[str, Any], int]:
    """In a process of its own, so that its memory is its own. Returns its JSON and peak bytes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "bluffkit", "solve", *arguments.split(), "--json"]
        command += ["--threads", str(threads), "--out", folder]
        log, peak = Path(folder, "log"), 0
        with (
            log.open("w") as errors,
            psutil.Popen(command, stdout=subprocess.PIPE, stderr=errors) as process,
        ):
            while process.poll() is None:
                progress("Timing", f"solve {arguments}", None)
                with contextlib.suppress(psutil.Error):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.02)
            output = process.stdout.read()
        if process.returncode:
            raise OSError(f"solve {arguments} failed: {log.read_text().strip().splitlines()[-1:]}")
    return json.loads(output), peak


def _time_games(progress: Progress) -> Iterator[str]:
    rows = []
    for game in _GAMES:
        progress("Timing", game, None)
        for name, peer in (
            ("OpenSpiel's C++", _time_openspiel(game)),
            ("LiteEFG", peers.time_liteefg(game)),
        ):
            if peer is not None:
                ours = peers.time_ours(game, peer.iterations)
                rows.append(
                    [f"`{game}`", "CFR+ iteration", name, *_compare(ours.iteration, peer.iteration)]
                )
                rows.append(
                    [
                        f"`{game}`",
                        "exploitability",
                        name,
                        *_compare(ours.exploitability, peer.exploitability),
                    ]
                )
    yield from (
        "",
        "## Any OpenSpiel game",
        "",
        "One thread, over the same first iterations as the peer.",
        "",
    )
    yield from markdown_table(
        ["Game", "Work", "Peer", "Ours (µs)", "Peer's (µs)", "Times faster"], rows
    )


def _time_sampling(progress: Progress) -> Iterator[str]:
    progress("Timing", "Monte Carlo CFR", None)
    ours, theirs, iterations, found = peers.time_sampling()
    assert found.value is not None
    yield from ("", "## Monte Carlo CFR", "")
    yield "One thread, on `liars_dice` with no abstraction. The peer is OpenSpiel's C++ external"
    yield "sampling; in both, an iteration is one traversal for each player.\n"
    yield from markdown_table(
        ["Ours (µs)", "Peer's (µs)", "Times faster"], [_compare(ours, theirs)]
    )
    yield f"\nAfter {iterations:,} iterations the table's exploitability is"
    yield f"{found.exploitability.lower:.4f} (exact), which puts the value between"
    yield f"{found.value.lower:.4f} and {found.value.upper:.4f}."
    yield "The published value is -7/258, or -0.0271."


def _time_lookups(progress: Progress) -> Iterator[str]:
    rows = []
    for game in _LOOKUPS:
        progress("Timing", f"lookups in {game}", None)
        load, answer = peers.time_lookups(game)
        rows.append([f"`{game}`", f"{load:.2f}", f"{answer * 1e6:.0f}"])
    yield from ("", "## Lookups", "")
    yield "A new process imports bluffkit and loads a shipped table. An answer's time is"
    yield "the mean over the positions of matches that it plays against itself.\n"
    yield from markdown_table(["Game", "Start to loaded (s)", "An answer (µs)"], rows)
    progress("Timing", "search", None)
    move = peers.time_search("skull(players=6)")
    yield f"\nIn Skull for six, `search` takes a median of {move * 1e3:.1f} ms a move, which is"
    yield f"{_in_yardsticks(move, _yardstick(progress))}."


def _time_matches(progress: Progress) -> Iterator[str]:
    rows = []
    for game, bots in _MATCHES:
        progress("Timing", f"matches of {game}", None)
        rows.append([f"`{game}`", ", ".join(bots), *_compare(*peers.time_matches(game, bots))])
    yield from (
        "",
        "## Matches",
        "",
        "One thread. The peer is OpenSpiel's `evaluate_bots`, with the same game and bots.",
        "",
    )
    yield from markdown_table(["Game", "Bots", "Ours (µs)", "Peer's (µs)", "Times faster"], rows)


def _compare(ours: float, theirs: float) -> list[str]:
    return [f"{ours * 1e6:,.1f}", f"{theirs * 1e6:,.0f}", f"{theirs / ours:,.0f}"]


def markdown_table(header: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    for cells in (header, ["---"] * len(header), *rows):
        yield f"| {' | '.join(cells)} |"


def _processor() -> str:
    with contextlib.suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
