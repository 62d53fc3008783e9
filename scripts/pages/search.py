"""How safe heads-up search is, and what it gains."""

import random
from collections.abc import Iterator

import numpy as np

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.games.loading import load_game
from bluffkit.players.resolving import honest_bots
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.intervals import Z95
from pages.common import SEED, solve

SMALL = {
    "dice(dice=1,bidding=quantity_first)": 150,
    "dice(dice=1,bidding=quantity_first,sides=4)": 75,
    "dice(dice_by_seat=2v1,sides=3,wild=ones,bidding=quantity_first,single_round=true)": 15,
    "perudo(dice_by_seat=2v1,sides=3,single_round=true)": 15,
}
PLAYED = {"dice(dice=3)": 300, "perudo(dice=2)": 300}


def lines() -> Iterator[str]:
    yield "# Search, heads-up\n"
    yield "[The method](../docs/methods.md#with-two-players-left) says what is searched. A test holds the values to exact enumeration on small"
    yield "games, within 0.005. [Advice for three or more](advice.md) has its own page.\n"
    yield "## Safety\n"
    yield "Exact exploitability, in sequence form, of a half-solved table and of `search` from it.\n"
    rows = ([f"`{game}`", str(count), *_exact(game, count)] for game, count in SMALL.items())
    yield from markdown_table(["Game", "Iterations", "The table", "`search`"], rows)
    yield "\n## Against the bots\n"
    yield "The points of win rate that `search` gains over `solved`, with the 95% interval. Both meet the same dice and"
    yield "draws, so only matches in which the bot leaves the table differ. Large games are too slow to sample this often.\n"
    bots = honest_bots(parse_rules("dice"))
    rows = (
        [f"`{game}`", str(count), *(_gain(game, bot, count) for bot in bots)]
        for game, count in PLAYED.items()
    )
    yield from markdown_table(["Game", "Matches", *bots], rows)


def _exact(game: str, iterations: int) -> list[str]:
    path = solve(game, iterations=iterations).table
    found = (
        bluffkit.exploit(game, each, engine="sequence_form") for each in (path, f"search({path})")
    )
    return [f"{each.exploitability.upper:.4f}" for each in found]


def _draw(chances: dict[int, float], *key: object) -> int:
    return random.Random(str((SEED, *key))).choices(list(chances), list(chances.values()))[0]


def _gain(name: str, bot: str, matches: int) -> str:
    game, wins = load_game(name), np.zeros((2, matches))
    for row, player in zip(wins, ("solved", "search"), strict=True):
        policy = bluffkit.make_policy(game, player)
        for number in range(matches):
            state, seat = game.new_initial_state(), number % 2
            rival = bluffkit.make_bot(game, bot, 1 - seat, SEED + number)
            while not state.is_terminal():
                now = state.match
                if state.current_player() == 1 - seat:
                    state.apply_action(rival.step(state))
                    continue
                chances = dict(state.chance_outcomes()) if state.is_chance_node() else policy(state)
                state.apply_action(
                    _draw(chances, number, len(now.past), now.to_roll, len(now.bids))
                )
            row[number] = 100 * (state.returns()[seat] > 0)
    gains = wins[1] - wins[0]
    return f"{gains.mean():+.1f} ± {Z95 * gains.std(ddof=1) / matches**0.5:.1f}"
