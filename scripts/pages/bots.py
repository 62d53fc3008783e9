"""The bots, heads-up: how exploitable each is, and what beats it."""

from collections.abc import Iterator

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.players.dice.policy import HONEST_BOTS
from bluffkit.players.skull.traits import PRESETS
from pages.common import SEED, WILDS, solve, span, win_rate

SKULL, TRAINING = "skull(players=2)", 10_000


def lines() -> Iterator[str]:
    yield "# The bots, heads-up\n"
    yield f"A win rate with a ± is from 100,000 matches with the seed {SEED}; ± is its 95% interval.\n"
    yield "## Liar's Dice, five dice each, `face_first`\n"
    yield "`bluffkit exploit dice BOT` and"
    yield "`bluffkit solve dice --against BOT`. A single figure for exploitability is exact.\n"
    rows = []
    for wild, name in WILDS.items():
        game = f"dice(wild={wild})"
        for bot in HONEST_BOTS:
            counter = solve(game, against=bot)
            bounds = bluffkit.exploit(game, bot).exploitability
            rows.append([name, bot, span(bounds), f"{0.5 + counter.winnings.lower / 2:.2%}"])
    header = ["Rules", "Bot", "Its exploitability", "A counter wins (exact)"]
    yield from markdown_table(header, rows)

    yield "\n### The dial\n"
    yield "`bluffkit solve dice --against sailor --trust P`. Both figures are exact.\n"
    rows = []
    for trust in (0.1, 0.5, 1):
        run = solve("dice", against="sailor", trust=trust)
        shares = (f"{0.5 + bounds.lower / 2:.1%}" for bounds in (run.winnings, run.exploitability))
        rows.append([str(trust), *shares])
    yield from markdown_table(["Trust", "It beats the sailor", "A perfect opponent beats it"], rows)

    yield "\n## Skull\n"
    yield f"`bluffkit exploit skull --players 2 BOT --games {TRAINING}`.\n"
    found = {bot: bluffkit.exploit(SKULL, bot, games=TRAINING) for bot in PRESETS}
    rows = [[bot, span(found[bot].exploitability)] for bot in PRESETS]
    yield from markdown_table(["Preset", "Its exploitability"], rows)

    yield "\n### `counter` at a table of `uniform`\n"
    sizes = range(2, 7)
    wins = [win_rate(f"skull(players={n})", ["counter", *["uniform"] * (n - 1)]) for n in sizes]
    yield from markdown_table(["Players", *map(str, sizes)], [["It wins", *wins]])
