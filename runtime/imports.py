"""Import a user's own code, which they name on the command line."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from bluffkit.runtime.errors import InputError


def import_users_module(name: str) -> ModuleType:
    """A module's name, looked up from the current folder too, or the path of a .py file."""
    path = Path(name).resolve() if name.endswith(".py") else None
    if path is not None and not path.is_file():
        raise InputError(f"there is no file {name}")
    folder = str(Path.cwd() if path is None else path.parent)
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        return importlib.import_module(name) if path is None else _import_file(path)
    except Exception as error:
        raise InputError(f"cannot import {name}: {type(error).__name__}: {error}") from error


def _import_file(path: Path) -> ModuleType:
    """Under its own name if that is free, so that two files called bot.py stay two modules."""
    name = path.stem
    while name in sys.modules:
        if getattr(sys.modules[name], "__file__", None) == str(path):
            return sys.modules[name]
        name += "_"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    assert spec.loader is not None
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
