"""How the multiplayer tables fare: under the attacker, among the league, and as the trust varies."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.evaluation.runs.plots import drawing
from bluffkit.policies.solved import shipped_path
from bluffkit.rules.parameters import Rules, parse_rules
from pages.attacks import attack_on, kept, share_won
from pages.common import RESULTS, SEED, solve, span
from pages.league import GAMES, MATCHES, kinds_of, share

EVERY_SIZE = range(3, 9)
# The sizes at which each table has been attacked.
ATTACKED = {
    "perudo": EVERY_SIZE,
    "skull": range(3, 7),
    "dice": EVERY_SIZE,
    "dice(wild=ones)": EVERY_SIZE,
    "perudo(players=3,calza=true)": (4,),
    "bluff": (4,),
    "dahua": (4,),
    "dice(bidding=quantity_first)": (4,),
    "dice(bidding=quantity_first,wild=ones)": (4,),
    "dice(bidding=quantity_first,wild=ones,spot_on=true,lives=2)": (4,),
}
SIZES = (3, 4, 5, 6)
TRUSTS, SHORT_SOLVE = (0.0, 0.05, 0.2), 8_000
SMALL = {
    "dice(players=3,dice=1,sides=3,single_round=true)": "fool",
    "dice(players=3,dice=1,sides=2)": "sailor",
    "dice(players=3,dice=2,wild=ones)": "solved",
    "skull(players=2,flowers=1,wins=1)": "trapper",
}


def at(game: str, players: int) -> Rules:
    return dataclasses.replace(parse_rules(game), players=players)


def attacked_sizes(path: Path) -> list[Rules]:
    """Of the table in this file."""
    every = (at(game, size) for game, sizes in ATTACKED.items() for size in sizes)
    return [rules for rules in every if shipped_path(rules) == path]


def lines() -> Iterator[str]:
    yield "# The tables for three or more\n"
    yield "No table for three or more is an equilibrium. So each is measured in two ways: by what a rival who knows it can win, and by what"
    yield "it wins among simple players. Each is one line of [the recipes](tables/recipes.toml). A figure is a multiple of a fair share, so 1.00 is"
    yield f"one match in n, and ± is the 95% interval. The seeds, from {SEED} on, were used in no tuning.\n"
    yield "## What the attacker wins\n"
    yield "`bluffkit exploit GAME solved --players N`, with its full training. These are lower bounds: a better [attacker](../docs/methods.md#the-attacker) wins more."
    yield "An empty cell has not been measured. Dahua is one round with one loser, so its figure cannot go far above 1.\n"
    rows = [
        [f"`{game.replace('players=3,', '')}`"]
        + [share_won(at(game, n)) if n in sizes else "" for n in EVERY_SIZE]
        for game, sizes in ATTACKED.items()
    ]
    searching = (share_won(at("skull", n), "search") for n in SIZES)
    rows.insert(2, ["`skull`, the player `search`", *searching, "", ""])
    yield from markdown_table(["Players", *map(str, EVERY_SIZE)], rows)
    yield "\n## Among others\n"
    yield "What `solved` wins among the hardest kind, of all the bots and cards in [the league](league.md) that a person could play by.\n"
    yield from markdown_table(["Players", *map(str, SIZES)], _among_others())
    yield from _trust()
    yield "\n## The attacker beside exact figures\n"
    yield "`bluffkit exploit GAME PLAYER`, and the same with `--engine monte_carlo`, which leaves the attacker to itself.\n"
    yield from markdown_table(["Game", "Player", "Exploitability", "It gains"], _small_games())


def hardest(game: str, size: int, one: Any, games: int) -> tuple[Any, str]:
    groups = kinds_of(game)
    kinds = groups["Open to tuning"] | groups["Held out"]
    return min((share(game, size, one, rival, games), name) for name, rival in kinds.items())


def _among_others() -> Iterator[list[str]]:
    for game, title in GAMES.items():
        lowest = (hardest(game, size, "solved", MATCHES["solved"]) for size in SIZES)
        yield [title, *("{}, {}".format(*each) for each in lowest)]


def _trust() -> Iterator[str]:
    rules = at("perudo", 4)

    def measure(trust: float) -> dict[str, Any]:
        options = {"iterations": SHORT_SOLVE, "measure_every": SHORT_SOLVE, "threads": 1}
        run = solve(str(rules), against="person", trust=trust, **options)
        floor, _ = hardest("perudo", 4, run.table, MATCHES["solved"])
        return {"attacker": 4 * run.deviator.win_rate, "floor": floor.mean}

    points = [kept({"trust": t, "updates": SHORT_SOLVE}, lambda t=t: measure(t)) for t in TRUSTS]
    shipped = (
        4 * attack_on(rules)["win_rate"],
        hardest("perudo", 4, "solved", MATCHES["solved"])[0].mean,
    )
    with drawing(RESULTS / "trust.png", (6.5, 4.2)) as figure:
        axes = figure.subplots()
        axes.plot(
            *([each[key] for each in points] for key in ("attacker", "floor")),
            "o-",
            label="Short solves",
        )
        axes.plot(*shipped, "*", markersize=12, label="The table that ships")
        for each in points:
            place = each["attacker"], each["floor"]
            axes.annotate(f"trust {each['trust']:g}", place, (6, -12), textcoords="offset points")
        axes.axhline(1, color="grey", lw=0.8)
        axes.margins(0.15)
        axes.set(xlabel="The attacker wins (fair shares)", ylabel="It wins among the hardest kind")
        axes.set_title("Perudo for four, as the trust in person varies")
        axes.legend(loc="lower right")
    yield "\n## The trust\n"
    yield f"Each short solve is `solve perudo --players 4 --against person --trust P --iterations {SHORT_SOLVE}`. A little trust buys most"
    yield "of the safety among simple players, and each further step feeds the attacker.\n"
    yield "![What the attacker wins, against what the table wins among the hardest kind](trust.png)"


def _small_games() -> Iterator[list[str]]:
    for game, player in SMALL.items():
        exact = bluffkit.exploit(game, player, games=2_000).exploitability
        found = bluffkit.exploit(game, player, engine="monte_carlo").deviator
        gain, low, high = map(parse_rules(game).payoff_at, (found.win_rate, *found.ci95))
        yield [f"`{game}`", player, span(exact), f"{gain:.4f} ± {(high - low) / 2:.4f}"]
