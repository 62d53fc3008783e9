"""How the shipped multiplayer dice tables fare against the bots."""

from collections.abc import Iterator

import bluffkit
from bluffkit.benchmark.report import markdown_table
from bluffkit.bots.players import honest_bots
from bluffkit.evaluation.matches import PlayerResult
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from pages.attacks import times_share
from pages.common import SEED, WILDS

SIZES = [DiceRules(players=players, wild=wild) for wild in WILDS for players in range(3, 9)]
SKULL = [SkullRules(players=players) for players in range(3, 7)]
GAMES = 8_400  # it divides by every table size


def lines() -> Iterator[str]:
    yield "# Multiplayer dice\n"
    yield "How the tables that ship fare against the bots. That says little of their strength:"
    yield "[an attacker](attacker.md) beats every one. Win rates are given as times a fair share, so 1.00"
    yield "is one match in n, and ± is the 95% interval.\n"
    yield f"Each figure is from {GAMES:,} matches with the seed {SEED}. Fallbacks are the"
    yield "most that any one kind of bot caused. The tables with nothing wild never met a bot in"
    yield "training; [the others did](../docs/multiplayer.md#the-method).\n"
    header = [
        "Game",
        "Matches solved",
        "At the hardest bot's table",
        "Tables that it fails to beat",
    ]
    header += ["At a mixed table", "Best bot at `solved`'s table", "Fallbacks"]
    yield from markdown_table(header, map(_shipped, SIZES))
    yield ""
    yield "The mixed table seats the bots in the order of [their list](../docs/bots.md). Rotation keeps each"
    yield "player's neighbours, who matter greatly, so a test also tries random seatings."


def _shipped(rules: Rules) -> list[str]:
    game, others, bots = str(rules), rules.players - 1, honest_bots(rules)

    def first_of(players: list[str]) -> PlayerResult:
        return bluffkit.match(game, players, games=GAMES, seed=SEED).players[0]

    def shown(result: PlayerResult) -> str:
        return times_share(result.win_rate, *result.ci95, rules.players)

    against = {bot: first_of(["solved", *[bot] * others]) for bot in bots}
    mixed = first_of(["solved", *(bots[seat % len(bots)] for seat in range(others))])
    best = max((first_of([bot, *["solved"] * others]) for bot in bots), key=lambda r: r.win_rate)
    hardest = min(against, key=lambda bot: against[bot].win_rate)
    return [
        f"`{rules.command}`",
        f"{bluffkit.load_solved(game).solved_with['iterations']:,}",
        f"{shown(against[hardest])}, {hardest}",
        ", ".join(bot for bot in bots if against[bot].ci95[0] <= 1 / rules.players) or "none",
        shown(mixed),
        f"{shown(best)}, {best.name}",
        f"{max(result.conduct['fallback_rate'] for result in against.values()):.3%}",
    ]
