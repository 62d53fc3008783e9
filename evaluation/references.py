"""The bots' own exploitability, for a plot's reference lines.

It depends on the rules alone, so it is measured once and kept beside the compiled kernels.
"""

import contextlib
import json
from pathlib import Path

from bluffkit.players.resolving import honest_bots
from bluffkit.policies.table import Bounds
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.cache import cache_folder, source_digest
from bluffkit.runtime.files import write_text


def keep(rules: Rules | None, bot: str, bounds: Bounds) -> None:
    if bot in honest_bots(rules) and (path := _path(rules, bot)) is not None:
        with contextlib.suppress(OSError):
            write_text(path, json.dumps(vars(bounds)))


def recall(rules: Rules | None, bot: str) -> Bounds | None:
    try:
        path = _path(rules, bot)
        return None if path is None else Bounds.from_json(json.loads(path.read_text()))
    except (OSError, ValueError, TypeError, KeyError):
        return None


def _path(rules: Rules | None, bot: str) -> Path | None:
    # The name changes whenever any of the code that takes the measurement does.
    code = source_digest("bluffkit.evaluation.exploitability", with_parts=True)
    folder = cache_folder(__name__)
    return None if folder is None else folder / f"{rules} {bot} {code}.json"
