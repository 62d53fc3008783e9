"""A tally packs up to eight small counts into one integer, a byte each.

Dice by face and dice or discs by seat are all tallies. Positions are then tuples of integers:
immutable and quick to copy in Python, and held in registers in a kernel. Tallies add as numbers.
"""

from collections.abc import Iterable

from bluffkit.runtime.portable import portable

SLOTS = 8


@portable
def one(slot: int) -> int:
    return 1 << 8 * slot


@portable
def count(tally: int, slot: int) -> int:
    return tally >> 8 * slot & 0xFF


@portable
def with_count(tally: int, slot: int, number: int) -> int:
    return tally + (number - count(tally, slot)) * one(slot)


@portable
def total(tally: int) -> int:
    tally += tally >> 32
    tally += tally >> 16
    return tally + (tally >> 8) & 0xFF


@portable
def flags(tally: int) -> int:
    """1 for each count that is not zero."""
    tally |= tally >> 4
    tally |= tally >> 2
    return (tally | tally >> 1) & 0x0101010101010101


@portable
def occupied(tally: int) -> int:
    """How many of the counts are not zero."""
    return total(flags(tally))


@portable
def next_seat(tally: int, seat: int) -> int:
    """The first seat after this one whose count is not zero, going round the table."""
    for distance in range(1, SLOTS):
        other = (seat + distance) % SLOTS
        if tally >> 8 * other & 0xFF:
            return other
    return seat


@portable
def previous_seat(tally: int, seat: int) -> int:
    for distance in range(1, SLOTS):
        other = (seat - distance) % SLOTS
        if tally >> 8 * other & 0xFF:
            return other
    return seat


def pack(counts: Iterable[int]) -> int:
    return sum(number * one(slot) for slot, number in enumerate(counts))


def unpack(tally: int, slots: int) -> list[int]:
    return [count(tally, slot) for slot in range(slots)]


def seats_from(tally: int, seat: int) -> list[int]:
    """Those whose counts are not zero, going round the table from this one."""
    return [each % SLOTS for each in range(seat, seat + SLOTS) if count(tally, each % SLOTS)]
