"""A table's rows in words. docs/formats.md describes them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from bluffkit.runtime.errors import InputError

# A move that begins with one of these has no chance, but a number of either sign.
UNIT, STRENGTH = SIGNED = "unit", "strength"
_TOLERANCE = 0.02  # a spreadsheet may save chances as it shows them


class Record(NamedTuple):
    round: str
    position: str
    hand: str
    reach: float
    moves: dict[str, float]

    @property
    def place(self) -> str:
        return ", ".join(repr(part)[:80] for part in self[:3] if part)


class Batch(NamedTuple):
    """Records that can be counted without being spelled out."""

    size: int
    records: Callable[[], Iterable[Record]]
    csv_lines: Callable[[], str] | None = None  # a quicker way to the same text


class Filter(NamedTuple):
    round: str = ""  # what its name begins with
    least_reach: float = 0.0
    is_terse: bool = False  # with no row for a dice hand that only makes the default move

    @property
    def drops_rows(self) -> bool:
        return bool(self.round or self.least_reach)

    def allows(self, round_: str) -> bool:
        return round_.startswith(self.round)


def batch_of(records: Sequence[Record]) -> Batch:
    return Batch(len(records), lambda: records)


def records_in(batches: Iterable[Batch]) -> Iterator[Record]:
    return (record for batch in batches for record in batch.records())


def short_chance(chance: float) -> float:
    """Eight digits are more than enough to give every stored weight back."""
    return float(f"{chance:.8g}")


def short_reach(reach: float) -> float:
    return float(f"{reach:.3g}")


def shares(record: Record) -> Iterator[tuple[str, float]]:
    """Its moves, with chances that add up to 1."""
    whole = sum(record.moves.values())
    if not (abs(whole - 1) <= _TOLERANCE and min(record.moves.values()) >= 0):
        raise InputError(f"the chances at {record.place} add up to {whole:.4g}, not to 1")
    return ((move, chance / whole) for move, chance in record.moves.items() if chance)


def unreadable(record: Record, cause: str = "") -> InputError:
    refusal = f"the row {record.place} is not a position of this game with legal moves"
    return InputError(f"{refusal}: {cause}" if cause else refusal)


def plain(text: str) -> str:
    return " ".join(text.lower().split())
