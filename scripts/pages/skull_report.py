"""How a person should play Skull: some positions, and the verdict on ten tactics."""

from collections.abc import Iterator

from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.players.skull.traits import PRESETS
from bluffkit.rules.parameters import SkullRules
from pages import cards, tactics
from pages.common import SEED, chances_by_seat, positions, self_play, win_rate

SIZES, GAMES = range(2, 7), 2_400
_TABLE, _STAR = "game=skull(players=4)", "&scores=1,0,0,0"
_LAST = "&seat=3&moves=disc,disc,disc,{},bid+{},pass,pass"
_OWN = "&moves=skull,disc,disc,disc,bid+1,pass,pass,pass,turn+0+skull"
_SPOTS = {
    "You lay the first disc of the match": "",
    "The same, when you alone have a star": _STAR,
    "You began with your skull, and are first to speak": "&moves=skull,disc,disc,disc",
    "The same, on a flower": "&moves=flower,disc,disc,disc",
    "You are next after a bid of 1, on a flower": "&seat=1&moves=disc,flower,disc,disc,bid+1",
    "The same, on your skull": "&seat=1&moves=disc,skull,disc,disc,bid+1",
    "You are last after a bid of 1 for the match, on your skull": _STAR + _LAST.format("skull", 1),
    "The same, after a bid of 2": _STAR + _LAST.format("skull", 2),
    "You are last after a bid of 2, on a flower": _LAST.format("flower", 2),
    "The same, if that bid is for the match": _STAR + _LAST.format("flower", 2),
    "You turned your own skull, and own three discs": f"&discs=3,4,4,4{_OWN}",
    "The same, with two": f"&discs=2,4,4,4{_OWN}",
}


def lines() -> Iterator[str]:
    yield "# How to play Skull\n"
    yield "For two players there is an optimal strategy, and no opponent beats the one that ships by more than [its exploitability](README.md)."
    yield "For three or more there is none that promises a fair share, since the others can act together, so the rest of this page is only measured."
    yield from tactics.findings()
    yield "\n## Some positions, with four players\n"
    yield from positions({words: _TABLE + spot for words, spot in _SPOTS.items()})
    yield from tactics.lines()
    yield from cards.card("skull")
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
        chances = chances_by_seat(self_play(SkullRules(players=players), GAMES))
        rows.append([str(players), *(f"{p:.1%}" for p in chances), *[""] * (SIZES[-1] - players)])
    yield from markdown_table(["Players", *(f"Seat {seat}" for seat in range(SIZES[-1]))], rows)
