import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

# Kernels that tests compile must not land in the user's own cache.
os.environ.setdefault("BLUFFKIT_CACHE", str(Path(__file__).parent.parent / ".kernel_cache"))

os.environ["BLUFFKIT_MATCHES"] = str(Path(os.environ["BLUFFKIT_CACHE"], "matches"))

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads spin, on another test's core
gc.set_threshold(100_000)  # as the command does

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests marked slow")
    parser.addoption("--all", action="store_true", help="also run the tests marked thorough")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes seconds even once the kernels are compiled")
    config.addinivalue_line("markers", "thorough: too long for the usual run; --all runs it")
    if config.getoption("--quick"):
        config.option.markexpr = "not slow and not thorough"
    elif not config.getoption("--all") and not config.option.markexpr:
        config.option.markexpr = "not thorough"


def pytest_collection_modifyitems(items):
    """Commands go last, so that they find compiled what another worker was compiling."""
    items.sort(key=lambda item: item.path.name in ("test_commands.py", "test_docs.py"))


@pytest.fixture
def solve(tmp_path_factory, monkeypatch):
    """`bluffkit.solve` into a fresh folder, with no plot. Drawing one outlasts most solves here."""
    import bluffkit

    monkeypatch.setattr("bluffkit.evaluation.runs.run.plot", lambda *_: None)

    return lambda game, **options: bluffkit.solve(
        game, out=tmp_path_factory.mktemp("run"), **options
    )


@pytest.fixture(autouse=True)
def brief_measures(monkeypatch):
    """A solve of a few iterations would spend most of its time on its attacker and the bots."""
    monkeypatch.setattr("bluffkit.evaluation.runs.scoring._COMPILED_SAMPLE", 240)
    monkeypatch.setattr("bluffkit.solvers.attacked._FIRST_EFFORT", 0.001)
    monkeypatch.setattr("bluffkit.evaluation.lookup_tables._MOST_DECISIONS", 50_000)
    monkeypatch.setattr("bluffkit.evaluation.lookup_tables._MATCHES", 200)
