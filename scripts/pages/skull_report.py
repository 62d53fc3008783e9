"""How a person should play Skull: the card, some surprises, and the verdict on ten tactics."""

from collections.abc import Iterator

from bluffkit.benchmark.report import markdown_table
from bluffkit.bots.skull.traits import PRESETS
from bluffkit.evaluation.skull_matches import WINS_AT
from bluffkit.rules.parameters import SkullRules
from pages import cards, tactics
from pages.common import SEED, chances_by_seat, self_play, win_rate

SIZES, GAMES = range(2, 7), 12_000


def lines() -> Iterator[str]:
    yield "# How to play Skull\n"
    yield "**Heads-up there is an optimal way, and this is proved:** no opponent beats the table that ships"
    yield "by more than [its exploitability](README.md). **With three or more, no strategy can promise a fair"
    yield "share,** since the others can act together, so what follows is only measured.\n"
    yield from cards.card("skull")
    yield from tactics.lines()
    yield from cards.proof("skull")
    yield from _seats()
    yield "\n## Heads-up against the presets\n"
    yield "`bluffkit match skull --players 2 solved PRESET`, with the 95% interval of 100,000 matches.\n"
    rows = ([bot, win_rate("skull(players=2)", ["solved", bot])] for bot in PRESETS)
    yield from markdown_table(["Preset", "`solved` wins"], rows)


def _seats() -> Iterator[str]:
    yield "\n## Each seat's chances\n"
    yield f"Seat 0 starts. From {GAMES:,} matches of `solved` against itself with the seed {SEED}, each within"
    yield f"{98 / GAMES**0.5:.1f} points at 95%.\n"
    rows = []
    for players in SIZES:
        chances = chances_by_seat(self_play(SkullRules(players=players), GAMES), WINS_AT)
        rows.append([str(players), *(f"{p:.1%}" for p in chances), *[""] * (SIZES[-1] - players)])
    yield from markdown_table(["Players", *(f"Seat {seat}" for seat in range(SIZES[-1]))], rows)
