"""How the solved tables play Liar's Dice."""

import random
from collections import Counter
from collections.abc import Iterator

import numpy as np

import bluffkit
from bluffkit.benchmark.report import markdown_table
from bluffkit.bots.dice.policy import CHEATS, HONEST_BOTS
from bluffkit.evaluation.dice_matches import WINS_AT
from bluffkit.play.odds import dice_odds
from bluffkit.rules import dice
from bluffkit.rules.dice.hands import all_hands
from bluffkit.rules.dice.words import say_bid
from bluffkit.rules.parameters import DiceRules
from bluffkit.runs.plots import drawing
from pages.common import RESULTS, SEED, WILDS, chances_by_seat, self_play

SIZES = (2, 3, 4, 6, 8)
GAMES, ROUNDS = 48_000, 6_000
BINS = np.linspace(0, 1, 11)


def lines() -> Iterator[str]:
    yield "# How to play Liar's Dice\n"
    yield "Five dice each, under `face_first` bidding, as the tables that ship play it.\n"
    yield "**Proved:** heads-up, no opponent beats these tables by more than"
    yield "[their exploitability](README.md). **Only measured:** all of this page for three or more"
    yield "players, where the tables are no equilibrium, and [can be beaten](attacker.md)."
    yield "An equilibrium need not be unique, so another good strategy could have other habits."
    yield "With ones wild the larger tables also sparred with the bots, which may account for their low openings.\n"
    yield from _openings()
    yield from _challenges()
    yield from _worth_of_a_die()
    yield "\n## The league table\n"
    yield "`bluffkit match dice --round-robin solved student fool ...`, heads-up with nothing wild.\n"
    league = bluffkit.round_robin("dice", ["solved", "student", *HONEST_BOTS, *CHEATS], seed=SEED)
    bluffkit.plot_round_robin(league, RESULTS / "dice-league.png")
    yield "![Each player's win rate against each other](dice-league.png)"


def _openings() -> Iterator[str]:
    yield "## Openings\n"
    yield "The first bid of the match, over all hands. A bluff is a bid for which no die counts.\n"
    rows = []
    for wild, players in ((wild, players) for wild in WILDS for players in SIZES):
        rules, bids, bluffs = DiceRules(players=players, wild=wild), Counter(), 0.0
        table, ladder = bluffkit.load_solved(rules), rules.start.ladder
        for hand, chance in zip(*all_hands(ladder, rules.dice)[:2], strict=True):
            moves = table.lookup(dice.faces_of(int(hand)), [rules.dice] * (players - 1)).moves
            for (quantity, face), share in moves.items():
                bids[quantity, face] += chance * share
                bluffs += chance * share * (dice.matches(ladder, int(hand), face) == 0)
        usual = ", ".join(f"{say_bid(*bid)} {share:.0%}" for bid, share in bids.most_common(3))
        rows.append([WILDS[wild], str(players), usual, f"{bluffs:.0%}"])
    yield from markdown_table(["Rules", "Players", "The commonest", "Bluffs"], rows)


def _challenges() -> Iterator[str]:
    yield "\n## When to challenge\n"
    yield f"From {ROUNDS:,} first rounds of self-play at each size. Work out the chance of the bid from"
    yield "your own dice alone, and read off how often the table calls it.\n"
    with drawing(RESULTS / "dice-challenges.png", (9, 3.8)) as figure:
        for axes, (wild, name) in zip(
            figure.subplots(1, 2, sharey=True), WILDS.items(), strict=True
        ):
            for players in SIZES:
                odds, calls = np.array(list(_decisions(DiceRules(players=players, wild=wild)))).T
                counts = np.histogram(odds, BINS)[0]
                x, y = (np.histogram(odds, BINS, weights=each)[0] for each in (odds, calls))
                shown = counts >= 30
                axes.plot(x[shown] / counts[shown], y[shown] / counts[shown], "o-", label=players)
            axes.set(title=name.capitalize(), xlabel="Chance that the bid is true, by your dice")
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_major_formatter("{x:.0%}")
            axes.grid(alpha=0.25)
        figure.axes[0].set_ylabel("How often it challenges")
        axes.legend(title="Players")
    yield "![How often the table challenges, by the odds of the bid](dice-challenges.png)"


def _decisions(rules: DiceRules) -> Iterator[tuple[float, float]]:
    table, draws = bluffkit.load_solved(rules), random.Random(SEED)
    others = [rules.dice] * (rules.players - 1)
    for _ in range(ROUNDS):
        hands = [draws.choices(range(1, 7), k=rules.dice) for _ in range(rules.players)]
        bids = []
        while "challenge" not in bids:
            hand = hands[len(bids) % rules.players]
            advice = table.lookup(hand, others, bids)
            if bids:
                yield (
                    dice_odds(table, hand, others, bids, False),
                    advice.moves.get("challenge", 0.0),
                )
            bids.append(advice.draw(draws))


def _worth_of_a_die() -> Iterator[str]:
    yield "\n## The worth of a die\n"
    yield "Your chance to win the match when you open with this many dice, and everyone else has five."
    yield f"Each is from {GAMES:,} matches of self-play, and within 0.5 points at 95%.\n"
    rows, counts = [], range(5, 0, -1)
    for wild, players in ((wild, players) for wild in WILDS for players in (2, 4, 6)):
        starts = (
            DiceRules(dice_by_seat=f"{own}" + "v5" * (players - 1), wild=wild) for own in counts
        )
        chances = (chances_by_seat(self_play(rules, GAMES), WINS_AT)[0] for rules in starts)
        rows.append([WILDS[wild], str(players), *(f"{chance:.1%}" for chance in chances)])
    yield from markdown_table(["Rules", "Players", *map(str, counts)], rows)
