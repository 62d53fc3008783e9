"""Hands and bids as people write them."""

import re

from bluffkit.rules import dice
from bluffkit.runtime.errors import InputError

CHALLENGE = "challenge"
_CHALLENGES = (CHALLENGE, "liar", "call", "dudo", "c")
_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_NUMBERS = {word: number for number, word in enumerate(_UNITS.split(), 1)} | {
    "sixteen": 16,
    "seventeen": 17,
    "eighteen": 18,
    "nineteen": 19,
    "twenty": 20,
    "a": 1,
    "ace": 1,
    "deuce": 2,
}
HOW_TO_RAISE = {
    dice.FACE_FIRST: "more of the same face, or a higher face",
    dice.QUANTITY_FIRST: "more dice, or as many of a higher face",
}
FACE_NAMES = ("ones", "twos", "threes", "fours", "fives", "sixes")
_GLYPHS = {0x267F + face: f" {face} " for face in range(1, dice.MAX_SIDES + 1)}


def spell_hand(hand: int) -> str:
    return " ".join(map(str, dice.faces_of(hand)))


def spell_move(ladder: dice.Ladder, move: int) -> str:
    if move == dice.challenge(ladder):
        return CHALLENGE
    return f"{dice.quantity_of(ladder, move)}x{dice.face_of(ladder, move)}"


def say_bid(quantity: int, face: int) -> str:
    name = FACE_NAMES[face - 1]
    return f"{quantity} {name if quantity != 1 else _UNITS.split()[face - 1]}"


def is_challenge(text: str) -> bool:
    return text.strip(" !.").lower() in _CHALLENGES


def read_hand(text: str) -> list[int]:
    """As in "1 2 4 4 6", "1,2,4,4,6" or "12446"."""
    spelled = text.translate(_GLYPHS)
    if not re.fullmatch(r"[\s,;\[(]*([0-9][\s,;]*)+[\])]?\s*", spelled):
        raise InputError(f"{text!r:.40} is not a hand; write its faces, as in 1 2 4 4 6 or 12446")
    return [int(digit) for digit in re.findall("[0-9]", spelled)]


def read_bids(text: str) -> list[tuple[int, int]]:
    """Any number of them, as in "2x3 3x4", "2-3, 3-4", "two threes, 3 fours" or "3 4s"."""
    bids: list[tuple[int, int]] = []
    for part in re.split(r"[,;]|\bthen\b", text.translate(_GLYPHS).lower()):
        spaced = re.sub(r"(?<=[0-9])\s*[x×*-]\s*(?=[0-9])|['’]?s\b|\bx\b|\bbid\b", " ", part)  # noqa: RUF001
        numbers = [_number(word) for word in re.sub(r"\bsixe\b", "six", spaced).split()]
        if None in numbers or len(numbers) % 2:
            raise InputError(
                f"{part.strip()!r:.40} is not a bid; write its quantity and then its face, "
                'as in 3x4 or "3 fours"'
            )
        whole = [number or 0 for number in numbers]
        bids += zip(whole[::2], whole[1::2], strict=True)
    return bids


def _number(word: str) -> int | None:
    if found := re.fullmatch(r"([0-9]{1,4})([a-z]*)", word):
        return int(found[1]) if not found[2] else None
    return _NUMBERS.get(word)
