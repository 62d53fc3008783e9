"""Time what lies around the solvers: OpenSpiel's interface, files, and the command's start."""

import functools
import itertools
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyspiel

from bluffkit.evaluation.benchmark.timing import Race, race, seconds_each, seconds_for
from bluffkit.evaluation.exporting import export
from bluffkit.games.loading import load_game
from bluffkit.play.advice import advise
from bluffkit.policies.solved import load_solved
from bluffkit.runtime.progress import silent
from bluffkit.solvers.sequence_form.compile import compile_game

ADVICE = ("perudo(players=4)", "22346", "7x3")
_SIDE, _HANDS, _TURNS = 1000, 80, 6  # of the matrix game, and of the tree's deal and betting


def race_stepping(name: str) -> Race:
    """Seconds a step of random play, with a tensor at each decision. The peer is `liars_dice`."""
    games = load_game(name), pyspiel.load_game("liars_dice")
    ours, theirs = (functools.partial(_seconds_a_step, game, random.Random(0)) for game in games)
    return race(ours, theirs)


def _seconds_a_step(game: pyspiel.Game, draws: random.Random) -> float:
    start, steps = time.perf_counter(), 0
    while time.perf_counter() - start < 0.3:
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(draws.choice(state.chance_outcomes())[0])
            else:
                state.information_state_tensor()
                state.apply_action(draws.choice(state.legal_actions()))
            steps += 1
    return (time.perf_counter() - start) / steps


def race_start() -> Race:
    """Seconds for a whole `advise` command less its solving, and for importing numba."""
    game, hand, bid = ADVICE

    def seconds(*arguments: str) -> float:
        command = [sys.executable, *arguments]
        return seconds_for(lambda: subprocess.run(command, check=True, capture_output=True))

    def solving() -> float:
        return seconds_for(lambda: advise(game, [bid], hand=hand))

    solving()
    return race(
        lambda: seconds("-m", "bluffkit", "advise", *ADVICE) - solving(),
        lambda: seconds("-c", "import numba"),
    )


def csv_lines_a_second(name: str) -> float:
    table = load_solved(name)
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "rows.csv")
        seconds = seconds_each(lambda: export(table, out, overwrite=True))
        return out.read_bytes().count(b"\n") / seconds


def time_gambit_files() -> Iterator[tuple[str, int, float]]:
    """Each kind, its bytes, and the seconds from the file to its sequence form."""
    for kind, lines in (("efg", _poker_lines()), ("nfg", _matrix_lines())):
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, f"game.{kind}")).write_text("\n".join(lines))
            start = time.perf_counter()
            compile_game(load_game(str(path)), silent)
            yield kind, path.stat().st_size, time.perf_counter() - start


def _matrix_lines() -> Iterator[str]:
    yield f'NFG 1 R "Random" {{ "Row" "Column" }} {{ {_SIDE} {_SIDE} }}'
    payoffs = np.random.default_rng(0).normal(size=_SIDE**2).round(4).tolist()
    yield " ".join(f"{payoff} {-payoff}" for payoff in payoffs)


def _poker_lines() -> Iterator[str]:
    """Each player is dealt a card, and they take turns to choose between two bets."""
    numbers = itertools.count(1)

    def below(cards: tuple[int, int], line: int) -> Iterator[str]:
        depth = line.bit_length() - 1
        if depth == _TURNS:
            won = line.bit_count() * ((cards[0] > cards[1]) - (cards[0] < cards[1]))
            yield f't "" {next(numbers)} "" {{ {won}, {-won} }}'
            return
        yield f'p "" {depth % 2 + 1} {line * _HANDS + cards[depth % 2]} "" {{ "a" "b" }} 0'
        yield from itertools.chain(below(cards, 2 * line), below(cards, 2 * line + 1))

    deals = list(itertools.product(range(_HANDS), repeat=2))
    yield 'EFG 2 R "Poker" { "First" "Second" }'
    yield 'c "" 1 "" { ' + f'"" 1/{len(deals)} ' * len(deals) + "} 0"
    for first, second in deals:
        yield from below((first, second), 1)
