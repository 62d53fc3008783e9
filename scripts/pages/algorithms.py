"""Each engine under each variant of CFR. It is timed, so it needs an idle machine."""

from collections.abc import Iterator

from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.solvers.regret import ALGORITHMS, RULES
from pages.common import solve

RACES = {
    ("leduc_poker", 1e-4): "sequence form",
    ("liars_dice", 1e-4): "sequence form",
    ("goofspiel(num_cards=5,imp_info=true,points_order=descending)", 1e-4): "sequence form",
    ("sheriff", 1e-4): "sequence form",
    ("kuhn_poker(players=3)", 1e-5): "sequence form",
    ("dice(dice=3,wild=ones,single_round=true)", 1e-3): "bid tree",
    ("dice(single_round=true)", 1e-3): "bid tree",
    ("skull(players=2)", 1e-2): "belief grid",
}
PATIENCE = 8  # seconds for each race


def lines() -> Iterator[str]:
    yield "# Algorithms\n"
    yield f"Seconds to the target, all on one machine with two cores. A dash is more than {PATIENCE}."
    yield "A name runs as in its paper, and the default as [the engine tunes it](../docs/methods.md#the-default-algorithms).\n"
    rows = []
    for (game, target), engine in RACES.items():
        names = (None, *(ALGORITHMS if engine == "sequence form" else RULES))
        runs = [solve(game, target=target, time=PATIENCE, algorithm=name) for name in names]
        times = [f"{run.solve_seconds:.2g}" if run.stopped_by == "target" else "-" for run in runs]
        rows.append(
            [engine, f"`{game}`", f"{target:g}", *times, *[""] * (len(ALGORITHMS) + 1 - len(names))]
        )
    yield from markdown_table(["Engine", "Game", "Target", "default", *ALGORITHMS], rows)
