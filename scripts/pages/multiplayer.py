"""How the shipped multiplayer tables fare, and how far the deviator and the abstractions can be trusted."""

from collections.abc import Iterator

import bluffkit
from bluffkit.benchmark.report import markdown_table
from bluffkit.bots.players import honest_bots
from bluffkit.evaluation.matches import PlayerResult
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from bluffkit.runs.curve import DEVIATOR, ITERATIONS, read_curve
from pages.common import RESULTS, SEED, WILDS, solve, span
from pages.overview import curve_of

SIZES = [DiceRules(players=players, wild=wild) for wild in WILDS for players in range(3, 9)]
SKULL = [SkullRules(players=players) for players in range(3, 7)]
GAMES = 8_400  # it divides by every table size
SMALL = {
    "dice(players=3,dice=1,sides=3,single_round=true)": ("fine", "coarse", "exact"),
    "dice(players=3,dice=1,sides=2)": ("fine", "coarse", "exact"),
    "dice(dice=1,wild=ones,single_round=true)": ("fine", "coarse", "exact"),
    "skull(players=2,flowers=1,wins=1)": ("fine", "coarse"),
}
SMALL_SOLVE, SMALL_TRAINING, BOT_TRAINING = 100_000, 300_000, 40_000


def times_share(rate: float, low: float, high: float, players: int) -> str:
    return f"{rate * players:.2f} ± {(high - low) * players / 2:.2f}"


def lines() -> Iterator[str]:
    yield "# Multiplayer\n"
    yield "Nothing on this page is an equilibrium, or an upper bound. Win rates are given as times a"
    yield "fair share, so 1.00 is one match in n, and ± is the 95% interval.\n"
    yield "## The tables that ship\n"
    yield f"Each figure against the bots is from {GAMES:,} matches with the seed {SEED}. The deviator"
    yield "trained on half as many matches as the table, and was scored on fresh ones. Fallbacks are the"
    yield "most that any one kind of bot caused. The dice tables with nothing wild never met a bot in"
    yield "training; [the others did](../docs/multiplayer.md#the-method).\n"
    header = ["Game", "Matches solved", "Deviator", "Exploitability", "At the hardest bot's table"]
    header += [
        "Tables that it fails to beat",
        "At a mixed table",
        "Best bot at `solved`'s table",
        "Fallbacks",
    ]
    yield from markdown_table(header, map(_shipped, [*SIZES, *SKULL]))
    yield ""
    yield "The mixed table seats the bots in the order of [their list](../docs/bots.md). Rotation keeps each"
    yield "player's neighbours, who matter greatly, so a test also tries random seatings."
    bluffkit.plot([curve_of(SKULL[1])], RESULTS / "skull-4.png", x="iterations")
    yield "\n![The deviator and the win rates along a solve of Skull for four](skull-4.png)\n"
    yield "A deviator is trained in step with the table, so an early one finds less of what is there.\n"
    yield from _teeth()
    yield from _small_games()


def _shipped(rules: Rules) -> list[str]:
    game, others, bots = str(rules), rules.players - 1, honest_bots(rules)

    def first_of(players: list[str]) -> PlayerResult:
        return bluffkit.match(game, players, games=GAMES, seed=SEED).players[0]

    def shown(result: PlayerResult) -> str:
        return times_share(result.win_rate, *result.ci95, rules.players)

    against = {bot: first_of(["solved", *[bot] * others]) for bot in bots}
    mixed = first_of(["solved", *(bots[seat % len(bots)] for seat in range(others))])
    best = max((first_of([bot, *["solved"] * others]) for bot in bots), key=lambda r: r.win_rate)
    hardest, last = (
        min(against, key=lambda bot: against[bot].win_rate),
        read_curve(curve_of(rules))[-1],
    )
    return [
        f"`{rules.command}`",
        f"{last[ITERATIONS]:,.0f}",
        times_share(*(last[column] for column in DEVIATOR[:3]), rules.players),
        span(bluffkit.load_solved(game).exploitability).replace("0.0000", "0"),
        f"{shown(against[hardest])}, {hardest}",
        ", ".join(bot for bot in bots if against[bot].ci95[0] <= 1 / rules.players) or "none",
        shown(mixed),
        f"{shown(best)}, {best.name}",
        f"{max(result.conduct['fallback_rate'] for result in against.values()):.3%}",
    ]


def _teeth() -> Iterator[str]:
    yield "## The deviator against the bots\n"
    yield f"`bluffkit exploit GAME BOT --games {BOT_TRAINING}`, a small part of its usual training.\n"
    rows = []
    for rules in (SIZES[1], SIZES[7], SKULL[1]):
        found = {
            bot: bluffkit.exploit(str(rules), bot, games=BOT_TRAINING).deviator
            for bot in honest_bots(rules)
        }
        ranked = sorted(found, key=lambda bot: found[bot].win_rate)
        ends = (
            f"{times_share(found[bot].win_rate, *found[bot].ci95, rules.players)}, {bot}"
            for bot in (ranked[0], ranked[-1])
        )
        rows.append([f"`{rules.command}`", *ends])
    yield from markdown_table(["Game", "Least", "Most"], rows)


def _small_games() -> Iterator[str]:
    yield "\n## Games small enough to walk\n"
    yield f"Each abstraction is solved for {SMALL_SOLVE:,} matches, and measured exactly by"
    yield f"`bluffkit exploit GAME RUN --engine sequence_form`. The deviator trains on {SMALL_TRAINING:,}"
    yield "matches. Its ± shows why it cannot find a gain of a few thousandths. The smallest Skull for"
    yield "three is too large to walk. The deviator keeps to the menu, so where the menu is what a table"
    yield "lacks, as with six faces and one die each, it finds only part of the gain. It also finds under"
    yield "half against the `fine` Skull table, so the true figures for Skull may be well above its bounds.\n"
    rows = []
    for game, abstractions in SMALL.items():
        players = {
            name: solve(game, abstraction=name, iterations=SMALL_SOLVE, threads=1).table
            for name in abstractions
        }
        for name, player in (players | {bot: bot for bot in _with_policy(game)}).items():
            exact = bluffkit.exploit(game, player, engine="sequence_form").exploitability.lower
            found = bluffkit.exploit(
                game, player, engine="monte_carlo", games=SMALL_TRAINING
            ).deviator
            scale = max(found.fair_share, 1 - found.fair_share)
            gain, margin = (
                (found.win_rate - found.fair_share) / scale,
                (found.ci95[1] - found.ci95[0]) / 2 / scale,
            )
            label = f"`{name}`" if name in players else f"the bot {name}"
            rows.append([f"`{game}`", label, f"{exact:.4f}", f"{gain:.4f} ± {margin:.4f}"])
    yield from markdown_table(
        ["Game", "Player", "Exploitability (exact)", "The deviator gains"], rows
    )


def _with_policy(game: str) -> tuple[str, ...]:
    return ("counter", "trapper") if "skull" in game else ("fool", "sailor")
