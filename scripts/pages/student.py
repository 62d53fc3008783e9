"""The student that ships: its learning curve, its win rates, and its exploitability."""

import csv
import random
from collections.abc import Iterator

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.evaluation.training.learning_curve import OPPONENTS, draw_learning_curve
from bluffkit.players.dice.policy import HONEST_BOTS
from bluffkit.players.student.network import shipped_network, shipped_path
from bluffkit.rules.parameters import DiceRules
from pages.common import RESULTS, SEED, WILDS, rate, span

CURVE = RESULTS / "curves" / "student.csv"
GAMES, SEATINGS = 20_000, 20
ATTACKER_GAMES = 3_000


def lines() -> Iterator[str]:
    with CURVE.open(newline="") as file:
        rows = [{name: float(cell) for name, cell in row.items()} for row in csv.DictReader(file)]
    draw_learning_curve(rows, RESULTS / "student.png")
    yield "# The student\n"
    yield f"[The network](../docs/players.md#the-student) that ships has {shipped_path().stat().st_size / 1e6:.2f} MB"
    yield f"of weights, from {rows[-1]['matches']:,.0f} matches of `bluffkit train`. It met these opponents in"
    yield f"training, but never the seed {SEED} of the figures below. Each ± is a 95% interval.\n"
    yield "![Win rates and losses along the training](student.png)\n"
    yield from _heads_up()
    yield from _mixed_tables()
    yield from _exploitability()


def _heads_up() -> Iterator[str]:
    yield "## Heads-up, with five dice\n"
    yield f"Matches won, of {GAMES:,}. The same network is also played with its memory cleared every round.\n"
    memories = {"kept": "student", "cleared": shipped_network().forgetful()}
    rows = []
    for bidding, wild in ((b, w) for b in ("face_first", "quantity_first") for w in WILDS):
        game = str(DiceRules(bidding=bidding, wild=wild))
        for memory, player in memories.items():
            played = (
                bluffkit.match(game, [player, other], games=GAMES, seed=SEED) for other in OPPONENTS
            )
            rates = (rate(result.players[0]) for result in played)
            rows.append([f"`{bidding}`, {WILDS[wild]}", memory, *rates])
    yield from markdown_table(["Rules", "Memory", *OPPONENTS], rows)


def _mixed_tables() -> Iterator[str]:
    yield "\n## Mixed tables of honest bots\n"
    yield f"Times its fair share, at each of {SEATINGS} random seatings, in 400 matches each.\n"
    rows, draws = [], random.Random(SEED)
    for wild, players in ((wild, players) for wild in WILDS for players in (4, 8)):
        game, results = str(DiceRules(players=players, wild=wild)), []
        for seating in range(SEATINGS):
            others = draws.sample([*HONEST_BOTS] * (players // 4), players - 1)
            played = bluffkit.match(
                game, ["student", *others], games=400, seed=SEED + seating, fixed_order=True
            )
            results.append(played.players[0])
        mean = players * sum(result.win_rate for result in results) / SEATINGS
        worst = min(results, key=lambda result: result.win_rate)
        low, high = (players * end for end in worst.ci95)
        rows.append([WILDS[wild], str(players), f"{mean:.2f}", f"{low:.2f} to {high:.2f}"])
    yield from markdown_table(["Rules", "Players", "Mean", "The worst seating's interval"], rows)


def _exploitability() -> Iterator[str]:
    yield "\n## Exploitability\n"
    yield f"`bluffkit exploit dice student --games {ATTACKER_GAMES}`. The"
    yield "[attacker](../docs/methods.md#the-attacker) sees one round at a time, so it cannot plan to"
    yield "mislead the memory, and the true figure may be far higher.\n"
    rows = []
    for wild, name in WILDS.items():
        found = bluffkit.exploit(str(DiceRules(wild=wild)), "student", games=ATTACKER_GAMES)
        rows.append([name, rate(found.deviator), span(found.exploitability)])
    yield from markdown_table(["Rules", "The attacker wins", "Exploitability"], rows)
