"""Import a user's own code, which they name on the command line."""

import importlib
import sys
from pathlib import Path
from types import ModuleType

from bluffkit.runtime.errors import InputError


def import_users_module(name: str) -> ModuleType:
    """A module's name, looked up from the current folder too, or the path of a .py file."""
    folder, module = Path.cwd(), name
    if name.endswith(".py"):
        if not Path(name).is_file():
            raise InputError(f"there is no file {name}")
        folder, module = Path(name).resolve().parent, Path(name).stem
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        return importlib.import_module(module)
    except Exception as error:
        raise InputError(f"cannot import {name}: {type(error).__name__}: {error}") from error
