import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import bluffkit
from bluffkit.cli.main import app
from bluffkit.players.skull.traits import PRESETS, Traits, read_traits

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("results/*.md")]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("docs/python.md", "python")), {})
    assert len(capsys.readouterr().out.splitlines()) == 5


def test_the_front_ends_python_runs(capsys):
    exec(blocks("docs/front-ends.md", "python")[0], {})
    assert capsys.readouterr().out


@pytest.mark.parametrize(
    "page",
    [
        pytest.param("README.md", marks=pytest.mark.thorough),
        pytest.param("docs/playing.md", marks=pytest.mark.thorough),
        "docs/exports.md",
    ],
)
@pytest.mark.slow
def test_the_commands_shown_run(page, tmp_path):
    lines = [line for block in blocks(page, "console") for line in block.splitlines()]
    assert lines
    for line in lines:
        command = [sys.executable, "-m", *shlex.split(line, comments=True)]
        done = subprocess.run(command, cwd=tmp_path, input="", capture_output=True, text=True)
        assert done.returncode == 0, (line, done.stderr)


def test_the_readmes_python_runs():
    names = {}
    exec(blocks("README.md", "python")[0], names)
    move = names["move"]  # by the rules of Perudo, after 5 fours
    assert move == "challenge" or move > (5, 4) or (move[1] == 1 and move[0] >= 3)


@pytest.mark.parametrize(
    ("name", "words"), [("game_loop", "loses a die"), ("openspiel_bot", "of 50 matches")]
)
def test_an_example_runs(name, words, capsys):
    runpy.run_path(ROOT / "examples" / f"{name}.py")
    assert words in capsys.readouterr().out


def test_the_traits_are_documented_with_their_defaults(tmp_path):
    rows = re.findall(
        r"^\| `(\w+)` \| ([\d.]+) \|", (ROOT / "docs/bots.md").read_text("utf-8"), re.M
    )
    assert {trait: float(default) for trait, default in rows} == Traits()._asdict()
    (tmp_path / "mine.toml").write_text(blocks("docs/bots.md", "toml")[0])
    assert read_traits(tmp_path / "mine.toml") == PRESETS["counter"]._replace(bluff=0.3, daring=0.6)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.slow
def test_the_page_on_lookup_tables_can_be_followed(tmp_path, monkeypatch, capsys):
    page = "docs/lookup-tables.md"
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(blocks(page, "toml")[0])
    for line in blocks(page, "console")[0].splitlines():
        assert CliRunner().invoke(app, shlex.split(line)[1:]).exit_code == 0, line
    exec("\n".join(blocks(page, "python")), names := {})
    assert sum(names["mix"].values()) == pytest.approx(1, abs=1e-3)
    answer = bluffkit.load_table("mine.db").lookup([4], [1, 1], [(1, 4)]).moves
    assert answer.get("challenge", 0) == pytest.approx(names["mix"].get("p_challenge", 0), abs=1e-3)
    assert names["run"].rows > 3
    assert (tmp_path / "mine.png").stat().st_size > 10_000
