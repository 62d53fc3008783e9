"""What a lookup table that is fitted to `solved` costs, by its rows."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.evaluation.runs.plots import drawing
from bluffkit.rules.parameters import Rules
from pages.attacks import attack_on, kept
from pages.blueprints import at
from pages.common import RESULTS, SCRATCH
from pages.league import MATCHES, kinds_of, share

DEFAULTS = [("perudo", size, rows) for size in (4, 6) for rows in (50_000, 2_000)]
DEFAULTS += [("skull", 4, 50_000)]
ABSTRACTIONS, ROWS = ("counting", "fine"), (2_000, 50_000)


def fitted(rules: Rules, abstraction: str, rows: int) -> dict[str, Any]:
    def measure() -> dict[str, Any]:
        path, game, size = (
            Path(SCRATCH.name, "fitted.csv"),
            rules.nickname.replace("dice", "perudo"),
            rules.players,
        )
        started = time.process_time()
        made = bluffkit.export(
            "solved", path, game=str(rules), abstraction=abstraction, rows=rows, overwrite=True
        )
        found = {"made": made.rows, "size": made.size, "seconds": time.process_time() - started}
        table, groups = bluffkit.load_table(path), kinds_of(game)
        if abstraction == ABSTRACTIONS[0]:
            kinds = (groups["Open to tuning"] | groups["Held out"]).values()
            won = (
                sum(share(game, size, one, kind, MATCHES["solved"]).mean for kind in kinds)
                for one in (table, "solved")
            )
            found["league"] = next(won) / next(won)
            found["share"] = str(share(game, size, table, "solved", 4_000 * size))
        return found | {"attack": attack_on(rules, table)}

    teacher = attack_on(rules)["player"]
    return kept(
        {"game": rules.command, "fitted_to": teacher, "abstraction": abstraction, "rows": rows},
        measure,
    )


def lines() -> Iterator[str]:
    yield "# Lookup tables\n"
    yield "Each is `bluffkit export solved --game GAME --rows N --out FILE.csv`, [fitted](../docs/methods.md#fitting-and-pruning) over the"
    yield "abstraction `counting`. Win rates are multiples of a fair share, with their 95% intervals. The league's column is the table's"
    yield "mean over [the league's](league.md) bots and cards, divided by that of `solved`. The time is the processor's, over all threads.\n"
    rows = []
    for game, size, most in DEFAULTS:
        found = fitted(at(game, size), ABSTRACTIONS[0], most)
        sizes = f"{found['made']:,}", f"{found['size'] / 1e6:.2f}", f"{found['seconds']:.0f}"
        attacker = f"{found['attack']['win_rate'] * size:.2f}"
        rows.append([f"{game}, {size}", *sizes, found["share"], f"{found['league']:.2f}", attacker])
    header = [
        "Game",
        "Rows",
        "MB",
        "Seconds",
        "Among `solved`",
        "Among the league",
        "The attacker wins",
    ]
    yield from markdown_table(header, rows)
    yield "\nA fitted table holds up among players who do not study it. It mixes less than `solved`, so one who does wins much more than a share."
    yield "More rows do little against that. These are lower bounds, from [the attacker](../docs/methods.md#the-attacker).\n"
    yield "![Exploitability against the number of rows](lookup-tables.png)"
    with drawing(RESULTS / "lookup-tables.png", (9, 3.8)) as figure:
        for axes, game in zip(figure.subplots(1, 2, sharey=True), ("perudo", "skull"), strict=True):
            rules = at(game, 4)
            for name, marker in zip(ABSTRACTIONS, "os", strict=True):
                points = [fitted(rules, name, most) for most in ROWS]
                bounds = [rules.payoff_at(each["attack"]["ci95"][0]) for each in points]
                axes.semilogx([each["made"] for each in points], bounds, marker=marker, label=name)
            axes.axhline(
                rules.payoff_at(attack_on(rules)["ci95"][0]), color="grey", ls="--", label="solved"
            )
            axes.set(title=f"{game.capitalize()} for four", xlabel="Rows", ylim=(0, 1))
            ticks = (2_000, 5_000, 10_000, 20_000, 50_000)
            axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
            axes.minorticks_off()
        figure.supylabel("Exploitability (lower bound)", fontsize="medium")
        axes.legend()
