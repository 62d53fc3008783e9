"""Write results/README.md and its pictures. It times some solves, so run it on an idle machine."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bluffkit
from bluffkit.bots.dice_players import HONEST_BOTS
from bluffkit.bots.skull_traits import PRESETS
from bluffkit.evaluation.benchmark import markdown_table
from bluffkit.solvers.regret import RULES

RESULTS = Path(__file__).resolve().parent.parent / "results"
SEED = 2026  # used in no tuning
DICE = {"nothing wild": "dice", "ones wild": "dice(wild=ones)"}
SKULL = "skull(players=2)"
RACES = {
    ("leduc_poker", 1e-4): "sequence form",
    ("liars_dice", 1e-4): "sequence form",
    ("kuhn_poker(players=3)", 1e-5): "sequence form",
    ("dice(dice=3,wild=ones,single_round=true)", 1e-3): "bid tree",
    ("dice(single_round=true)", 1e-3): "bid tree",
    (SKULL, 1e-2): "belief grid",
}
PATIENCE = 15  # seconds for each race


def solve(game: str, name: str = "run", **options: Any) -> Any:
    print("Solving", game, options, file=sys.stderr)
    return bluffkit.solve(game, out=Path(tempfile.mkdtemp(dir=scratch), name), **options)


def win_rate(game: str, players: list[Any]) -> str:
    result = bluffkit.match(game, players, seed=SEED).players[0]
    return f"{result.win_rate:.1%} ± {50 * (result.ci95[1] - result.ci95[0]):.1f}"


def span(bounds: bluffkit.Bounds) -> str:
    """Rounded outwards."""
    if bounds.exact:
        return f"{bounds.lower:.4f}"
    lower = f"{bounds.lower * 1e4 // 1 / 1e4:.4f}"
    if bounds.upper is None:
        return f"at least {lower}"
    upper = f"{-(-bounds.upper * 1e4 // 1) / 1e4:.4f}"
    return f"{lower} to {upper}" if bounds.lower else f"at most {upper}"


def dice_section() -> Iterator[str]:
    runs = {name: solve(game, name, target=1e-3) for name, game in DICE.items()}
    bluffkit.plot([run.table.parent for run in runs.values()], RESULTS / "dice.png")
    yield "## Liar's Dice, five dice each, `face_first`\n"
    yield "`bluffkit solve dice --target 0.001`, with and without `--wild ones`.\n"
    yield "![Exploitability and win rates against time](dice.png)\n"
    rows = [[name, span(run.exploitability), span(run.value)] for name, run in runs.items()]
    yield from markdown_table(["Rules", "Exploitability (exact)", "Value to the opener"], rows)

    yield "\n### Against the bots\n"
    yield "`bluffkit exploit dice BOT`, `bluffkit match dice RUN BOT` and"
    yield "`bluffkit solve dice --against BOT`. A single figure for exploitability is exact.\n"
    rows = []
    for name, game in DICE.items():
        for bot in HONEST_BOTS:
            counter = solve(game, against=bot)
            bounds = bluffkit.exploit(game, bot).exploitability
            wins = win_rate(game, [runs[name].table, bot])
            rows.append([name, bot, span(bounds), wins, f"{0.5 + counter.winnings.lower / 2:.2%}"])
    header = ["Rules", "Bot", "Its exploitability", "The table wins", "A counter wins (exact)"]
    yield from markdown_table(header, rows)

    yield "\n### The dial\n"
    yield "`bluffkit solve dice --against sailor --trust P`. Both figures are exact.\n"
    rows = []
    for trust in (0.1, 0.5, 1):
        run = solve("dice", against="sailor", trust=trust)
        shares = (f"{0.5 + bounds.lower / 2:.1%}" for bounds in (run.winnings, run.exploitability))
        rows.append([str(trust), *shares])
    yield from markdown_table(["Trust", "It beats the sailor", "A perfect opponent beats it"], rows)

    bluffkit.plot_round_robin(bluffkit.round_robin("dice", seed=SEED), RESULTS / "dice-league.png")
    yield "\n### The bots' league\n\n`bluffkit match dice --round-robin`\n"
    yield "![Each bot's win rate against each other](dice-league.png)\n"


def skull_section() -> Iterator[str]:
    bounds = {preset: bluffkit.exploit(SKULL, preset).exploitability for preset in PRESETS}
    run = solve(SKULL, "heads-up Skull", target=5e-3)
    bluffkit.plot([run.table.parent], RESULTS / "skull.png")
    yield "## Skull, heads-up\n"
    yield "`bluffkit solve skull --players 2 --target 0.005` gives a table whose exploitability is"
    yield f"{span(run.exploitability)}, and puts the value to the starter at {span(run.value)}.\n"
    yield "![Exploitability and win rates against time](skull.png)\n"
    rows = [[bot, span(bounds[bot]), win_rate(SKULL, [run.table, bot])] for bot in PRESETS]
    yield from markdown_table(["Preset", "Its exploitability", "The table wins"], rows)

    yield "\n### `counter` at a table of `uniform`\n"
    sizes = range(2, 7)
    wins = [win_rate(f"skull(players={n})", ["counter", *["uniform"] * (n - 1)]) for n in sizes]
    yield from markdown_table(["Players", *map(str, sizes)], [["It wins", *wins]])


def algorithms_section() -> Iterator[str]:
    yield "\n## Algorithms\n"
    yield f"Seconds to the target, on the benchmark's machine. A dash is more than {PATIENCE}.\n"
    rows = []
    for (game, target), engine in RACES.items():
        runs = [solve(game, target=target, time=PATIENCE, algorithm=name) for name in RULES]
        times = [f"{run.solve_seconds:.2g}" if run.stopped_by == "target" else "-" for run in runs]
        rows.append([engine, f"`{game}`", f"{target:g}", *times])
    yield from markdown_table(["Engine", "Game", "Target", *RULES], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        lines = [
            "# Results\n",
            "`python scripts/make_results.py` writes this page and its pictures, and",
            "`bluffkit benchmark` prints [the benchmark](benchmark.md). A win rate with a ± is",
            f"from 100,000 matches with the seed {SEED}, seats rotated; ± is its 95% interval.\n",
            *dice_section(),
            *skull_section(),
            *algorithms_section(),
        ]
    (RESULTS / "README.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
