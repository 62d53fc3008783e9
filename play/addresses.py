"""A spot as the query in a study's address, such as game=perudo&hand=12446&moves=3x4."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from bluffkit.games.saved_match import checked_rules
from bluffkit.play.assumptions import USUAL_TRUST
from bluffkit.play.spots import Spot, read_number
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.errors import InputError, check_choice, check_whole, printable

MAX_ADDRESS = 20_000  # characters
TRUSTS = {"people": USUAL_TRUST, "solvers": 0.0}  # by whom the rivals are taken for
_ALWAYS_GIVEN = ("hand", "others")  # so that a link shows what there is to change


class Notes(NamedTuple):
    """What an address says beside the position. Each may be empty."""

    rivals: str = ""
    names: str = ""  # by seat, with commas between
    move: str = ""  # that the reader came to study
    round: str = ""  # of a match that the asker has, whose earlier rounds the advice learns from


def read_address(query: str) -> tuple[Spot, int, Notes]:
    """The whole line of moves, and how many of them have been played."""
    if len(query) > MAX_ADDRESS:
        raise InputError(f"an address has at most {MAX_ADDRESS:,} characters")
    fields = dict(parse_qsl(query))
    rules = checked_rules(fields.get("game", "perudo(players=4)"))
    known = "game", *rules.spec.spot.FIELDS, "moves", "at", *Notes._fields
    for name in fields:
        check_choice("a part of this game's address", name, known)
    line = rules.spec.spot.read(rules, fields)
    at = read_number(fields, "at", len(line.moves))
    check_whole("at", at, 0, len(line.moves))
    return line, at, Notes._make(printable(fields.get(name, ""))[:400] for name in Notes._fields)


def trust_in(rivals: str) -> float | None:
    check_choice("rivals", rivals or "people", TRUSTS)
    return TRUSTS.get(rivals)


def address_of(line: Spot, at: int | None = None, **notes: str) -> str:
    moves = {"moves": ",".join(line.moves)}
    usual = type(line).read(line.rules, moves | _given(line.setup, _ALWAYS_GIVEN)).setup
    unusual = [name for name in usual if name in _ALWAYS_GIVEN or line.setup[name] != usual[name]]
    fields = {"game": short_game(line.rules)} | _given(line.setup, unusual) | moves
    if at is not None and at < len(line.moves):
        fields["at"] = str(at)
    return urlencode({name: text for name, text in (fields | notes).items() if text}, safe="(),=")


def short_game(rules: Rules) -> str:
    """With only what is not the default, as in perudo(players=4)."""
    name, *flags = rules.command.split(" --")
    pairs = (flag.partition(" ") for flag in flags)
    given = ",".join(f"{key.replace('-', '_')}={value or 'true'}" for key, _, value in pairs)
    return f"{name}({given})" if given else name


def _given(setup: Mapping[str, Any], names: Collection[str]) -> dict[str, str]:
    return {
        name: ",".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()
        for name, value in setup.items()
        if name in names
    }
