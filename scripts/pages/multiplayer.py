"""How the shipped multiplayer dice tables fare against the bots."""

from collections.abc import Iterator

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.evaluation.matches import PlayerResult
from bluffkit.players.resolving import honest_bots
from bluffkit.rules.dice.parameters import PERUDO
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from pages.attacks import times_share
from pages.common import SEED, WILDS

RULE_SETS = {
    "Perudo": PERUDO,
    "Perudo with calza": PERUDO | {"calza": True},
    **{
        f"`{bidding}`, {words}": {"bidding": bidding, "wild": wild}
        for bidding in ("quantity_first", "face_first")
        for wild, words in WILDS.items()
    },
}
PLAYERS = range(3, 9)
SKULL = [SkullRules(players=players) for players in range(3, 7)]
GAMES = 1_680  # it divides by every table size


def dice_rules(name: str, players: int) -> DiceRules:
    return DiceRules.from_parameters(RULE_SETS[name] | {"players": players})


def lines() -> Iterator[str]:
    yield "# Multiplayer dice\n"
    yield "How the tables that ship fare against the bots. All but the one for three at `face_first` with nothing wild"
    yield "sparred with them. That says little of their strength:"
    yield "[an attacker](attacker.md) beats every one. Win rates are given as times a fair share, so"
    yield "1.00 is one match in n, and ± is the 95% interval.\n"
    yield f"Each figure is from {GAMES:,} matches with the seed {SEED}.\n"
    header = ["Rules", "Players", "At the hardest bot's table", "At a mixed table"]
    rows = (
        [name, str(players), *_shipped(dice_rules(name, players))]
        for name in RULE_SETS
        for players in PLAYERS
    )
    yield from markdown_table([*header, "Best bot at `solved`'s table"], rows)
    yield ""
    yield "The mixed table seats the bots in the order of [their list](../docs/bots.md). Rotation keeps each"
    yield "player's neighbours, who matter greatly, so a test also tries random seatings."


def _shipped(rules: Rules) -> list[str]:
    game, others, bots = str(rules), rules.players - 1, honest_bots(rules)

    def first_of(players: list[str]) -> PlayerResult:
        return bluffkit.match(game, players, games=GAMES, seed=SEED, fixed_order=True).players[0]

    def shown(result: PlayerResult) -> str:
        return times_share(result.win_rate, *result.ci95, rules.players)

    against = {bot: first_of(["solved", *[bot] * others]) for bot in bots}
    mixed = first_of(["solved", *(bots[seat % len(bots)] for seat in range(others))])
    best = max((first_of([bot, *["solved"] * others]) for bot in bots), key=lambda r: r.win_rate)
    hardest = min(against, key=lambda bot: against[bot].win_rate)
    return [f"{shown(against[hardest])}, {hardest}", shown(mixed), f"{shown(best)}, {best.name}"]
