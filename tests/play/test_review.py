import json
from pathlib import Path

import pytest
from echo_advice import echoing
from typer.testing import CliRunner

import bluffkit
from bluffkit.cli.main import app

STORED = Path(__file__).parent / "stored"
PERUDO = STORED / "perudo-1.json"
VALUES = {"2x4": 0.3, "challenge": 0.499, "3x6": 0.49, "2x5": 0.47, "calza": 0.4}


def test_a_move_in_the_mix_is_no_mistake_and_the_account_adds_up():
    with echoing(mix={"2x4": 0.01, "1x2": 0.99}, values=VALUES):
        result = bluffkit.review(PERUDO)
    verdicts = {row["move"]: row["verdict"] for row in result.moves}
    assert [verdicts[move] for move in VALUES] == ["sound", "close", "slip", "mistake", "blunder"]
    assert (result.moves[0]["cost"], result.moves[0]["charged"]) == (pytest.approx(0.2), 0)
    assert [result.moves[place]["move"] for place in result.worst] == ["calza", "2x5", "2x5"]
    assert result.moves[1]["charged"] == 0  # the challenge is worth more than the mix
    assert result.skill == pytest.approx(-(0.01 + 2 * 0.03 + 0.1))
    assert result.start + result.skill + result.luck == pytest.approx(1)


def test_the_command_prints_words_or_json(tmp_path):
    saved = json.loads(PERUDO.read_bytes())
    unfinished = json.dumps(saved | {"rounds": saved["rounds"][:4]}, ensure_ascii=False)
    (tmp_path / "match.json").write_text(unfinished, "utf-16")
    with echoing(values=VALUES):
        words = CliRunner().invoke(app, ["review", str(PERUDO)]).stdout
        data = CliRunner().invoke(app, ["review", str(tmp_path / "match.json"), "--json"]).stdout
    assert "Round 4, a blunder that cost 10.0 points. You held 1 5, with 6 dice" in words
    result = json.loads(data)
    assert (result["names"][0], result["luck"], len(result["moves"])) == ("Zoë", None, 6)


@pytest.mark.slow
def test_every_choice_is_priced_by_real_advice():
    rows = bluffkit.review(PERUDO).moves
    assert len(rows) == 11
    for row in rows:
        assert row["cost"] == max(row["values"].values()) - row["values"][row["move"]]
    # Holding 1 1 3 in a palifico round, only ones can be bid, and a call of 2x1 must lose.
    values = rows[7]["values"]
    assert set(values) == {"3x1", "4x1", "5x1", "6x1", "challenge"}
    assert values["challenge"] < values["3x1"]
