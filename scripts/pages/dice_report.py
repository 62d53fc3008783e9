"""How a person should play Perudo and Liar's Dice: the card, and some surprises."""

from collections.abc import Iterator

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.players.dice.policy import CHEATS, HONEST_BOTS
from bluffkit.rules import dice
from bluffkit.rules.dice.hands import all_hands
from bluffkit.rules.parameters import parse_rules
from pages import cards
from pages.common import RESULTS, SEED, STUDY, chances_by_seat, self_play

GAMES, LEAGUE_GAMES = 2_400, 4_000
TABLE = "perudo(players=4)"


def lines() -> Iterator[str]:
    yield "# How to play Perudo and Liar's Dice\n"
    yield "**Proved:** heads-up, no opponent beats the tables that ship by more than"
    yield "[their exploitability](README.md). **Only measured:** all of this page for three or more"
    yield "players, where the tables are no equilibrium, and [can be beaten](blueprints.md).\n"
    yield from cards.card("perudo")
    yield from _surprises()
    yield from cards.proof("perudo")
    yield from _worth_of_a_die()
    yield "\n## The league table\n"
    yield f"`bluffkit match dice --round-robin solved student fool ... --games {LEAGUE_GAMES}`, heads-up with nothing wild.\n"
    entrants = ["solved", "student", *HONEST_BOTS, *CHEATS]
    league = bluffkit.round_robin("dice", entrants, games=LEAGUE_GAMES, seed=SEED)
    bluffkit.plot_round_robin(league, RESULTS / "dice-league.png")
    yield "![Each player's win rate against each other](dice-league.png)"


def _mixes(bids: list[tuple[int, int]]) -> Iterator[tuple[list[int], object, float]]:
    """Every hand of five at a full table of four, each move that it makes, and their chance."""
    table, ladder = bluffkit.load_solved(TABLE), parse_rules(TABLE).start.ladder
    for hand, chance in zip(*all_hands(ladder, 5)[:2], strict=True):
        faces = dice.faces_of(int(hand))
        for move, share in table.lookup(faces, [5, 5, 5], bids).moves.items():
            yield faces, move, chance * share


def _link(words: str, hand: str, moves: str = "") -> str:
    return f"[{words}]({STUDY}game={TABLE}&hand={hand}&others=5,5,5{moves and '&moves=' + moves})"


def _held(faces: list[int], face: int) -> int:
    return sum(own in (1, face) for own in faces)


def _surprises() -> Iterator[str]:
    openings, answers = list(_mixes([])), list(_mixes([(7, 6)]))
    high = sum(chance for _, (quantity, _), chance in openings if quantity >= 7)
    held = sum(chance * _held(faces, face) for faces, (_, face), chance in openings)
    best = sum(
        chance * max(_held(faces, face) for face in range(2, 7)) for faces, _, chance in openings
    )
    raises = [(move, chance) for _, move, chance in answers if move != "challenge"]
    ones = sum(chance for move, chance in raises if move[1] == 1) / sum(c for _, c in raises)
    calls, raised = [], list(_mixes([(7, 6), (8, 6)]))
    for count in range(3):
        own = [(move, chance) for faces, move, chance in raised if _held(faces, 6) == count]
        calls.append(sum(c for move, c in own if move == "challenge") / sum(c for _, c in own))
    yield "## What surprised us\n"
    yield "These are `solved`'s exact mixes with four players and five dice each, where 6.7 dice count for a"
    yield "face on average. Each link opens on the study board while `bluffkit serve` runs.\n"
    yield f"1. **Do not creep up from a low bid.** {high:.0%} of {_link('its openings', '23456')} are for seven dice or more,"
    yield "   so the bidding seldom comes round again."
    yield f"2. **An opening tells little.** The opener holds {held:.1f} dice for the face that it names, against 1.7 for"
    yield f"   any face and {best:.1f} for its best one. {_link('Three twos', '22235')} need not be bid as twos."
    yield f"3. **Ones are an everyday raise.** They are {ones:.0%} of its raises {_link('over seven sixes', '11234', '7x6')}."
    yield f"4. **Your own dice decide a call.** It calls a raise from seven sixes to eight {calls[0]:.0%} of the time"
    yield f"   {_link('with no die for it', '22345', '7x6,8x6')}, {calls[1]:.0%} {_link('with one', '23456', '7x6,8x6')}, and {calls[2]:.0%} with two."


def _worth_of_a_die() -> Iterator[str]:
    yield "\n## The worth of a die\n"
    yield "Your chance to win at Perudo when you open with this many dice, and everyone else has five."
    yield f"Each is from {GAMES:,} matches of `solved` against itself, and within {98 / GAMES**0.5:.0f} points at 95%.\n"
    rows, counts = [], range(5, 0, -1)
    for players in (2, 4):
        games = (f"perudo(dice_by_seat={own}{'v5' * (players - 1)})" for own in counts)
        chances = (chances_by_seat(self_play(parse_rules(g), GAMES))[0] for g in games)
        rows.append([str(players), *(f"{chance:.0%}" for chance in chances)])
    yield from markdown_table(["Players", *map(str, counts)], rows)
