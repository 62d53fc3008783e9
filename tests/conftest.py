import os
from pathlib import Path

import pytest

# Kernels that tests compile must not land in the user's own cache.
os.environ.setdefault("BLUFFKIT_CACHE", str(Path(__file__).parent.parent / ".kernel_cache"))


@pytest.fixture
def solve(tmp_path_factory):
    """`bluffkit.solve` into a fresh folder."""
    import bluffkit

    return lambda game, **options: bluffkit.solve(
        game, out=tmp_path_factory.mktemp("run"), **options
    )
