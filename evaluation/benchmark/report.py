"""Our speed and memory, as ratios to peers that are timed in the same run."""

import contextlib
import platform
from collections.abc import Iterable, Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import pyspiel

from bluffkit.evaluation.benchmark import general, hardware, interfaces, peers, scaling, yardstick
from bluffkit.evaluation.benchmark.solves import Solver
from bluffkit.evaluation.benchmark.timing import Race, Spread
from bluffkit.runtime.errors import check_choice
from bluffkit.runtime.progress import Progress, silent
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.sequence_form.compile import compile_game

_ROUND = "--single-round"


class _Solve(NamedTuple):
    name: str
    arguments: str
    target: float
    reference: tuple[float, float] | None = None  # a bracket on the value, from another solver
    scales: bool = False  # it is also timed on one thread


_QUANTITY_FIRST = _Solve(
    "5v5 round, `quantity_first`, ones wild",
    f"dice --bidding quantity_first --wild ones {_ROUND}",
    1e-2,
)
_SKULL = _Solve("Heads-up Skull match", "skull --players 2", 1e-2, (0.029, 0.057))
_SOLVES = {
    "dice": (
        _Solve(
            "`liars_dice`, one die each",
            "dice --dice 1 --wild highest --bidding quantity_first",
            1e-4,
            (-7 / 258, -7 / 258),
        ),
        _Solve(
            "5v5 round, ones wild", f"dice --wild ones {_ROUND}", 1e-3, (0.03382, 0.03401), True
        ),
        _Solve("5v5 round", f"dice {_ROUND}", 2e-4, (0.06114, 0.06129)),
        _Solve("Five-dice match", "dice", 1e-3, scales=True),
        _Solve("Five-dice match, ones wild", "dice --wild ones", 1e-4),
        _QUANTITY_FIRST,
        _QUANTITY_FIRST._replace(target=3e-3, scales=True),
    ),
    "skull": (_SKULL._replace(scales=True),),
    "records": (
        _Solve("Heads-up Perudo match", "perudo", 2e-2),
        _QUANTITY_FIRST._replace(target=1e-3),
        _SKULL._replace(target=1e-3),
    ),
}
_FULL_TABLES = ("skull --players 5", "skull --players 6", "dice --players 3 --wild ones")
_PATIENCE = 2400  # seconds for a solve, which is about 10 Y
_REFERENCE_MARGIN = 1e-5
_FIRST_SOLVE, _EXPORTED = "dice", "dice(wild=ones)"
_GAMES = {  # and the iterations in a round
    "leduc_poker": 40,
    "leduc_poker(suit_isomorphism=True)": 200,
    "liars_dice": 3,
    "turn_based_simultaneous_game(game=goofspiel(num_cards=5,imp_info=True,"
    "points_order=descending))": 10,
}
# With OpenSpiel's iterations. In a run as short as the second, our walk is most of the time.
_SAMPLED = ("leduc_poker", 50_000), ("liars_dice", 10_000), ("liars_dice", 50_000)
_STEPPED = ("dice", "perudo(players=4)", "skull(players=4)")
_POKER = (
    "universal_poker(betting=limit,numPlayers=2,numRounds=2,blind=1 1,raiseSize=2 4,"
    "firstPlayer=1 1,maxRaises=2 2,numSuits=2,numRanks={},numHoleCards=1,numBoardCards=0 1)"
)
_RANKS, _POKER_ITERATIONS = (6, 9, 13), 1000
_ON_THREADS = ("leduc_poker(players=3)",)  # besides the largest poker
_MATCHES = (
    ("dice", ["sailor", "gambler"]),
    ("dice(players=4,wild=ones)", ["fool", "sailor", "gambler", "teacher"]),
    ("skull(players=4)", ["counter", "trapper", "bluffer", "turtle"]),
)
_LOOKUPS = (
    "dice(wild=ones)",
    "dice(bidding=quantity_first,wild=ones)",
    "dice(players=8,wild=ones)",
    "perudo(players=6)",
    "skull(players=2)",
    "skull(players=6)",
)
PARTS = (
    *_SOLVES,
    *("tables", "first", "games", "large", "sampling", "matches"),
    *("lookups", "interfaces", "hardware"),
)
_ON_REQUEST = ("records", "tables")  # each takes many minutes


def run_benchmark(parts: Sequence[str], threads: int | None, progress: Progress) -> str:
    for part in parts:
        check_choice("a part of the benchmark", part, PARTS)
    command = " ".join(["bluffkit benchmark", *parts])
    parts = parts or [part for part in PARTS if part not in _ON_REQUEST]
    solver = Solver(Workers(threads).count, yardstick.Yardstick(), progress)
    solves = [solve for part in parts for solve in _SOLVES.get(part, ())]
    lines = list(_time_solves(solves, solver)) if solves else []
    for part, section in {
        "tables": _time_full_tables,
        "first": _time_first_solve,
        "games": _time_games,
        "large": _time_large_games,
        "sampling": _time_sampling,
        "matches": _time_matches,
        "lookups": _time_lookups,
        "interfaces": _time_interfaces,
        "hardware": _time_hardware,
    }.items():
        lines += section(solver) if part in parts else ()
    return "\n".join([*_opening(command, solver), *lines])


def _opening(command: str, solver: Solver) -> Iterator[str]:
    versions = ", ".join(
        f"{name} {metadata.version(name)}" for name in ("bluffkit", "numba", "open_spiel")
    )
    yield "# Benchmark\n"
    yield f"Made by `{command}` on {_processor()} with {solver.threads} threads."
    yield f"Python {platform.python_version()}, {versions}."
    yield "A peer's timings take turns with ours. A ratio is the median of those turns, and the"
    yield "least and the most are in brackets. On a shared machine, a time can change severalfold."
    if samples := solver.yardstick.samples:
        median, least, most = Spread.of(samples)
        yield f"\nThe yardstick Y is **{median:.0f} s** ({least:.0f} to {most:.0f}): OpenSpiel's"
        yield f"C++ CFR+ needs {yardstick.ITERATIONS:,} iterations to reach 1e-4 on `liars_dice`."
        yield f"It was sampled {len(samples)} times, for {yardstick.ITERATIONS_A_SAMPLE} iterations"
        yield "each, and every run of ours is set against the samples just before and after it."


def _time_solves(solves: list[_Solve], solver: Solver) -> Iterator[str]:
    rows = []
    for solve in solves:
        arguments = f"{solve.arguments} --target {solve.target} --time {_PATIENCE}"
        run, runs, in_yardsticks, gain = solver.time(arguments, solve.scales)
        bounds, value, agreement = run.result["exploitability"], run.result["value"], ""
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
                f"{solve.target:g}" + ", **not reached**" * (bounds["upper"] > solve.target),
                f"{bounds['upper']:.3g}, {label}",
                str(runs),
                _seconds(run.seconds),
                _in_yardsticks(in_yardsticks),
                f"{run.peak / 1e9:.2f}",
                f"{value['lower']:.5f} to {value['upper']:.5f}",
                agreement,
                _ratio(gain) if gain else "",
            ]
        )
    yield "\n## Solves\n"
    yield "Our seconds are the median `solve_seconds`, and memory is the peak of the whole command."
    yield "Bidding is `face_first` unless stated; `liars_dice` is `quantity_first`.\n"
    header = ["Work", "Target", "Exploitability", "Runs", "Seconds", "In Y", "GB"]
    header += ["Value to the opener", "Reference value", "Times faster than one thread"]
    yield from markdown_table(header, rows)


def _time_full_tables(solver: Solver) -> Iterator[str]:
    rows = []
    for arguments in _FULL_TABLES:
        run, _, in_yardsticks, _ = solver.time(arguments)
        figures = _seconds(run.seconds), _in_yardsticks(in_yardsticks), f"{run.peak / 1e9:.2f}"
        rows.append([f"`{arguments}`", f"{run.result['iterations']:,}", *figures])
    yield "\n## Multiplayer\n"
    yield "Solves with no limit given, their attackers included."
    yield "Skull for five and six take longest.\n"
    yield from markdown_table(["Game", "Iterations", "Seconds", "In Y", "GB"], rows)


def _time_first_solve(solver: Solver) -> Iterator[str]:
    first, second = solver.time_first(_FIRST_SOLVE)
    solver.progress("Timing", "the first advice", None)
    pairs = {
        f"solve {_FIRST_SOLVE}": (first.wall, second.wall),
        " ".join(["advise", *interfaces.ADVICE]): interfaces.time_first_advice(),
    }
    yield "\n## Compiling\n"
    yield "Seconds for a whole command, with an empty cache and then again.\n"
    yield from markdown_table(
        ["Command", "First", "Second", "Compiling", "Compiling in Y"],
        (
            [
                f"`{command}`",
                *map(_seconds, (cold, warm, cold - warm)),
                _in_yardsticks(Spread.of([(cold - warm) / solver.yardstick.sample()])),
            ]
            for command, (cold, warm) in pairs.items()
        ),
    )


def _time_games(solver: Solver) -> Iterator[str]:
    rows = []
    for name, iterations in _GAMES.items():
        solver.progress("Timing", name, None)
        form = compile_game(pyspiel.load_game(name), silent)
        for peer in general.peers_for(name):
            races = general.race_peer(form, peer, iterations)
            for work, raced in zip(("CFR+ iteration", "exploitability"), races, strict=True):
                rows.append([f"`{name}`", work, peer.name, *_compare(raced)])
    yield "\n## Any OpenSpiel game\n"
    yield "One thread, over the same iterations as the peer. LiteEFG, if it is installed, runs its"
    yield "own CFR+ baseline in a process of its own, on one thread, which is its fastest."
    yield "Its examples use Leduc with suits merged, which has a fifth of the states.\n"
    yield from markdown_table(
        ["Game", "Work", "Peer", "Ours (µs)", "Peer's (µs)", "Times faster"], rows
    )


def _time_large_games(solver: Solver) -> Iterator[str]:
    rows = []
    for ranks in _RANKS:
        solver.progress("Timing", f"poker with {ranks} ranks", None)
        cost = scaling.cost_of(_POKER.format(ranks), _POKER_ITERATIONS, solver.threads)
        form = compile_game(pyspiel.load_game(_POKER.format(ranks)), silent)
        rows.append(
            [
                str(ranks),
                f"{form.states:,}",
                f"{cost.exploitability:.2g}",
                *map(_seconds, (cost.solving, cost.whole)),
                f"{cost.peak / 1e9:.2f}",
                f"{(cost.whole - cost.fixed) * 1e6 / form.states:.1f}",
                f"{(cost.peak - cost.before) / form.states:.0f}",
            ]
        )
    yield "\n## Large games\n"
    yield f"Leduc poker with more ranks, from `universal_poker`, for {_POKER_ITERATIONS:,}"
    yield "iterations. End to end is all of `bluffkit.solve`: the walk, solving and writing."
    yield "The figures for a state leave out the time and memory that `kuhn_poker` takes too.\n"
    header = ["Ranks", "States", "Exploitability", "Solving (s)", "End to end (s)", "Peak GB"]
    yield from markdown_table([*header, "µs a state", "Bytes a state"], rows)
    if solver.threads == 1:
        return
    forms = {f"Leduc with {_RANKS[-1]} ranks": form}
    forms |= {f"`{name}`": compile_game(pyspiel.load_game(name), silent) for name in _ON_THREADS}
    yield f"\nAn iteration of sequence form on {solver.threads} threads, measuring included:\n"
    yield from markdown_table(
        ["Game", "States", "Threads (µs)", "One thread (µs)", "Times faster"],
        (
            [name, f"{each.states:,}", *_compare(general.race_threads(each, solver.threads))]
            for name, each in forms.items()
        ),
    )


def _time_sampling(solver: Solver) -> Iterator[str]:
    solver.progress("Timing", "Monte Carlo CFR", None)
    raced, iterations, found = peers.race_sampling()
    assert found.value is not None
    yield "\n## Monte Carlo CFR\n"
    yield "One thread, on `liars_dice` with no abstraction. The peer is OpenSpiel's C++ external"
    yield "sampling; in both, an iteration is one traversal for each player.\n"
    yield from markdown_table(["Ours (µs)", "Peer's (µs)", "Times faster"], [_compare(raced)])
    yield f"\nAfter {iterations:,} iterations the table's exploitability is"
    yield f"{found.exploitability.lower:.4f} (exact), which puts the value between"
    yield f"{found.value.lower:.4f} and {found.value.upper:.4f}."
    yield "The published value is -7/258, or -0.0271.\n"
    yield "On OpenSpiel's own games, the time to the exploitability at which the peer stops. Ours"
    yield "includes walking the game and measuring as it goes, and the peer's includes neither.\n"
    races = [(name, *peers.race_to_equal(name, count)) for name, count in _SAMPLED]
    yield from markdown_table(
        ["Game", "Exploitability", "Ours (µs)", "Peer's (µs)", "Times faster"],
        ([f"`{name}`", f"{goal:.3f}", *_compare(raced)] for name, raced, goal in races),
    )


def _time_lookups(solver: Solver) -> Iterator[str]:
    rows = []
    for game in _LOOKUPS:
        solver.progress("Timing", f"lookups in {game}", None)
        load, *answers = *peers.time_lookups(game), interfaces.time_javascript(game)
        times = (f"{each * 1e6:.0f}" if each else "" for each in answers)
        rows.append([f"`{game}`", f"{load:.2f}", *times])
    yield "\n## Lookups\n"
    yield "A new process imports bluffkit and loads a shipped table. An answer's time is"
    yield "the mean over the positions of matches that it plays against itself.\n"
    header = ["Game", "Start to loaded (s)", "An answer (µs)", "After five bids, afresh (µs)"]
    yield from markdown_table([*header, "An answer in JavaScript (µs)"], rows)
    solver.progress("Timing", "search", None)
    before, move = solver.yardstick.sample(), peers.time_search("skull(players=6)")
    yield f"\nIn Skull for six, `search` takes a median of {move * 1e3:.1f} ms a move, which is"
    yield f"{_in_yardsticks(Spread.of([move / before, move / solver.yardstick.sample()]))}."


def _time_interfaces(solver: Solver) -> Iterator[str]:
    solver.progress("Timing", "OpenSpiel's interface, commands and files", None)
    races = {f"A step of `{name}`": interfaces.race_stepping(name) for name in _STEPPED}
    solving = interfaces.time_solving()
    races["The command `advise`, less its solving"] = interfaces.race_start(solving)
    yield "\n## Interfaces\n"
    yield "A step is a random move through OpenSpiel's interface, with a tensor at each decision,"
    yield 'beside its C++ `liars_dice`. The command is beside `python -c "import numba"`.\n'
    yield from markdown_table(
        ["Work", "Ours (µs)", "Peer's (µs)", "Times slower"],
        (
            [work, *_compare(Race(ours, theirs, Spread.of(1 / each for each in faster)))]
            for work, (ours, theirs, faster) in races.items()
        ),
    )
    figures = {
        "That advice in Python": f"{solving:.2f} s",
        "Such advice over HTTP": f"{interfaces.time_http():.2f} s",
        "Exact rows to CSV": f"{interfaces.csv_lines_a_second(_EXPORTED):,.0f} lines a second",
    } | {
        f"A `.{kind}` file of {size / 1e6:.0f} MB, to its first iteration": f"{seconds:.1f} s"
        for kind, size, seconds in interfaces.time_gambit_files()
    }
    yield ""
    yield from markdown_table(["Work", "Figure"], map(list, figures.items()))


def _time_matches(solver: Solver) -> Iterator[str]:
    rows = []
    for game, bots in _MATCHES:
        solver.progress("Timing", f"matches of {game}", None)
        rows.append([f"`{game}`", ", ".join(bots), *_compare(peers.race_matches(game, bots))])
    yield "\n## Matches\n"
    yield "One thread. The peer is OpenSpiel's `evaluate_bots`, with the same game and bots.\n"
    yield from markdown_table(["Game", "Bots", "Ours (µs)", "Peer's (µs)", "Times faster"], rows)


def _time_hardware(solver: Solver) -> Iterator[str]:
    solver.progress("Timing", "memory", None)
    yield "\n## Hardware\n"
    yield "One thread, on the 5v5 round with wild ones under `quantity_first`."
    yield "The small tree fits in the caches, so its figure is what the arithmetic allows."
    yield "The large one also waits for its rows, which it does not read in order."
    yield "Only the cache lines that are updated count, and most of a row is skipped.\n"
    yield from markdown_table(["Measure", "Figure"], map(list, hardware.memory_traffic()))


def _compare(raced: Race) -> list[str]:
    times = (f"{each * 1e6:,.{0 if each > 1e-4 else 1}f}" for each in (raced.ours, raced.theirs))
    return [*times, _ratio(raced.times_faster)]


def _ratio(spread: Spread) -> str:
    median, least, most = (f"{each:,.{0 if spread.median > 10 else 2}f}" for each in spread)
    return median if spread.least == spread.most else f"{median} ({least} to {most})"


def _in_yardsticks(spread: Spread) -> str:
    is_short = spread.median < 0.1
    median, least, most = (f"Y/{1 / each:.0f}" if is_short else f"{each:.2f} Y" for each in spread)
    return median if least == most else f"{median} ({least} to {most})"


def _seconds(seconds: float) -> str:
    return f"{seconds:.3g}" if seconds < 100 else f"{seconds:,.0f}"


def markdown_table(header: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    for cells in (header, ["---"] * len(header), *rows):
        yield f"| {' | '.join(cells)} |"


def _processor() -> str:
    with contextlib.suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
