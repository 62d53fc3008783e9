"""How a person should play Perudo and Liar's Dice: some positions, and the worth of a die."""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.play import study
from bluffkit.players.dice.policy import CHEATS, HONEST_BOTS
from bluffkit.rules.dice.words import read_bids, read_hand
from bluffkit.rules.parameters import parse_rules
from pages import cards
from pages.common import RESULTS, SEED, chances_by_seat, positions, self_play

GAMES, LEAGUE_GAMES = 2_400, 4_000
TABLE = "perudo(players=4)"
_ADDRESS = f"game={TABLE}&others=5,5,5&hand="
_SPOTS = {
    "You open with 2 3 4 5 6": "23456",
    "You open with 2 2 2 3 5": "22235",
    "The opener bid 3 fours, and you hold 1 3 4 5 5": "13455&moves=3x4",
    "The opener bid 7 sixes, and you hold 1 1 2 3 4": "11234&moves=7x6",
    "Sixes went from 7 to 8, and you hold none": "22345&moves=7x6,8x6",
    "The same, holding two": "23466&moves=7x6,8x6",
    "Sixes went from 8 to 9, and you hold none": "22345&moves=8x6,9x6",
    "The same, holding two of them": "23466&moves=8x6,9x6",
}


def lines() -> Iterator[str]:
    yield "# How to play Perudo and Liar's Dice\n"
    yield "For two players, no opponent beats the tables that ship by more than [their exploitability](README.md)."
    yield "For three or more, the tables are no equilibrium and [can be beaten](blueprints.md), so the rest of this page is only measured."
    yield from _findings()
    yield "\n## Some positions, with four players\n"
    yield "Everyone has five dice, so on average 6.7 count for a face."
    yield from positions({words: _ADDRESS + spot for words, spot in _SPOTS.items()})
    yield from cards.card("perudo")
    yield from _worth_of_a_die()
    yield "\n## The league table\n"
    yield f"`bluffkit match dice --round-robin solved student fool ... --games {LEAGUE_GAMES}`, heads-up with nothing wild.\n"
    entrants = ["solved", "student", *HONEST_BOTS, *CHEATS]
    league = bluffkit.round_robin("dice", entrants, games=LEAGUE_GAMES, seed=SEED)
    bluffkit.plot_round_robin(league, RESULTS / "dice-league.png")
    yield "![Each player's win rate against each other](dice-league.png)"


def _opening(rivals: str) -> tuple[float, float]:
    """The advice's mean quantity over every hand, and the dice held for its face."""
    mixes = study.mixes(study.question(f"{_ADDRESS}23456&rivals={rivals}"))["hands"]
    totals = np.zeros(2)
    for hand, mix in mixes.items():
        faces = read_hand(hand)
        ways = math.factorial(5) / math.prod(map(math.factorial, Counter(faces).values()))
        for move, chance in mix.items():
            ((quantity, face),) = read_bids(move)
            totals += np.multiply(ways * chance, [quantity, sum(own in (1, face) for own in faces)])
    return totals[0] / 6**5, totals[1] / 6**5


def _findings() -> Iterator[str]:
    (quantity, held), (higher, fewer) = _opening("people"), _opening("solvers")
    yield f"Among people, at a table of four, the advice opens at {quantity:.1f} dice on average, and holds {held:.1f} for the face that it names."
    yield f"Among solvers it opens at {higher:.1f}, holding {fewer:.1f}."
    yield f"At a table of `solved` you win {_chance(4, 5):.0%} of matches from an even start, and {_chance(4, 4):.0%} once you alone have lost a die."


def _chance(players: int, own: int) -> float:
    rules = parse_rules(f"perudo(dice_by_seat={own}{'v5' * (players - 1)})")
    return float(chances_by_seat(self_play(rules, GAMES))[0])


def _worth_of_a_die() -> Iterator[str]:
    yield "\n## The worth of a die\n"
    yield "Your chance to win at Perudo when you open with this many dice, and everyone else has five."
    yield f"Each is from {GAMES:,} matches of `solved` against itself, and within {98 / GAMES**0.5:.0f} points at 95%.\n"
    counts = range(5, 0, -1)
    rows = ([str(size), *(f"{_chance(size, own):.0%}" for own in counts)] for size in (2, 4))
    yield from markdown_table(["Players", *map(str, counts)], rows)
