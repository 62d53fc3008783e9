"""What can be told of a GAME as it was typed, before anything is loaded."""

import re
from collections.abc import Mapping

from bluffkit.runtime.errors import InputError

# Notepad adds the second ending. The last is a run's copy of its game.
_FILE = re.compile(r"(\.[en]fg(\.txt)?|\.safetensors)\s*$", re.IGNORECASE)


def is_game_file(text: str) -> bool:
    return _FILE.search(text) is not None


def check_said_once(text: str, flags: Mapping[str, object] | None = None) -> None:
    """Refuse a parameter that is given two values, in the string or in it and a flag."""
    inside, said = text.strip().partition("(")[2].removesuffix(")"), dict[str, str]()
    items = [item.partition("=")[::2] for item in re.sub(r"\(.*\)", "", inside).split(",")]
    for key, value in (*items, *(flags or {}).items()):
        key, spelled = key.strip(), str(value).strip()
        if key and said.setdefault(key, spelled).lower() != spelled.lower():
            raise InputError(f"{key} is given as both {said[key]:.40} and {spelled:.40}; keep one")
