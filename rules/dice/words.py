"""Hands and bids as people write them."""

import re

from bluffkit.rules import dice, tally
from bluffkit.rules.dice import showdowns
from bluffkit.runtime.errors import InputError

CHALLENGE = "challenge"
_CHALLENGES = (CHALLENGE, "liar", "call", "dudo", "c")
_EXACT = (*showdowns.EXACT_CALLS, "exact", "exactly", "spot-on", "spot_on", "spot")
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
    "star": 6,
}
FACE_NAMES = ("ones", "twos", "threes", "fours", "fives", "sixes")
_GLYPHS = {0x267F + face: f" {face} " for face in range(1, dice.MAX_SIDES + 1)}


def spell_hand(hand: int) -> str:
    return " ".join(map(str, dice.faces_of(hand)))


def call_names(ladder: dice.Ladder) -> tuple[str, str]:
    return CHALLENGE, list(showdowns.EXACT_CALLS)[tally.count(ladder.house, dice.EXACT_VERDICTS)]


def spell_move(ladder: dice.Ladder, move: int) -> str:
    if not dice.is_bid(ladder, move):
        return call_names(ladder)[move - dice.challenge(ladder)]
    return f"{dice.quantity_of(ladder, move)}x{dice.face_of(ladder, move)}"


def say_bid(quantity: int, face: int) -> str:
    name = FACE_NAMES[face - 1]
    return f"{quantity} {name if quantity != 1 else _UNITS.split()[face - 1]}"


def read_call(ladder: dice.Ladder, text: str) -> int | None:
    """None if the text is no call."""
    word = " ".join(text.strip(" !¡.").lower().split())
    if word in _EXACT:
        return dice.exact(ladder)
    return dice.challenge(ladder) if word in _CHALLENGES else None


def why_not(ladder: dice.Ladder, bid: int, quantity: int, face: int) -> str:
    """For an illegal bid: the rule that it breaks, and what would be legal."""
    said, way_on = say_bid(quantity, face), _way_on(ladder, bid, face)
    if not 1 <= quantity <= ladder.dice:
        return f"{said} is no quantity to bid, with {ladder.dice} dice in play; {way_on}"
    if bid == dice.NO_BID:
        return f"you may open on ones only in a palifico round; {way_on}"
    standing = dice.face_of(ladder, bid)
    if ladder.is_palifico:
        rule = "in a palifico round, bid more of the same face"
    elif dice.resets_quantity(ladder):
        rule = "bid more of the same face, or a higher face"
    elif ladder.order == dice.BLUFF and standing == ladder.sides:
        rule = "after stars, bid more stars, or twice as many of another face"
    elif ladder.order == dice.BLUFF and face == ladder.sides:
        rule = "a bid on stars needs more than half the quantity"
    elif ladder.order == dice.ONES_HIGH:
        rule = "bid more dice, or as many of a higher face, with ones the highest"
    elif ladder.order == dice.PERUDO and standing == 1:
        rule = "after ones, bid more ones, or twice as many and one more of another face"
    elif ladder.order == dice.PERUDO and face == 1:
        rule = "a bid on ones needs half the quantity, rounded up"
    else:
        rule = "bid more dice, or as many of a higher face"
    raised = say_bid(dice.quantity_of(ladder, bid), standing)
    return f"{said} does not raise {raised}: {rule}; {way_on}"


def _way_on(ladder: dice.Ladder, bid: int, face: int) -> str:
    """On this face, if it is open."""
    legal = [move for move in range(dice.bid_count(ladder)) if dice.is_legal(ladder, bid, move)]
    if not legal:
        return "no bid is left, so challenge"
    least = next((move for move in legal if dice.face_of(ladder, move) == face), legal[0])
    words = say_bid(dice.quantity_of(ladder, least), dice.face_of(ladder, least))
    return f"the least that would do is {words}"


def why_no_calza(position: dice.Position) -> str:
    if position.ladder.is_palifico:
        return "there is no calza in a palifico round"
    if tally.occupied(position.dice) == 2:
        return "there is no calza with two players left, and this game has no spot on"
    if position.ledger.full:
        return f"there is no calza after round {dice.CALZA_ROUNDS}"
    return "this game has no such call; it needs calza=true or spot_on=true"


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
