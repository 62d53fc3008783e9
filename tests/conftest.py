import os
from pathlib import Path

import pytest
from hypothesis import settings

# Kernels that tests compile must not land in the user's own cache.
os.environ.setdefault("BLUFFKIT_CACHE", str(Path(__file__).parent.parent / ".kernel_cache"))

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the tests marked slow")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes seconds even once the kernels are compiled")
    if config.getoption("--quick"):
        config.option.markexpr = "not slow"


@pytest.fixture
def solve(tmp_path_factory):
    """`bluffkit.solve` into a fresh folder."""
    import bluffkit

    return lambda game, **options: bluffkit.solve(
        game, out=tmp_path_factory.mktemp("run"), **options
    )
