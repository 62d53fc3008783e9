import itertools
import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from tools import needed
from typer.testing import CliRunner

import bluffkit
from bluffkit.cli.main import app
from bluffkit.players.skull.traits import PRESETS, Traits, read_traits

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("results/*.md")]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def steps(page):
    """Each block that is to be run or saved, with the output that the page shows for it."""
    found = re.findall(r"```(\w*)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    for (language, text), (after, shown) in itertools.pairwise([*found, ("", "")]):
        yield language, text, shown if after == "text" else ""


def follow(page, folder):
    """As a reader would, from top to bottom. Returns the names that its Python left."""
    names = {}
    shutil.copytree(ROOT / "examples", folder / "examples")
    for language, text, shown in steps(page):
        if language == "toml":
            (folder / "mine.toml").write_text(text)
        elif language == "python":
            exec(text, names)
        for line in text.splitlines() if language == "console" else ():
            done = CliRunner().invoke(app, shlex.split(line, comments=True)[1:], input="")
            assert done.exit_code == 0, (line, done.output)
            assert done.stdout.startswith(shown.partition("\n")[0])
    return names


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/player.md",
        "docs/abstractions.md",
        pytest.param("docs/commands.md", marks=pytest.mark.thorough),
        pytest.param("docs/interfaces.md", marks=pytest.mark.thorough),
    ],
)
def test_a_page_can_be_followed(page, folder):
    assert {"console", "python"} & {language for language, *_ in steps(page)}
    follow(page, folder)


@pytest.mark.slow
def test_the_developers_guide_can_be_followed(folder):
    names = follow("docs/developer.md", folder)
    move = names["answer"].draw()  # by the rules of Perudo, after 3 fours
    assert move == "challenge" or move > (3, 4) or (move[1] == 1 and move[0] >= 2)
    assert names["result"].players[0].win_rate < 0.5
    shutil.copy(ROOT / "web" / "static" / "bluffkit.js", folder)
    (folder / "package.json").write_text('{"type": "module"}')
    fetch = 'import { readFile as fetch } from "node:fs/promises";\n'
    (folder / "game.js").write_text(fetch + blocks("docs/developer.md", "js")[0])
    said = subprocess.check_output([needed("node"), "game.js"], text=True)
    assert re.fullmatch(r"Seat [01] wins\n", said)


@pytest.mark.slow
def test_the_researchers_guide_can_be_followed(folder):
    mix = follow("docs/researcher.md", folder)["mix"]
    assert sum(mix.values()) == pytest.approx(1, abs=1e-3)
    answer = bluffkit.load_table("mine.db").lookup([4], [1, 1], [(1, 4)]).moves
    assert answer.get("challenge", 0) == pytest.approx(mix.get("p_challenge", 0), abs=1e-3)
    assert all((folder / name).stat().st_size > 10_000 for name in ("mine.png", "leduc.png"))


@pytest.mark.parametrize(
    ("name", "words"), [("game_loop", "loses a die"), ("openspiel_bot", "of 50 matches")]
)
def test_an_example_runs(name, words, capsys):
    runpy.run_path(ROOT / "examples" / f"{name}.py")
    assert words in capsys.readouterr().out


def test_the_traits_are_documented_with_their_defaults(tmp_path):
    rows = re.findall(
        r"^\| `(\w+)` \| ([\d.]+) \|", (ROOT / "docs/players.md").read_text("utf-8"), re.M
    )
    assert {trait: float(default) for trait, default in rows} == Traits()._asdict()
    (tmp_path / "mine.toml").write_text(blocks("docs/players.md", "toml")[0])
    assert read_traits(tmp_path / "mine.toml") == PRESETS["counter"]._replace(bluff=0.3, daring=0.6)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    def exists(name, heading):
        if not (target := page.parent / name if name else page).exists():
            return False
        titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if heading else [""]
        return heading in (re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles)

    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not exists(*link)] == []


@pytest.mark.parametrize(
    "page",
    [page for page in ROOT.glob("results/*.md") if page.stem not in ("README", "benchmark")],
    ids=lambda page: page.stem,
)
def test_a_report_opens_with_five_sentences(page):
    assert len(page.read_text(encoding="utf-8").split("\n\n")[1].splitlines()) == 5
