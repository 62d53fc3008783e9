"""Programs that some tests need. Without one they are skipped, except in CI."""

import os
import shutil

import pytest


def needed(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        complain = pytest.fail if os.environ.get("BLUFFKIT_CI") else pytest.skip
        complain(f"{names[0]} is not installed")
    return found
