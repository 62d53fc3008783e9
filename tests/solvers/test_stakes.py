"""Payoffs of any size, as people type them."""

import subprocess
import sys
from pathlib import Path

import pytest
from quick import brackets

import bluffkit
from bluffkit import InputError
from bluffkit.games import line
from bluffkit.solvers.sequence_form import compile as compiling

FILES = Path(__file__).parent.parent / "games/gambit"


@pytest.fixture
def matrix(tmp_path):
    def write(*rows):
        cells = " ".join(f"{cell} {-cell}" for column in zip(*rows, strict=True) for cell in column)
        text = f'NFG 1 R "" {{ "A" "B" }} {{ {len(rows)} {len(rows[0])} }} {cells}'
        (tmp_path / "game.nfg").write_text(text)
        return tmp_path / "game.nfg"

    return write


def test_small_stakes_are_solved_and_a_target_that_is_given_stays_as_it_is(solve):
    run = solve(FILES / "small-stakes.nfg")
    assert (run.stopped_by, run.target) == ("target", 1e-6)
    assert brackets(run.value, 0.001, 2e-6)
    assert bluffkit.load_table(run.table).lookup(0, "1", [0, 1]).moves[0] > 0.998
    assert solve(FILES / "small-stakes.nfg", target=0.001).iterations == 1


@pytest.mark.parametrize("scale", [1e-20, 1e-3, 1, 1e9, 1e30])
def test_any_scale_gives_the_same_strategy(solve, matrix, scale):
    run = solve(matrix([2 * scale, -scale], [-scale, scale]))
    assert run.stopped_by == "target"
    assert run.value.lower < 0.2 * scale < run.value.upper < run.value.lower + 0.002 * scale
    moves = bluffkit.load_table(run.table).lookup(0, "1", [0, 1]).moves
    assert moves[0] == pytest.approx(0.4, abs=0.002)


@pytest.mark.parametrize("stake", [1, 0.001])
def test_one_huge_penalty_does_not_loosen_the_target(solve, matrix, stake):
    assert solve(matrix([stake, stake], [0, 0], [-1e9, -1e9])).target == 0.001 * stake


@pytest.mark.parametrize("game", ["kuhn_poker", "leduc_poker", "matrix_rps"])
def test_usual_stakes_keep_the_usual_target(solve, game):
    assert solve(game).target == 0.001


def test_a_game_that_is_zero_sum_to_six_places_has_a_value(solve):
    assert brackets(solve(FILES / "rounded.nfg", target=1e-7).value, -1 / 9 - 1e-7, 2e-6)
    assert solve("matrix_pd").value is None


def centipede(path, depth):
    steps = (
        f'p "" {1 + move % 2} {move} "" {{ "take" "pass" }} 0\n'
        f't "" {move + 1} "" {{ {move % 7} {move % 5} }}\n'
        for move in range(depth)
    )
    path.write_text(f'EFG 2 R "" {{ "A" "B" }} ""\n{"".join(steps)}t "" 0\n')
    return path


def test_states_that_a_deep_walk_lets_go_are_found_again(solve, tmp_path, monkeypatch):
    games = centipede(tmp_path / "deep.efg", 40), "kuhn_poker(players=3)", "goofspiel(num_cards=3)"
    whole = [solve(game, iterations=9).table.read_bytes() for game in games]
    monkeypatch.setattr(line, "_KEPT", 2)
    assert [solve(game, iterations=9).table.read_bytes() for game in games] == whole


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.slow
def test_a_deep_game_is_solved_in_little_memory(tmp_path):
    command = ["solve", centipede(tmp_path / "deep.efg", 9000), "--memory", "0.5", "--json"]
    script = (
        "import atexit; from bluffkit.cli.start import start\n"
        "atexit.register(lambda: print(open('/proc/self/status').read())); start()"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, *command], cwd=tmp_path)
    assert int(printed.partition(b"VmHWM:")[2].split()[0]) < 500_000  # KB


def test_a_walk_that_runs_out_of_memory_gives_figures_that_agree(solve, monkeypatch):
    used = iter(range(0, 10**12, 2 * 10**8))
    monkeypatch.setattr(compiling, "memory_in_use", lambda: next(used))
    monkeypatch.setattr(compiling, "room_within", lambda _: 3e8)
    monkeypatch.setattr(compiling, "_ESTIMATE_AFTER", -1)
    with pytest.raises(
        InputError, match="would take about 500 MB to solve, and 300 MB are at hand"
    ):
        solve("kuhn_poker")
