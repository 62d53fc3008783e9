"""Time the ways in and out: OpenSpiel's interface, the command, JavaScript, HTTP and files."""

import dataclasses
import functools
import itertools
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyspiel

from bluffkit.evaluation.benchmark.timing import Race, race, seconds_each, seconds_for
from bluffkit.evaluation.exporting import export
from bluffkit.games.loading import load_game
from bluffkit.policies.solved import load_solved, shipped_path
from bluffkit.runtime.progress import silent
from bluffkit.solvers.sequence_form.compile import compile_game

ADVICE = _GAME, _HAND, _BID = "perudo(players=4)", "22346", "7x3"
_ADVISE = ("-m", "bluffkit", "advise", *ADVICE)
_SOLVING = f"""import bluffkit, timeit
ask = lambda: bluffkit.advise({_GAME!r}, [{_BID!r}], hand={_HAND!r})
print(sorted(timeit.repeat(ask, number=1, repeat=5))[2])"""
_READER = Path(__file__).parents[2] / "web" / "static" / "bluffkit.js"
_IN_NODE = """import { readFileSync as read } from "node:fs";
const [reader, file, headsUp, players] = process.argv.slice(1);
const source = `data:text/javascript;base64,${read(reader, "base64")}`;
const { openTable, newMatch, draw } = await import(source);
const table = await openTable(read(file), { headsUp: read(headsUp), players: Number(players) });
let answers = 0, spent = 0;
while (spent < 2000) for (const match = newMatch(table.rules); match.turn !== null; answers++) {
  const position = match.position(), start = performance.now(), answer = table.lookup(position);
  spent += performance.now() - start;
  match.play(draw(answer));
}
console.log(spent / answers / 1000);"""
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


def _run(*command: object, **settings: str) -> str:
    words = list(map(str, command))
    return subprocess.check_output(
        words, stderr=subprocess.DEVNULL, text=True, env=os.environ | settings
    )


def _seconds_in_python(*arguments: str, **settings: str) -> float:
    return seconds_for(lambda: _run(sys.executable, *arguments, **settings))


def time_solving() -> float:
    """Seconds for `bluffkit.advise` in a process that has been asked before."""
    return float(_run(sys.executable, "-c", _SOLVING))


def race_start(solving: float) -> Race:
    """Seconds for a whole `advise` command less its solving, and for importing numba."""
    return race(
        lambda: _seconds_in_python(*_ADVISE) - solving,
        lambda: _seconds_in_python("-c", "import numba"),
    )


def time_first_advice() -> tuple[float, float]:
    """With an empty cache, and again with that cache."""
    with tempfile.TemporaryDirectory() as cache:
        first, second = (_seconds_in_python(*_ADVISE, BLUFFKIT_CACHE=cache) for _ in range(2))
    return first, second


def time_http() -> float:
    """The median seconds for the same question, with another hand each time."""
    # Or the server would be compiling its other searches meanwhile.
    _run(sys.executable, "-c", "from bluffkit.play.advice import warm_up; warm_up()")
    command = [sys.executable, "-m", "bluffkit", "serve", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | {"BLUFFKIT_MATCHES": folder},
        ) as server,
    ):
        try:
            address = next(
                found[0]
                for line in server.stdout or ()
                if (found := re.search("http.*:\\d+", line))
            )

            def ask(face: int) -> float:
                body = json.dumps({"game": _GAME, "hand": f"{_HAND[1:]}{face}", "moves": [_BID]})
                url = f"{address}/api/v1/advise"
                return seconds_for(lambda: urllib.request.urlopen(url, body.encode()).read())

            return statistics.median(map(ask, range(1, 7)))
        finally:
            server.terminate()


def time_javascript(name: str) -> float | None:
    """Seconds for an answer in matches of a shipped table against itself, if Node is installed."""
    if not shutil.which("node"):
        return None
    rules = load_game(name).rules
    files = shipped_path(rules), shipped_path(dataclasses.replace(rules, players=2))
    options = "--input-type=module", "--eval", _IN_NODE
    return float(_run("node", *options, _READER, *files, rules.players))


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
