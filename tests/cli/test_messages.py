"""A message names the cause, and says no more than is so."""

import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from open_spiel.python.policy import TabularPolicy

import bluffkit
from bluffkit import InputError
from bluffkit.cli import words
from bluffkit.games.loading import load_game
from bluffkit.rules.parameters import parse_rules
from bluffkit.runtime.progress import NOTE
from bluffkit.solvers.best_response.attacker import measurement_of_attack
from bluffkit.solvers.engine import Deviation

TESTS = Path(__file__).parent.parent
ROW = {"round": "1v1", "position": "opening", "hand": "1", "moves": {"1x3": 1}}


@pytest.mark.parametrize("key", ["game", "names", "rounds", "version", "hands", "moves"])
def test_a_saved_match_that_lacks_a_key(tmp_path, key):
    saved = json.loads((TESTS / "play/stored/perudo-1.json").read_text())
    del (saved if key in saved else saved["rounds"][1])[key]
    (tmp_path / "match.json").write_text(json.dumps(saved))
    with pytest.raises(InputError, match=f"(it|round 2) lacks (its )?'{key}'"):
        bluffkit.review(tmp_path / "match.json")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('bid = [{ do = "pass" }]', 'lacks game = "...", which is skull or perudo'),
        ('game = "skull"\nturning = [{ roll = 3 }]', 'rule 1: it lacks do = "..."'),
    ],
)
def test_a_card_that_lacks_a_key(tmp_path, text, words):
    (tmp_path / "card.toml").write_text(text)
    with pytest.raises(InputError, match=words):
        bluffkit.make_policy("skull", str(tmp_path / "card.toml"))


@pytest.mark.parametrize("comment", ["// mine\n{}", "# mine\n{}", "/* mine */{}", "{} // mine"])
def test_a_json_lock_with_a_comment(solve, tmp_path, comment):
    (tmp_path / "lock.json").write_text(comment.format(json.dumps({"rows": [ROW]})))
    with pytest.raises(InputError, match=r"has a comment.*JSON allows none"):
        solve("dice(dice=1)", lock=tmp_path / "lock.json")


@pytest.mark.parametrize(
    "text",
    [
        "round,position,hand,move,chance\n1v1,opening,1.0,1x3,1.0",
        "round;position;hand;move;chance\n1v1;opening;1,00;1x3;1",
        *(json.dumps({"rows": [ROW | {"hand": hand}]}) for hand in (1, 1.0, "1.0")),
    ],
)
def test_a_hand_of_one_die_may_be_saved_as_a_number(solve, tmp_path, text):
    (tmp_path / "lock").write_text(text)
    run = solve("dice(dice=1,sides=3)", lock=tmp_path / "lock", iterations=15)
    assert bluffkit.load_table(run.table).lookup([1], 1).moves == {(1, 3): 1}


def test_a_lock_names_the_cell_that_is_wrong(solve, tmp_path):
    (tmp_path / "lock").write_text(json.dumps({"rows": [ROW | {"hand": "1.5"}]}))
    with pytest.raises(InputError, match=r"its hand cannot be '1\.5', but could be 1"):
        solve("dice(dice=1)", lock=tmp_path / "lock")


def test_a_policy_for_one_seat():
    one_seat = TabularPolicy(load_game("kuhn_poker"), players=[0])
    with pytest.raises(InputError, match=r"no row for seat 1 .* a policy for every seat"):
        bluffkit.exploit("kuhn_poker", one_seat)


def test_players_and_options_that_do_not_apply(solve, tmp_path):
    with pytest.raises(InputError, match="so it needs a game to play"):
        bluffkit.export("novice", tmp_path / "rows.csv")
    with pytest.raises(InputError, match="give --engine monte_carlo"):
        solve("leduc_poker", algorithm="mccfr")
    with pytest.raises(InputError, match="must be sequence_form or monte_carlo, not 'self_play'"):
        bluffkit.exploit("dice", "sailor", engine="self_play")


def test_a_small_export_to_a_full_disk_gives_its_size(solve, tmp_path, monkeypatch):
    table = solve("kuhn_poker").table
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100))
    with pytest.raises(InputError, match=r"about [1-9][0-9.]* KB, and its disk has 100 bytes free"):
        bluffkit.export(table, tmp_path / "rows.csv")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's full device")
@pytest.mark.parametrize("ending", ["pdf", "png", "svg"])
def test_a_picture_on_a_full_disk(solve, tmp_path, monkeypatch, ending):
    def on_a_full_disk(path, _):
        (tmp_path / "draft").symlink_to("/dev/full")
        return tmp_path / "draft"

    run, out = solve("kuhn_poker").table.parent, tmp_path / f"picture.{ending}"
    monkeypatch.setattr("bluffkit.runtime.files.beside", on_a_full_disk)
    for draw in (lambda: bluffkit.plot(run, out), lambda: bluffkit.show_card("skull", out)):
        with pytest.raises(OSError, match="No space") as failure:
            draw()
        assert (failure.value.errno, failure.value.filename) == (errno.ENOSPC, str(out))


def test_numba_that_is_switched_off_is_refused(tmp_path):
    command = [sys.executable, "-m", "bluffkit", "solve", "kuhn_poker"]
    switched_off = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=switched_off, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "NUMBA_DISABLE_JIT is set" in done.stderr


@pytest.mark.slow
@pytest.mark.thorough
def test_an_attack_that_finds_nothing_does_not_read_like_a_strong_strategy(tmp_path):
    def solved(game, seat):
        return bluffkit.make_bot(game, "solved", seat)

    found = bluffkit.exploit("dice(dice=1)", solved, games=20)
    assert found.exploitability == bluffkit.Bounds(0.0, None)
    said = " ".join(words.describe_exploit(found))
    assert "Exploitability: unknown. Nothing was proved" in said
    assert "had only 0.2% of its usual training and knew the player only from watching" in said
    assert "perfect opponent" not in said


@pytest.mark.slow
@pytest.mark.thorough
def test_the_summary_names_the_engine_and_an_algorithm_does_not_change_it_silently(solve):
    game, said = "dice(players=3,dice=1)", []
    assert "Engine: self_play." in " ".join(words.describe_solve(solve(game, iterations=1)))
    run = solve(game, iterations=1, algorithm="cfr+", progress=lambda *line: said.append(line))
    assert run.engine == "monte_carlo"
    assert said[0] == (NOTE, "self_play runs no CFR, so this algorithm takes monte_carlo", None)


def test_a_lower_bound_of_nothing_says_that_nothing_was_proved_and_why():
    found = Deviation(0.5, (0.4, 0.6), 0.5, 20, 100, modelled=True)
    caveat = measurement_of_attack(parse_rules("dice"), found, 0.002).caveat
    assert caveat.startswith("Nothing was proved: the attacker found no gain")
    assert "had only 0.2% of its usual training and knew the player only from watching" in caveat
