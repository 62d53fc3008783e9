"""How a person should play Skull: the card, some surprises, and the verdict on ten tactics."""

from collections.abc import Iterator
from urllib.parse import urlencode

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.players.skull.traits import PRESETS
from bluffkit.rules.parameters import SkullRules
from pages import cards, tactics
from pages.common import SEED, STUDY, chances_by_seat, self_play, win_rate

SIZES, GAMES = range(2, 7), 2_400
TABLE = "skull(players=4)"


def lines() -> Iterator[str]:
    yield "# How to play Skull\n"
    yield "**Heads-up there is an optimal way, and this is proved:** no opponent beats the table that ships"
    yield "by more than [its exploitability](README.md). **With three or more, no strategy can promise a fair"
    yield "share,** since the others can act together, so what follows is only measured.\n"
    yield from cards.card("skull")
    yield from _surprises()
    yield from tactics.lines()
    yield from cards.proof("skull")
    yield from _seats()
    yield "\n## Heads-up against the presets\n"
    yield "`bluffkit match skull --players 2 solved PRESET`, with the 95% interval of 100,000 matches.\n"
    rows = ([bot, win_rate("skull(players=2)", ["solved", bot])] for bot in PRESETS)
    yield from markdown_table(["Preset", "`solved` wins"], rows)


def _how_often(move: str, seat: int, moves: str, **standing: list[int]) -> str:
    """That `solved` makes a move that begins so, as a link to the position."""
    seen = [each for each in moves.split(",") if each]
    mix = bluffkit.load_solved(TABLE).lookup(seat, seen, **standing).moves
    chance = sum(share for made, share in mix.items() if made.startswith(move))
    fields = {name: ",".join(map(str, counts)) for name, counts in standing.items()}
    fields = {"game": TABLE, "seat": str(seat), **fields} | ({"moves": moves} if moves else {})
    return f"[{chance:.0%}]({STUDY}{urlencode(fields, safe='(),=')})"


def _surprises() -> Iterator[str]:
    point, often = [1, 0, 0, 0], _how_often
    last, own = (
        "disc,disc,disc,{},bid {},pass,pass",
        "skull,disc,disc,disc,bid 1,pass,pass,pass,turn 0 skull",
    )
    yield "## What surprised us\n"
    yield "These are `solved`'s exact mixes with four players. Each figure opens its position on the study"
    yield "board while `bluffkit serve` runs.\n"
    yield f"1. **An opening of 1 is usually a trap.** The first player opens so {often('bid 1', 0, 'skull,disc,disc,disc')} of the time"
    yield f"   on a skull, and {often('bid 1', 0, 'flower,disc,disc,disc')} on a flower."
    yield f"2. **A raise is usually honest.** The next player raises it {often('bid', 1, 'disc,flower,disc,disc,bid 1')} of the time"
    yield f"   on a flower, and {often('bid', 1, 'disc,skull,disc,disc,bid 1')} on a skull."
    yield "3. **Block with a skull only when you are last, and the bid needs nobody else's disc.** Against a bid"
    yield f"   of 1 for the match, the next player raises on a skull {often('bid', 1, 'disc,skull,disc,disc,bid 1', scores=point)} of the time, and the"
    yield f"   last {often('bid', 3, last.format('skull', 1), scores=point)}. Against a bid of 2 the last does so {often('bid', 3, last.format('skull', 2), scores=point)} of the time."
    yield f"4. **Block with a flower far more freely.** Last to speak over a bid of 2, it raises {often('bid', 3, last.format('flower', 2))} of"
    yield f"   the time, but {often('bid', 3, last.format('flower', 2), scores=point)} if that bid is for the match."
    yield f"5. **A point ahead, lay the skull more, not less.** The first player does so {often('skull', 0, '')} of the time"
    yield f"   with no point, and {often('skull', 0, '', scores=point)} with one."
    yield "6. **Keep the skull until it would be your last disc.** Having turned its own, it gives the skull up"
    yield f"   {often('lose skull', 0, own, discs=[3, 4, 4, 4])} of the time with three discs, and {often('lose skull', 0, own, discs=[2, 4, 4, 4])} with two.\n"


def _seats() -> Iterator[str]:
    yield "\n## Each seat's chances\n"
    yield f"Seat 0 starts. From {GAMES:,} matches of `solved` against itself with the seed {SEED}, each within"
    yield f"{98 / GAMES**0.5:.1f} points at 95%.\n"
    rows = []
    for players in SIZES:
        chances = chances_by_seat(self_play(SkullRules(players=players), GAMES))
        rows.append([str(players), *(f"{p:.1%}" for p in chances), *[""] * (SIZES[-1] - players)])
    yield from markdown_table(["Players", *(f"Seat {seat}" for seat in range(SIZES[-1]))], rows)
