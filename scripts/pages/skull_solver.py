"""How strong `solved` and `search` are at multiplayer Skull."""

from collections.abc import Iterator

from matplotlib.figure import Figure

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.evaluation.matches import PlayerResult, play
from bluffkit.games.loading import load_game
from bluffkit.policies.solved import SOLVED, shipped_path
from bluffkit.rules.parameters import SkullRules
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.search.shipped import SEARCH
from bluffkit.solvers.self_play.skull.engine import USUAL_ITERATIONS
from pages.attacks import RELEASE, SAMPLED, attack_on, player_of, share_won, times_share
from pages.common import RESULTS, SEED, span
from pages.multiplayer import SKULL

SHORT = 1 / 4  # of the attacker's usual training
POINTS = {USUAL_ITERATIONS // 16: 1 / 16, USUAL_ITERATIONS // 4: SHORT, USUAL_ITERATIONS: SHORT}
GAMES = 12_000


def lines() -> Iterator[str]:
    yield "# Skull for three to six\n"
    yield "[The engine](../docs/skull-solver.md) makes both. The *sampled* tables are Monte Carlo CFR's, from commit"
    yield f"{RELEASE}. Win rates are times a fair share, so 1.00 is one match in n, and ± is the 95% interval. No equilibrium is claimed.\n"
    yield from _attacks()
    yield from _curves()
    yield from _matches()


def _table(rows: list[list[str]]) -> Iterator[str]:
    return markdown_table(["Players", *(str(rules.players) for rules in SKULL)], rows)


def _attacks() -> Iterator[str]:
    yield "## What the attacker wins\n"
    yield "`bluffkit exploit skull --players N PLAYER`. These are lower bounds: a better [attacker](attacker.md) wins more.\n"
    yield from _table(
        [
            ["Against the sampled table", *(share_won(rules, 1, SAMPLED) for rules in SKULL)],
            ["Against `solved`", *(share_won(rules) for rules in SKULL)],
            ["Against `search`", *(share_won(rules, 1, SEARCH) for rules in SKULL)],
            [
                "Against a default solve, with a quarter of the training",
                *(share_won(rules, SHORT, USUAL_ITERATIONS) for rules in SKULL),
            ],
            [
                "`solved`'s exploitability",
                *(span(bluffkit.Bounds(**attack_on(rules)["exploitability"])) for rules in SKULL),
            ],
            [
                "`solved`'s MB",
                *(f"{shipped_path(rules).stat().st_size / 1e6:.1f}" for rules in SKULL),
            ],
        ]
    )


def _curves() -> Iterator[str]:
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    for axes, rules in zip(figure.subplots(1, len(SKULL)), SKULL, strict=True):
        found = [attack_on(rules, effort, each) for each, effort in POINTS.items()]
        seconds = [each["seconds"] for each in found]
        shares = [each["win_rate"] * rules.players for each in found]
        old = attack_on(rules, 1, SAMPLED)["win_rate"] * rules.players
        axes.axhline(old, color="C3", label="The sampled table")
        axes.plot(seconds, shares, "o-", color="C0", label="A solve, under a shorter attack")
        shipped = attack_on(rules)["win_rate"] * rules.players
        axes.plot(seconds[-1], shipped, "*", color="C2", markersize=9, label="The table that ships")
        axes.set(xscale="log", title=f"{rules.players} players", ylim=(1, None))
        axes.set_xticks(seconds, [f"{each:.0f}" for each in seconds])
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Seconds of training on one thread", fontsize="medium")
    figure.supylabel("The attacker wins, times a fair share", fontsize="medium")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(RESULTS / "skull-solver.png", dpi=130)
    yield "\n![What the attacker wins, against the time of the solve](skull-solver.png)\n"
    yield "The attacker has a sixteenth of its training at the first point, and a quarter at the others, so they"
    yield "are too kind. The line and the star are from a full attack."


def _among(rules: SkullRules, one: str, others: str, games: int) -> PlayerResult:
    table = [player_of(rules, one), *[player_of(rules, others)] * (rules.players - 1)]
    return play(load_game(str(rules)), table, games, SEED, Workers()).players[0]


def _shown(rules: SkullRules, result: PlayerResult) -> str:
    return times_share(result.win_rate, *result.ci95, rules.players)


def _matches() -> Iterator[str]:
    yield "\n## One seat among others\n"
    yield f"With the seed {SEED}. `solved` met no bot in training. The sampled table met the presets.\n"
    pairs = {
        "The sampled table among `solved`": (SAMPLED, SOLVED),
        "`solved` among those": (SOLVED, SAMPLED),
    }
    yield from _table(
        [
            [name, *(_shown(rules, _among(rules, *pair, GAMES)) for rules in SKULL)]
            for name, pair in pairs.items()
        ]
    )
    yield "\n[The league](league.md) has `solved` at a table of each bot."
