"""The installed command, in a process of its own."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

SUPPORT = Path(__file__).parent.parent / "support"
COMMAND = [sys.executable, "-m", "bluffkit"]


@pytest.fixture
def run(tmp_path):
    def run(line, *more, status=0, typed=""):
        done = subprocess.run(
            [*COMMAND, *line.split(), *more],
            cwd=tmp_path,
            input=typed,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.mark.parametrize(
    ("game", "bot"),
    [
        ("dice --dice 2 --wild ones", "sailor"),
        pytest.param("skull --players 2 --flowers 1", "counter", marks=pytest.mark.thorough),
        ("kuhn_poker", "uniform"),
    ],
)
def test_every_command_works_and_a_second_run_compiles_nothing(run, tmp_path, game, bot):
    run(f"solve {game} --iterations 50 --out cold")
    solved = run(f"solve {game} --iterations 300 --json --out", "é b")
    assert "Compiling" not in solved.stderr
    assert "Solving: exploitability" in solved.stderr
    result = json.loads(solved.stdout)
    assert result["iterations"] == 300
    assert (tmp_path / result["table"]).is_file()
    assert result["value"]["lower"] < result["value"]["upper"]
    assert result["solve_seconds"] > 0

    measured = json.loads(run("exploit --json --games 200", result["game"], "é b").stdout)
    assert measured["exploitability"]["upper"] == pytest.approx(result["exploitability"]["upper"])
    played = json.loads(run(f"match {game} cold {bot} --games 101 --json").stdout)
    assert [player["name"] for player in played["players"]] == ["cold", bot]
    assert {"wins", "win_rate", "ci95"} <= set(played["players"][0])
    assert (played["games"], played["mean_rounds"] >= 1) == (101, True)
    assert json.loads(run("resume cold --iterations 5 --json").stdout)["iterations"] == 55
    run("plot --out both.svg cold", "é b")
    assert (tmp_path / "both.svg").is_file()


@pytest.mark.thorough
def test_the_summary_is_in_plain_words(run):
    summary = run("solve dice --dice 1 --out a").stdout
    for phrase in (
        "Reached the target of 0.01",
        "favoured",
        "A perfect opponent wins 50.",
        "a/curve.png",
    ):
        assert phrase in summary
    assert "short of the target" in run("solve dice --target 1e-4 --iterations 2 --out b").stdout


def test_a_round_robin_prints_and_draws_its_matrix(run, tmp_path):
    printed = run("match dice --round-robin --games 200 --out league.png").stdout
    assert "captain (cheats)" in printed
    assert "captain" not in printed.partition("Honest players")[2]
    assert (tmp_path / "league.png").is_file()


@pytest.mark.thorough
def test_a_full_table_is_solved_with_a_lower_bound_and_no_claim(run):
    done = run("solve skull --iterations 300 --json --out a")
    assert "Algorithm: policy_gradient" in done.stderr
    assert "No equilibrium is claimed" in done.stderr
    result = json.loads(done.stdout)
    assert (result["exploitability"]["upper"], result["value"]) == (None, None)
    assert "Compiling" not in run("exploit skull a --games 100").stderr


def test_advice_an_export_and_a_match_against_it(run):
    advice = run("advise dice --wild ones 12446 2x3", "3 fours").stdout
    assert run("advise dice --wild ones 1 2 4 4 6 2x3 3 fours").stdout == advice
    assert advice.startswith("Holding 1 2 4 4 6 of 10 dice, facing 3 fours:")
    assert "By your dice alone, the bid stands 100%" in advice
    assert json.loads(run("advise skull --json disc").stdout)["values"].keys() == {
        "flower",
        "skull",
    }
    run("export solved --game dice(dice=1) --format csv --out mine.csv")
    assert "win rate" in run("match dice --dice 1 mine.csv fool --games 10").stdout


@pytest.mark.parametrize(
    ("game", "typed"),
    [("dice --dice 2 sailor solved", "liar\n1 six\n"), ("skull counter", "skull\npass\n1\n")],
)
def test_a_match_in_the_terminal(run, game, typed):
    typed += "flower\nturn 1\nlose skull\n"
    shown = run(f"play {game} --seed 1", typed="hint\nnonsense\n" + typed * 99).stdout
    for phrase in ("Round 1:", "%", "'nonsense' is not a", "the match.", "advice also makes"):
        assert phrase in shown
    assert "You left the table" in run(f"play {game}").stdout


@pytest.mark.slow
@pytest.mark.thorough
def test_a_users_own_game_and_bot(run):
    own = str(SUPPORT / "own_game.py")
    result = json.loads(run("solve centipede(length=3) --json --out a --import", own).stdout)
    assert result["value"]["upper"] == pytest.approx(1, abs=0.01)
    assert "--import" in run("resume a", status=2).stderr
    assert "win rate" in run("match dice --dice 1 --games 10 fool", f"{own}:Timid").stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("solve dice --dice 9", "dice must be a whole number from 1 to 5, not 9"),
        ("solve dice --wild twos", "wild must be none, ones, highest or ones_until_bid"),
        ("solve dice --dice many", "--dice"),
        ("solve dice --flowers 2", "no parameter 'flowers'"),
        ("solve dice --nonsense", "--nonsense"),
        ("solve kuhn_poker --players 3", "kuhn_poker(players=3)"),
        ("solve kuhn_poker(players=1)", "cannot load"),
        ("solve dise", "did you mean dice"),
        ("solve chess", "too large"),
        ("solve mine --import missing", "cannot import missing"),
        ("exploit dice captain", "may see your dice"),
        ("match skull counter mine.toml blind", "cannot read mine.toml"),
        ("resume nowhere", "not a run's folder"),
        ("advise dice", "give your hand"),
        ("advise dice 12446 3x4 2x4", "does not raise"),
        ("advise dice 12446 lots", "is not a bid"),
        ("advise dice 12446 --others 9", "from 1 to 5, not 9"),
        ("advise skull --hand 123", "hand is not for this game"),
        ("advise kuhn_poker", "for perudo, dice and skull"),
        ("export sailor --out a.csv", "no run or table file, so it needs a game"),
        ("export solved --game dice(sides=4) --out a.csv", "bluffkit solve dice --sides 4"),
        ("play dice --players 4 fool fool", "needs 3 opponents"),
        ("serve --port 99999", "port must be"),
        ("benchmark everything", "dice, skull, records, tables"),
        ("", "name a command"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(run, tmp_path, line, words):
    done = run(line, status=2)
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1
    assert words in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.thorough
def test_a_run_resumes_after_being_killed_while_it_writes(run, tmp_path):
    run("solve kuhn_poker --iterations 700 --out a")
    dies_halfway = (
        "import os, bluffkit\n"
        "os.fsync = lambda file: (os.ftruncate(file, 100), os._exit(9))\n"
        "bluffkit.resume('a', iterations=9)"
    )
    assert subprocess.run([sys.executable, "-c", dies_halfway], cwd=tmp_path).returncode == 9
    assert [draft.stat().st_size for draft in tmp_path.glob("a/.checkpoint*")] == [100]
    assert json.loads(run("resume a --iterations 1 --json").stdout)["iterations"] == 701


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert "solve" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "pyspiel", "matplotlib"}


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
@pytest.mark.thorough
def test_a_signal_ends_a_solve_with_its_work_saved(run, tmp_path, number):
    line = "solve dice --time 600 --out a"
    with subprocess.Popen(
        [*COMMAND, *line.split()], cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as solving:
        next(line for line in solving.stderr if line.startswith("Solving"))
        solving.send_signal(number)
        assert solving.wait(60) == 130
    run("resume a --iterations 1")
