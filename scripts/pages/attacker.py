"""What the attacker wins from the multiplayer tables, how it does that, and how far to trust it."""

import statistics
from collections.abc import Iterator
from typing import Any

from matplotlib.figure import Figure

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.rules.parameters import DiceRules, SkullRules, parse_rules
from bluffkit.solvers.best_response.dice.matches import DEPARTURES
from pages.attacks import SAMPLED, WATCHED, attack_on, share_won, times_share
from pages.common import RESULTS, SEED, WILDS, solve, span
from pages.multiplayer import PLAYERS, RULE_SETS, SKULL, dice_rules

EFFORTS = {
    SkullRules(players=3): (1 / 16, 1 / 4, 1),
    SkullRules(players=6): (1 / 16, 1 / 4, 1),
    DiceRules(players=3, wild="ones"): (1 / 16, 1 / 4, 1, 4),
}
LIGHT = 1 / 8
SIZES = {name: PLAYERS[1:] if "face_first" in name else (4,) for name in RULE_SETS}
SIZES["Perudo"] = 3, 6
DICE_ATTACKS = [(dice_rules(name, n), LIGHT) for name, sizes in SIZES.items() for n in sizes]
HABITS = {
    "skull_rate": "Lays its skull",
    "bluff_rate": "Bids that are bluffs",
    "challenge_win_rate": "Challenges that score",
}
SMALL = {
    "dice(players=3,dice=1,sides=3,single_round=true)": ("coarse", "fool"),
    "dice(players=3,dice=1,sides=2)": ("sailor",),
    "dice(dice=1,wild=ones,single_round=true)": ("fine",),
    "dice(players=3,dice=2,wild=ones)": ("solved",),
    "skull(players=2,flowers=1,wins=1)": ("fine", "trapper"),
}
SMALL_SOLVE = 3_000
SKULL_WORDS = """\
It wins by scoring, and by giving less away. The table lays its skull in over half of the rounds, and
bluffs on three or four bids in ten. The attacker lays its skull less often, bluffs a third to three quarters as
much, and so scores with about a third more of its challenges. It knows the exact chance behind every
disc, where the table has only its own rough reading, so it picks the moments at which the table's mix
is a little off. With three players a quarter of its wins come from outlasting the others."""
DICE_WORDS = """\
No one mistake is to blame. A network gives a little away at every turn, since its bonus for entropy has it make moves that are nearly as
good as the best. And it calls a little too often in some positions and too seldom in others, which the attacker knows. Under
Perudo and `quantity_first` there are many more raises to choose among, and the bidding often comes round again, so both cost more. At
a large table the network also gives something up, so as not to lose to players who call honestly. The heads-up endings give the attacker next to nothing."""
LEARNING_WORDS = """\
Against the sampled table for three the curve has levelled off. Against Skull it is still rising, so the true
figures there are higher than those that we give. It has not been drawn for the dice networks."""


def lines() -> Iterator[str]:
    yield "# The attacker\n"
    yield "One seat that knows a table's strategy beats every multiplayer table that ships."
    yield "A win rate is given as times a fair share, so 1.00 is one match in n, and ± is the"
    yield "95% interval. [The method](../docs/attacker.md) gives lower bounds: a better attacker wins more.\n"
    yield "`bluffkit exploit GAME solved` gives each figure. `curves/attacks.jsonl` keeps them; delete it"
    yield "to measure this page afresh.\n"
    yield from _skull()
    yield from _dice()
    yield from _learning()
    yield from _small_games()


def _skull() -> Iterator[str]:
    yield "## Skull\n"
    yield "[Skull for three to six](skull-solver.md) has the figures. As a check on them, the same attacker"
    yield f"also played {WATCHED} plain matches through OpenSpiel.\n"
    rows, habits = [], []
    for rules in SKULL:
        attacker, *rivals = attack_on(rules)["watched"]
        plain = times_share(attacker["win_rate"], *attacker["ci95"], rules.players)
        rows.append([str(rules.players), plain])
        alone = bluffkit.match(str(rules), ["solved"] * rules.players, games=6_000, seed=SEED)
        groups = (
            [attacker["conduct"]],
            [each["conduct"] for each in rivals],
            [each.conduct for each in alone.players],
        )
        cells = (
            " / ".join(f"{statistics.mean(each[habit] for each in group):.0%}" for group in groups)
            for habit in HABITS
        )
        habits.append([str(rules.players), *cells])
    yield from markdown_table(["Players", "It wins"], rows)
    yield "\n### How it wins\n"
    yield SKULL_WORDS
    yield "\nEach cell has the attacker, the table beside it, and the table among its own kind.\n"
    yield from markdown_table(["Players", *HABITS.values()], habits)


def _dice() -> Iterator[str]:
    yield "\n## Perudo and Liar's Dice\n"
    yield "Five dice each. A full attack on a large table takes a quarter of an hour or more. So these are with an eighth of the usual"
    yield "training and search (`--games 1250`), and only some sizes are attacked where rounds are long. Expect a full attack to win"
    yield "more. The last columns split the gain by how the attacker's move departs from the table's. They are"
    yield "estimates, which add up only roughly.\n"
    rows = []
    for name, sizes in SIZES.items():
        for rules in (dice_rules(name, players) for players in sizes):
            gains = (f"{max(gain, 0):.2f}" for gain in attack_on(rules, LIGHT)["gains"].values())
            rows.append([name, str(rules.players), share_won(rules, LIGHT), *gains])
    header = ["Rules", "Players", "It wins", *map(str.capitalize, DEPARTURES)]
    yield from markdown_table(header, rows)
    yield "\n### How it wins\n"
    yield DICE_WORDS
    yield "\n### Three at `face_first`\n"
    yield "These tables are sampled, and the attacker has its usual training. The bounds are from"
    yield "[the walk](../docs/attacker.md#bounds-by-a-walk) alone, with no sampling.\n"
    rows = []
    for wild, name in WILDS.items():
        rules = DiceRules(players=3, wild=wild)
        two = bluffkit.exploit(str(DiceRules(players=3, dice=2, wild=wild)), "solved")
        shares = (
            bluffkit.Bounds(*(1 + 2 * end for end in each.values()))
            for each in (attack_on(rules)["proved"], vars(two.exploitability))
        )
        rows.append([name, share_won(rules), *map(span, shares)])
    header = ["Rules", "It wins", "Proved bounds", "Those with two dice each"]
    yield from markdown_table(header, rows)


def _learning() -> Iterator[str]:
    yield "\n## Its learning curve\n"
    yield "Each point is a new attacker. In dice, more training also means a longer search.\n"
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    panels = dict(zip((SkullRules, DiceRules), figure.subplots(1, 2), strict=True))
    for rules, efforts in EFFORTS.items():
        name = SAMPLED if isinstance(rules, SkullRules) else "solved"
        axes, found = panels[type(rules)], [attack_on(rules, effort, name) for effort in efforts]
        shares = [each["win_rate"] * rules.players for each in found]
        margins = [(each["ci95"][1] - each["ci95"][0]) * rules.players / 2 for each in found]
        axes.errorbar(efforts, shares, margins, marker="o", label=f"{rules.players} players")
    for axes, title in zip(
        panels.values(), ("Skull, the sampled tables", "Liar's Dice, ones wild"), strict=True
    ):
        axes.axhline(1, color="grey", lw=0.8)
        axes.set(xscale="log", title=title, xlabel="Training, as a share of the usual")
        axes.set_xticks([1 / 16, 1 / 4, 1, 4], ["1/16", "1/4", "1", "4"])
        axes.minorticks_off()
        axes.set_ylabel("Wins, times a fair share (95%)")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, loc="center right")
    figure.savefig(RESULTS / "attacker.png", dpi=130)
    yield "![What the attacker wins, against the length of its training](attacker.png)\n"
    rows = (
        [f"`{rules.command}`", f"{efforts[-1]}", share_won(rules, efforts[-1])]
        for rules, efforts in EFFORTS.items()
        if isinstance(rules, DiceRules)
    )
    yield from markdown_table(["Game", "Times the usual training", "It wins"], rows)
    yield f"\n{LEARNING_WORDS}"


def _small_games() -> Iterator[str]:
    yield "\n## Against exact figures\n"
    yield "`bluffkit exploit GAME PLAYER`, and the same with `--engine monte_carlo`, which leaves the"
    yield f"attacker to itself. An abstraction's name is its table after {SMALL_SOLVE:,} matches.\n"
    rows = []
    for game, names in SMALL.items():
        for name in names:
            player: Any = name
            if name in ("fine", "coarse"):
                player = solve(game, abstraction=name, iterations=SMALL_SOLVE, threads=1).table
            exact = bluffkit.exploit(game, player, games=2_000).exploitability
            found = bluffkit.exploit(game, player, engine="monte_carlo").deviator
            gain, low, high = map(parse_rules(game).payoff_at, (found.win_rate, *found.ci95))
            shown = f"{gain:.4f} ± {(high - low) / 2:.4f}", f"{gain / exact.upper:.0%}"
            rows.append([f"`{game}`", name, span(exact), *shown])
    yield from markdown_table(["Game", "Player", "Exploitability", "It gains", "Of that"], rows)
