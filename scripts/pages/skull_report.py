"""How the solved tables play Skull, and how the human tactics compare."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from bluffkit.benchmark.report import markdown_table
from bluffkit.bots.skull.tactics import TACTICS
from bluffkit.bots.skull.traits import PRESETS
from bluffkit.evaluation import skull_matches as counted
from bluffkit.evaluation.skull_matches import Trial
from bluffkit.rules.parameters import SkullRules
from bluffkit.runs.plots import drawing
from pages.common import RESULTS, SEED, chances_by_seat, self_play, win_rate

SIZES = range(2, 7)
GAMES, TRIAL_GAMES = 120_000, 12_000
Habits = dict[str, list[float]]  # by name, for each size


def lines() -> Iterator[str]:
    habits, (use, kept, margins) = _habits(), _trials()
    yield "# Is there an optimal way to play Skull?\n"
    yield "**Heads-up, yes, and this is proved:** no opponent beats the table that ships by more than"
    yield "[its exploitability](README.md). It cannot be played without chance: every fixed habit that"
    yield "we wrote down [loses nearly every match](bots.md) to a player who knows it.\n"
    yield "**With three or more, no strategy can promise a fair share,** since the others can act"
    yield "together. What follows for those sizes is only measured, and [an attacker](skull-solver.md)"
    yield "still wins more than its share against the tables.\n"
    yield from _advice(habits, kept)
    yield from _seats()
    yield "\n## How the solution plays\n"
    yield f"Shares of the turns on which it had that choice, in {GAMES:,} matches of self-play with"
    yield f"the seed {SEED}. A bluff is a bid that would turn the bidder's own skull.\n"
    rows = ([name, *(f"{share:.0%}" for share in shares)] for name, shares in habits.items())
    yield from markdown_table(["Players", *map(str, SIZES)], rows)
    _draw_habits(habits)
    yield "\n![The solution's habits at each table size](skull-habits.png)\n"
    yield from _tactics(use, kept, margins)
    yield "\n## Heads-up against the presets\n"
    yield "`bluffkit match skull --players 2 solved PRESET`, with the 95% interval of 100,000 matches.\n"
    rows = ([bot, win_rate("skull(players=2)", ["solved", bot])] for bot in PRESETS)
    yield from markdown_table(["Preset", "`solved` wins"], rows)


def _habits() -> Habits:
    habits: Habits = {}
    for players in SIZES:
        conduct = self_play(SkullRules(players=players), GAMES).conduct.sum(axis=0)
        by_skull = conduct[counted.MOVES_OF_KIND :].reshape(counted.KINDS, 2)
        made = by_skull.sum(axis=1)
        adds = made[counted.LATER_FLOWER] + made[counted.LATER_SKULL]
        passes = by_skull[counted.PASS] / (by_skull[counted.PASS] + by_skull[counted.RAISE])
        shares = {
            "Lays the skull first": made[counted.FIRST_SKULL] / conduct[counted.ROUNDS],
            "Adds a disc": adds / (adds + made[counted.OPENING]),
            "Opens instead": made[counted.OPENING] / (adds + made[counted.OPENING]),
            "Of added discs, skulls": made[counted.LATER_SKULL] / adds,
            "Of bids, bluffs": conduct[counted.BLUFFS] / conduct[counted.BIDS],
            "Passes with only flowers down": passes[0],
            "Passes with its skull down": passes[1],
            "Of challenges, scores": conduct[counted.SUCCESSES] / conduct[counted.CHALLENGES],
        }
        for name, share in shares.items():
            habits.setdefault(name, []).append(float(share))
    return habits


def _trials() -> NDArray[np.float64]:
    """[use, share kept, or that one's margin; tactic; size]"""
    figures = np.zeros((3, len(TACTICS), len(SIZES)))
    for tactic, size in np.ndindex(figures.shape[1:]):
        rules = SkullRules(players=SIZES[size])
        watched = self_play(rules, TRIAL_GAMES // 4, Trial(tactic, False)).conduct[0]
        forced = self_play(rules, TRIAL_GAMES, Trial(tactic, True))
        low, high = forced.interval(0, TRIAL_GAMES)
        figures[:, tactic, size] = (
            watched[counted.AGREEMENTS] / watched[counted.OCCASIONS],
            rules.players * forced.wins(0) / TRIAL_GAMES,
            rules.players * (high - low) / 2,
        )
    return figures


def _advice(habits: Habits, kept: NDArray[np.float64]) -> Iterator[str]:
    def usual(name: str) -> str:
        duel, *table = (f"{5 * round(20 * share)}" for share in habits[name])
        low, high = min(table, key=int), max(table, key=int)
        return f"{low if low == high else f'{low} to {high}'}% ({duel}% heads-up)"

    ranked = [list(TACTICS)[tactic] for tactic in np.argsort(kept[:, 1:].mean(axis=1))]
    worth = {name: f"{1 - kept[tactic, 1:].mean():.0%}" for tactic, name in enumerate(TACTICS)}
    yield "## Advice to take to the table\n"
    yield "The figures are for three to six players, averaged over a match.\n"
    yield f"1. **Let chance pick your first disc.** Make it the skull {usual('Lays the skull first')}"
    yield "   of the time. The second hand of a watch will do for a die."
    yield f"2. **Before any bid,** add a disc {usual('Adds a disc')} of the time, and otherwise open."
    yield f"   Of the discs that you add, {usual('Of added discs, skulls')} should be the skull."
    yield f"3. **Bluff, but as the exception.** Of your bids, {usual('Of bids, bluffs')} should be"
    yield "   ones that your own skull would sink."
    yield f"4. **With your skull down, mostly pass:** {usual('Passes with its skull down')}. With only"
    yield f"   flowers down, pass {usual('Passes with only flowers down')} of the time."
    yield f"5. **Expect to fail.** Between good players {usual('Of challenges, scores')} of challenges"
    yield "   score. Take the risk anyway: scores are how matches are won."
    yield "6. **Count the skulls.** Whoever has lost a disc may have lost the skull, and a player"
    yield "   whose every disc has been turned as a flower surely has. Turn their discs first."
    yield f"7. **Keep no habit.** Even unnoticed, always playing the {ranked[0]} costs {worth[ranked[0]]} of"
    yield f"   your wins, and the {ranked[1]} {worth[ranked[1]]}. The {ranked[-2]} and the {ranked[-1]} do best, until somebody notices.\n"


def _seats() -> Iterator[str]:
    yield "## Each seat's chances\n"
    yield f"Seat 0 starts. From {GAMES:,} matches of self-play, each within 0.3 points at 95%.\n"
    rows = []
    for players in SIZES:
        chances = chances_by_seat(self_play(SkullRules(players=players), GAMES), counted.WINS_AT)
        rows.append([str(players), *(f"{p:.1%}" for p in chances), *[""] * (SIZES[-1] - players)])
    yield from markdown_table(["Players", *(f"Seat {seat}" for seat in range(SIZES[-1]))], rows)


def _tactics(
    use: NDArray[np.float64], kept: NDArray[np.float64], margins: NDArray[np.float64]
) -> Iterator[str]:
    yield "## The ten tactics\n"
    yield "Each cell has how often the solution's move fits the tactic when it could, and then the"
    yield "change in wins for a seat that always keeps to it and otherwise plays the solution. That is"
    yield f"from {TRIAL_GAMES:,} matches, within {100 * margins.max():.0f} points at 95%. The other seats do not adapt, so a real"
    yield "table would punish it more; a gain is a flaw in the solution. Heads-up, a seat that leaves"
    yield "its own lines has no row to go on with, which adds to the cost.\n"
    rows = (
        [
            name,
            meaning,
            *(f"{u:.0%}, {k - 1:+.0%}" for u, k in zip(use[row], kept[row], strict=True)),
        ]
        for row, (name, meaning) in enumerate(TACTICS.items())
    )
    yield from markdown_table(["Tactic", "It", *map(str, SIZES)], rows)
    order = np.argsort(kept.mean(axis=1))
    with drawing(RESULTS / "skull-tactics.png", (8, 4.8)) as figure:
        axes = figure.subplots()
        for size, players in enumerate(SIZES):
            places = np.arange(len(order)) + 0.13 * (2 - size)
            axes.errorbar(
                kept[order, size] - 1, places, None, margins[order, size], "o", label=players
            )
        axes.set_yticks(range(len(order)), [list(TACTICS)[tactic] for tactic in order])
        axes.xaxis.set_major_formatter("{x:+.0%}")
        axes.axvline(0, color="black", lw=0.8)
        axes.grid(axis="x", alpha=0.25)
        axes.set_xlabel("Change in matches won by always using the tactic (95% bars)")
        axes.legend(title="Players")
    yield "\n![What always using each tactic costs](skull-tactics.png)"


def _draw_habits(habits: Habits) -> None:
    with drawing(RESULTS / "skull-habits.png", (8, 4)) as figure:
        axes = figure.subplots()
        for name, shares in habits.items():
            axes.plot(SIZES, shares, "o-", label=name)
        axes.set(xlabel="Players", xticks=SIZES, ylim=(0, 1))
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.grid(alpha=0.25)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
