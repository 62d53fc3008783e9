"""What the pages of results/ share."""

import functools
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import bluffkit
from bluffkit.evaluation.arenas import batch_player
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.evaluation.matches import play_batches
from bluffkit.evaluation.score import Score
from bluffkit.games.loading import load_game
from bluffkit.play import study
from bluffkit.players.resolving import resolve_players
from bluffkit.rules.dice.parameters import BLUFF, DAHUA
from bluffkit.rules.parameters import DiceRules, SkullRules
from bluffkit.runtime.threads import Workers

RESULTS = Path(__file__).resolve().parent.parent.parent / "results"
SEED = 2026  # used in no tuning
STUDY = "http://127.0.0.1:8000/#study?"  # while `bluffkit serve` runs
WILDS = {"none": "nothing wild", "ones": "ones wild"}
HOUSE_RULES = (
    DiceRules(**BLUFF),
    DiceRules(**DAHUA),
    DiceRules(bidding="quantity_first", wild="ones", spot_on=True, lives=2),
)
SCRATCH = tempfile.TemporaryDirectory()


def solve(game: str, **options: Any) -> Any:
    print("Solving", game, options, file=sys.stderr)
    return bluffkit.solve(game, out=tempfile.mkdtemp(dir=SCRATCH.name), **options)


def rate(result: Any) -> str:
    """A win rate, and half of its 95% interval."""
    return f"{result.win_rate:.1%} ± {50 * (result.ci95[1] - result.ci95[0]):.1f}"


def win_rate(game: str, players: list[Any]) -> str:
    return rate(bluffkit.match(game, players, seed=SEED, fixed_order=True).players[0])


def span(bounds: bluffkit.Bounds) -> str:
    """Rounded outwards."""
    if bounds.exact:
        return f"{bounds.lower:.4f}"
    lower = f"{bounds.lower * 1e4 // 1 / 1e4:.4f}"
    if bounds.upper is None:
        return f"at least {lower}"
    upper = f"{-(-bounds.upper * 1e4 // 1) / 1e4:.4f}"
    return f"{lower} to {upper}" if bounds.lower else f"at most {upper}"


@functools.cache
def self_play(rules: DiceRules | SkullRules, games: int) -> Score:
    """With `solved` at every seat."""
    seated = resolve_players(["solved"] * rules.players, load_game(str(rules)))
    batch = batch_player(rules, [player.compiled for player in seated], SEED)
    return play_batches(batch, rules.players, games, Workers())


def advised(address: str, rivals: str) -> str:
    """The study board's own mix, as a link that opens it."""
    address = f"{address}&rivals={rivals}"
    mix = study.advice(study.question(address))["moves"]
    return (
        f"[{', '.join(f'{move} {chance:.0%}' for move, chance in mix.items())}]({STUDY}{address})"
    )


def positions(spots: dict[str, str]) -> Iterator[str]:
    """By its words, each position's address."""
    yield "Each cell is the advice there, and opens its position on the study board while `bluffkit serve` runs.\n"
    rows = (
        [words, *(advised(address, rivals) for rivals in ("people", "solvers"))]
        for words, address in spots.items()
    )
    yield from markdown_table(["Position", "Among people", "Among solvers"], rows)


def chances_by_seat(score: Score) -> NDArray[np.float64]:
    return np.asarray(score.wins_at / score.wins_at.sum())
