"""The traits of the Skull bot, its presets, and the files in which users write their own."""

from pathlib import Path
from typing import NamedTuple

from bluffkit.runtime.errors import InputError, check_chance, listed, shown, suggestion
from bluffkit.runtime.files import write_text
from bluffkit.runtime.settings_file import plain_keys, read_toml

TRAITS_VERSION = 1


class Traits(NamedTuple):
    """Each is from 0 to 1. docs/players.md says what they mean."""

    skull_first: float = 0.5
    lay_another: float = 0.5
    skull_later: float = 0.5
    cover_skull: float = 1.0
    blind: float = 0.0
    repeat: float = 0.0
    open_at_one: float = 0.0
    daring: float = 0.8
    bluff: float = 0.5
    bid_everything: float = 0.06
    caution: float = 0.0
    feign: float = 0.0
    trust: float = 0.17
    learning: float = 0.5


# Tuned by play against other settings of the traits, with no bluffs allowed.
_COUNTER = Traits(skull_first=0.7, lay_another=0.45, bluff=0.0, bid_everything=0.0)

PRESETS = {
    "trapper": _COUNTER._replace(skull_first=0.85, lay_another=0.0, open_at_one=1.0),
    "decoy": _COUNTER._replace(skull_first=0.25, lay_another=0.0, open_at_one=1.0),
    "blind": _COUNTER._replace(blind=1.0),
    "sentry": _COUNTER._replace(skull_later=1.0, cover_skull=0.0),
    "habit": _COUNTER._replace(repeat=0.75),
    "bluffer": _COUNTER._replace(bluff=1.0),
    "turtle": _COUNTER._replace(caution=1.0),
    "feigner": _COUNTER._replace(feign=0.7),
    "berserker": _COUNTER._replace(lay_another=0.0, bid_everything=1.0),
    "gardener": _COUNTER._replace(skull_first=0.15, lay_another=0.9, skull_later=0.1),
    "counter": _COUNTER,
}


def write_traits(path: Path, traits: Traits) -> None:
    settings = {"version": TRAITS_VERSION, **traits._asdict()}
    write_text(path, "".join(f"{key} = {value}\n" for key, value in settings.items()))


def read_traits(path: Path) -> Traits:
    """Traits that the file leaves out are the defaults, or those of the preset that it names."""
    written = read_toml(path, "bluff = 0.5")
    if isinstance(written.get("traits"), dict):
        written = written.pop("traits") | written
    settings = plain_keys(written, path)
    if not settings:
        raise InputError(f"{path} is empty; it needs a trait, such as bluff = 0.5")
    version = settings.pop("version", TRAITS_VERSION)
    if version != TRAITS_VERSION:
        raise InputError(
            f"{path} has version = {shown(version)}, and this bluffkit reads {TRAITS_VERSION}"
        )
    preset = settings.pop("preset", None)
    if preset is not None and not (isinstance(preset, str) and preset.lower() in PRESETS):
        raise InputError(f"{path}: preset must be {listed(PRESETS)}, not {shown(preset)}")
    for key, value in settings.items():
        if key not in Traits._fields:
            hint = (
                suggestion(key, Traits._fields)
                or f"; the traits are {listed(Traits._fields, 'and')}"
            )
            raise InputError(f"{path}: there is no trait {key!r:.40}{hint}")
        check_chance(f"{path}: {key}", value)
    base = Traits() if preset is None else PRESETS[preset.lower()]
    return base._replace(**{key: float(value) for key, value in settings.items()})
