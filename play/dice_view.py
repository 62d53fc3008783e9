"""A round of Liar's Dice as a person sees it."""

from collections.abc import Sequence

from bluffkit.play.narration import YOU, Narrator, View
from bluffkit.rules import dice, tally
from bluffkit.rules.dice.match import Showdown
from bluffkit.rules.dice.words import CALL_NAMES, say_bid


def round_view(opening: dice.Position, bids: Sequence[int], hands: Sequence[int | None]) -> View:
    """`hands` has None for each that is hidden."""
    position, ladder = opening, opening.ladder
    seats: list[View] = [
        {
            "dice": tally.count(opening.dice, seat),
            "hand": None if hand is None else dice.faces_of(hand),
            "bids": [],
        }
        for seat, hand in enumerate(hands)
    ]
    for bid in bids:
        seats[position.seat]["bids"].append(_spelled(ladder, bid))
        position = dice.after_bid(position, bid)
    least = [dice.least_quantity(ladder, position.bid, face + 1) for face in range(ladder.sides)]
    calls = enumerate(CALL_NAMES, dice.challenge(ladder))
    own, face = hands[YOU], dice.face_of(ladder, position.bid)
    return {
        "seats": seats,
        "turn": position.seat,
        "bid": _spelled(ladder, position.bid) if bids else None,
        "bidder": position.bidder,
        "dice": ladder.dice,
        "least": [quantity if quantity <= ladder.dice else None for quantity in least],
        "calls": [name for call, name in calls if dice.is_legal(ladder, position.bid, call)],
        "wild": None if ladder.wild == dice.NO_WILD else ladder.wild,
        "palifico": bool(ladder.is_palifico),
        "holding": _count_aloud(ladder, own, face) if bids and own else None,
        "showdown": None,
    }


def showdown_view(position: dice.Position, shown: Showdown, narrator: Narrator) -> View:
    """For the call that was made from this position."""
    ladder, caller, all_dice = position.ladder, position.seat, sum(shown.hands)
    quantity, face = _spelled(ladder, position.bid)
    count = dice.matches(ladder, all_dice, face)
    if shown.loser != dice.NOBODY:
        is_last = tally.count(position.dice, shown.loser) == 1
        result = narrator.says(shown.loser, "lose", "the last die" if is_last else "a die")
    elif dice.after_round(position, shown.ending).dice == position.dice:
        result = narrator.says(caller, "keep", "a full cup, and nobody loses a die")
    else:
        result = narrator.says(caller, "win", "a die back")
    if shown.is_calza:
        finding = "exactly right" if shown.loser == dice.NOBODY else "not exact"
    else:
        finding = "true" if shown.loser == caller else "false"
    return {
        "quantity": quantity,
        "face": face,
        "count": count,
        "counting": sorted({face, ladder.wild} - {dice.NO_WILD}),
        "challenger": caller,
        "loser": None if shown.loser == dice.NOBODY else shown.loser,
        "calza": shown.is_calza,
        "counted": _count_aloud(ladder, all_dice, face),
        "finding": finding,
        "result": result,
    }


def _count_aloud(ladder: dice.Ladder, hand: int, face: int) -> str:
    count, plain = dice.matches(ladder, hand, face), tally.count(hand, face)
    if count == plain:
        return say_bid(count, face)
    wilds = say_bid(count - plain, ladder.wild).replace(" ", " wild ")
    return f"{say_bid(count, face)}, counting {wilds}"


def _spelled(ladder: dice.Ladder, bid: int) -> list[int]:
    return [dice.quantity_of(ladder, bid), dice.face_of(ladder, bid)]
