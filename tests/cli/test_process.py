"""The command under closed streams, narrow encodings and early signals."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bluffkit.cli.main import app

GAME = Path(__file__).parent.parent / "games" / "gambit" / "named-strategies.nfg"
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX")


@posix
@pytest.mark.slow
def test_a_solve_succeeds_with_standard_error_closed_and_a_name_that_cannot_be_shown(tmp_path):
    done = subprocess.run(
        [sys.executable, "-W", "error::UserWarning", "-m", "bluffkit", "solve", GAME, "--out=日本"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        stdout=subprocess.PIPE,
        preexec_fn=lambda: os.close(2),
    )
    assert done.returncode == 0
    assert rb"Table: \u65e5\u672c/table.safetensors" in done.stdout
    assert b"Algorithm: pdcfr+(alpha=2,beta=-inf,gamma=3,prediction=0.2)" in done.stdout


@posix
def test_ctrl_c_while_an_extension_is_imported_gives_status_130(tmp_path):
    # As an extension does, this turns whatever stops its import into an ImportError.
    (tmp_path / "pyspiel.py").write_text(
        "import signal\n"
        "try:\n    signal.raise_signal(signal.SIGINT)\n"
        "except BaseException:\n    raise ImportError('initialization failed')\n"
    )
    script = (
        "import signal, time, bluffkit.cli.main, bluffkit.cli.start\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # a background job ignores it
        "bluffkit.cli.main.main = lambda: (__import__('pyspiel'), time.sleep(30))\n"
        "bluffkit.cli.start.start()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, timeout=300
    )
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["dice(dice=2)", "--dice", "1"], "dice is given as both 2 and 1"),
        (["a.efg", "--players", "3"], "--players is not for a game in a file"),
    ],
)
def test_a_flag_may_not_contradict_the_game(words, reason):
    assert reason in str(CliRunner().invoke(app, ["solve", *words]).exception)
