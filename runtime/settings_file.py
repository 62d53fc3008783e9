"""Read the TOML files that users write: Skull's traits, cards and abstractions."""

import tomllib
from pathlib import Path
from typing import Any

from bluffkit.runtime.errors import InputError
from bluffkit.runtime.files import read_users_text

ENDINGS = (".toml", ".toml.txt")  # Notepad adds the second


def read_toml(path: Path, example: str) -> dict[str, Any]:
    text = read_users_text(path).replace("\r\n", "\n").replace("\r", "\n")
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML, in which a line reads like {example}: {error}"
        ) from error
    except ValueError as error:  # Python will not read an integer of thousands of digits
        raise InputError(f"{path} has a number far too long") from error


def plain_keys(written: dict[str, Any], where: object) -> dict[str, Any]:
    """In lower case, with underscores."""
    settings = {key.strip().lower().replace("-", "_"): value for key, value in written.items()}
    if len(settings) < len(written):
        raise InputError(f"{where} gives one key twice, in different spellings")
    return settings
