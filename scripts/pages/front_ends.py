"""What a table loses when it is pruned, and what the shipped files take to load in Node."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from matplotlib.ticker import FormatStrFormatter

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.evaluation.runs.plots import drawing
from bluffkit.policies.solved import shipped_path
from bluffkit.policies.table import TABLE_FORMAT
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules, parse_rules
from bluffkit.runtime.archive import read_archive
from pages.attacks import kept
from pages.common import RESULTS, SCRATCH, span

KEPT = RESULTS / "curves" / "pruning.jsonl"
SIZES = {  # in KB
    parse_rules("perudo"): (100, 250, 1000),
    DiceRules(): (10, 50, 200),
    SkullRules(players=2): (130, 300),
}
_SMALL = RESULTS.parent / "examples" / "perudo.gz"
_LOAD = """
import { readFileSync } from "node:fs";
const [reader, path, endings] = process.argv.slice(1);
const { openTable } = await import(reader);
await openTable(readFileSync(path), { headsUp: endings && readFileSync(endings) });
const { user, system } = process.cpuUsage();
// Its own maxRSS would start from that of the Python which it was forked from.
const [, peak] = /VmHWM:\\s*(\\d+)/.exec(readFileSync("/proc/self/status", "utf8"));
console.log((user + system) / 1e6, peak * 1024 / 1e6);
"""


def pruned(rules: Rules, **how: Any) -> dict[str, Any]:
    def measure() -> dict[str, Any]:
        out = Path(SCRATCH.name, "pruned.gz")
        result = bluffkit.export(bluffkit.load_solved(rules), out, overwrite=True, **how)
        return {"size": result.size, "exploitability": vars(result.exploitability)}

    return kept({"game": rules.command, "how": how}, measure, KEPT)


def whole(rules: Rules) -> dict[str, Any]:
    bounds = bluffkit.load_solved(rules).exploitability
    return {"how": {}, "size": shipped_path(rules).stat().st_size, "exploitability": vars(bounds)}


def lines() -> Iterator[str]:
    curves = {
        f"`{rules.command}`": [*(pruned(rules, max_size=f"{kb}KB") for kb in sizes), whole(rules)]
        for rules, sizes in SIZES.items()
    }
    _draw(curves)
    small: Any = bluffkit.load_table(_SMALL)
    duel = small.with_blueprint(parse_rules("perudo"), None)
    heads_up = bluffkit.exploit("perudo", duel).exploitability
    yield "# Tables in other front-ends\n"
    yield f"All of Perudo, for two to eight players, fits in [{_SMALL.stat().st_size / 1e3:.0f} KB](../examples/perudo.gz)."
    yield f"Its exact exploitability with two players is {span(heads_up)}."
    for name, (least, *_, shipped) in curves.items():
        first, last = (span(bluffkit.Bounds(**each["exploitability"])) for each in (least, shipped))
        yield f"For {name}, it is {first} at {_size(least)} KB, and {last} as shipped."
    yield "\n## Size against exploitability\n"
    yield "Each point is `bluffkit export solved --game GAME --out FILE.gz` with the option shown, measured on the file as it was written."
    yield "Dice figures are exact, and Skull's are upper bounds. A long solve plays many lines, and so loses more when it is pruned far."
    yield "For a very small file, solve to a loose target and prune that, as [the small download's recipe](tables/recipes.toml) does.\n"
    yield "![Exploitability by the size of the file](front-ends.png)\n"
    rows = (
        [name, _option(point), _size(point), span(bluffkit.Bounds(**point["exploitability"]))]
        for name, points in curves.items()
        for point in points
    )
    yield from markdown_table(["Game", "Option", "KB", "Exploitability"], rows)
    yield from _loading()


def _option(point: dict[str, Any]) -> str:
    options = (f"`--{name.replace('_', '-')} {value}`" for name, value in point["how"].items())
    return next(options, "as shipped")


def _size(point: dict[str, Any]) -> str:
    return f"{point['size'] / 1e3:,.0f}"


def _draw(curves: dict[str, list[dict[str, Any]]]) -> None:
    with drawing(RESULTS / "front-ends.png", (7, 4.2)) as figure:
        axes = figure.subplots()
        for (name, points), marker in zip(curves.items(), "os^", strict=True):
            sizes = [point["size"] / 1e3 for point in points]
            figures = [point["exploitability"]["upper"] for point in points]
            label = name.replace("`", "")
            label += " (upper bound)" * name.startswith("`skull")
            axes.loglog(sizes, figures, marker=marker, label=label)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(FormatStrFormatter("%g"))
        axes.set(xlabel="Size of the file (KB)", ylabel="Exploitability")
        axes.set_title("What pruning to a size gives away")
        axes.legend()


def _loading() -> Iterator[str]:
    version = subprocess.check_output(["node", "--version"], text=True).strip()
    yield f"\n## Loading in Node\n\nA new process of Node {version} opens a shipped file, and with it any heads-up file that it refers to."
    yield "Times are processor time from the start of the process, taken on [the benchmark's machine](benchmark.md).\n"
    reader, rows = (RESULTS.parent / "web" / "js" / "src" / "index.js").as_uri(), []
    for path in sorted((RESULTS / "tables").glob("*.gz")):
        rules = parse_rules(read_archive(path, TABLE_FORMAT)[0]["game"])
        files = dict.fromkeys([path, path.with_name(shipped_path(rules.heads_up()).name)])
        if rules.parameters.get("single_round"):  # which never comes down to two
            files = {path: None}
        command = ["node", "--input-type=module", "--eval", _LOAD, reader, *files]
        seconds, memory = map(float, subprocess.check_output(command, text=True).split())
        size = sum(file.stat().st_size for file in files) / 1e6
        rows.append(
            [f"`{path.name.partition('.')[0]}`", f"{size:.1f}", f"{seconds:.2f}", f"{memory:.0f}"]
        )
    yield from markdown_table(["File", "Read (MB)", "Seconds", "Peak memory (MB)"], rows)
