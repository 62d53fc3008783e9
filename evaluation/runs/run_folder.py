"""The folder that a solve writes."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import pyspiel

from bluffkit.games.names import rules_of_game
from bluffkit.players.cards.card import CARD
from bluffkit.players.levels.calibration import LEVELS
from bluffkit.players.people.family import PERSON
from bluffkit.players.player import Player
from bluffkit.players.resolving import all_bots, resolve_player
from bluffkit.players.skull.traits import write_traits
from bluffkit.players.student.network import STUDENT_FILE
from bluffkit.policies.table import TABLE_FILE, Bounds
from bluffkit.runtime.archive import Format, reading
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.files import DRAFTS, described, exclusively, read_users_text, write_text
from bluffkit.runtime.game_text import is_game_file

CURVE_FILE, PLOT_FILE = "curve.csv", "curve.png"
SETTINGS_FILE, SETTINGS_FORMAT = "settings.json", Format("settings", 1)
CHECKPOINT_FILE = "checkpoint.safetensors"
RUN_FILES = (TABLE_FILE, CURVE_FILE, PLOT_FILE, SETTINGS_FILE, CHECKPOINT_FILE)
# Copies of what a counter-strategy is against, so that it resumes against the same.
_OPPONENT_FILES = _OPPONENT_TABLE, _OPPONENT_TRAITS = "opponent.safetensors", "opponent.toml"
LOCK_FILE, GAME_FILE = "locked-rows.json", "game.safetensors"  # and of its fixed rows, and its game
_COPIES = (*_OPPONENT_FILES, LOCK_FILE, GAME_FILE, STUDENT_FILE)
_RUNS = Path("results", "runs")


def check_vacant(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"cannot write a run in {folder}: {nearest} is not a writable folder")
    if (folder / CHECKPOINT_FILE).exists():
        raise InputError(f"{folder} already holds a run: resume it, or choose another folder")
    for name in (*RUN_FILES, *_COPIES):
        if (folder / name).exists():
            raise InputError(f"{folder} already holds a {name}: choose another folder")


def create(folder: Path | None, game: str) -> Path:
    """The folder asked for, or else a new one named after the game and the time."""
    name = Path(game).stem if is_game_file(game) else game.partition("(")[0]
    stem = re.sub(r"\W+", "-", name.removeprefix("bluffkit_"))[:50]
    stamped = _RUNS / f"{stem}-{datetime.now():%Y%m%d-%H%M%S}"
    for attempt in count(1):
        path = folder or (stamped if attempt == 1 else Path(f"{stamped}-{attempt}"))
        try:
            path.mkdir(parents=True, exist_ok=folder is not None)
            break
        except OSError as error:
            if folder is not None or not path.is_dir():
                raise InputError(f"cannot make the folder {described(error)}") from error
    return path


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    with exclusively(folder / ".lock", f"another run is using {folder}"):
        for draft in folder.glob(DRAFTS):  # a killed run's
            if draft.name.startswith(tuple(f".{name}." for name in (*RUN_FILES, *_COPIES))):
                draft.unlink()
        yield


def save_opponent(folder: Path, opponent: Player) -> None:
    if opponent.table is not None:
        opponent.table.save(folder / _OPPONENT_TABLE)
    elif opponent.traits is not None:
        write_traits(folder / _OPPONENT_TRAITS, opponent.traits)
    elif opponent.name.lower().endswith(".toml"):  # a card
        write_text(folder / _OPPONENT_TRAITS, read_users_text(Path(opponent.name)))


def load_opponent(folder: Path, name: str, game: pyspiel.Game) -> Player:
    """A file must not be able to run code, so only a saved copy or a bot's name will do."""
    for copy in _OPPONENT_FILES:
        if (folder / copy).exists():
            return replace(resolve_player(folder / copy, game), name=name)
    if name not in ("uniform", CARD, PERSON, *LEVELS, *all_bots(rules_of_game(game))):
        raise InputError(
            f"{folder} cannot be resumed: its opponent {name!r:.60} was not saved with it"
        )
    return resolve_player(name, game)


def write_settings(path: Path, settings: dict[str, Any]) -> None:
    write_text(path, json.dumps(SETTINGS_FORMAT.stamp(settings), indent=2) + "\n")


class Settings(NamedTuple):
    """What a plot takes from a run's settings."""

    game: str | None = None
    bot_bounds: Mapping[str, Bounds] = {}  # their exploitability
    table_iteration: int | None = None


def read_settings(folder: Path) -> Settings:
    path = folder / SETTINGS_FILE
    if not path.exists():
        return Settings()
    with reading(path, SETTINGS_FORMAT):
        settings = json.loads(read_users_text(path))
        SETTINGS_FORMAT.check(settings, path)
        bots = {bot: Bounds.from_json(own) for bot, own in settings["bot_exploitability"].items()}
        return Settings(str(settings["game"]), bots, settings.get("table_iteration"))
