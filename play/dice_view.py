"""A round of Liar's Dice as a person sees it."""

from collections.abc import Sequence

from bluffkit.play.narration import Narrator, View
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import showdowns
from bluffkit.rules.dice.match import Showdown
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.rules.dice.words import call_names, say_bid
from bluffkit.rules.referee import YOU


def round_view(opening: dice.Position, bids: Sequence[int], hands: Sequence[int | None]) -> View:
    """`hands` has None for each that is hidden."""
    position, lives = opening, opening.ledger.lives
    seats: list[View] = [
        {
            "dice": tally.count(opening.dice, seat),
            "hand": None if hand is None else dice.faces_of(hand),
            "bids": [],
        }
        | ({"lives": tally.count(lives, seat)} if lives else {})
        for seat, hand in enumerate(hands)
    ]
    for bid in bids:
        seats[position.seat]["bids"].append(_spelled(opening.ladder, bid))
        position = dice.after_bid(position, bid)
    ladder = position.ladder
    least = [dice.least_quantity(ladder, position.bid, face + 1) for face in range(ladder.sides)]
    calls = enumerate(call_names(ladder), dice.challenge(ladder))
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


def showdown_view(
    rules: DiceRules, position: dice.Position, shown: Showdown, narrator: Narrator
) -> View:
    """For the call that was made from this position."""
    ladder, caller, all_dice = position.ladder, position.seat, sum(shown.hands)
    face = dice.face_of(ladder, position.bid)
    count, call = dice.matches(ladder, all_dice, face), call_names(ladder)[shown.is_exact]
    is_right = count in dice.winning_counts(position, dice.challenge(ladder) + shown.is_exact)
    findings = ("not exact", "exactly right") if shown.is_exact else ("true", "false")
    counted = say_bid(count, face) if shown.unseen else _count_aloud(ladder, all_dice, face)
    result = _result(position, shown, narrator)
    if rules.single_round:
        result = narrator.says(shown.loser or 0, "lose", "the round")
    called = narrator.says(caller, "call", call if shown.is_exact else "liar")
    return {
        "face": face,
        "count": count,
        "counting": sorted({face, ladder.wild} - {dice.NO_WILD}),
        "challenger": caller,
        "loser": shown.loser,
        "losers": shown.losers,
        "call": call,
        "counted": counted,
        "finding": findings[is_right],
        "result": result,
        "line": f"{called}: the table has {counted}. {result}.",
    }


def _result(position: dice.Position, shown: Showdown, narrator: Narrator) -> str:
    before, after = map(dice.stock_of, (position, showdowns.after_round(position, shown.ending)))
    one, many = ("life", "lives") if position.ledger.lives else ("die", "dice")

    def loss(seat: int) -> str:
        lost, left = tally.count(before - after, seat), tally.count(after, seat)
        amount = (one if not left else f"a {one}") if lost == 1 else f"{lost} {many}"
        return narrator.says(seat, "lose", amount if left else f"the last {amount}")

    if shown.losers:
        return ". ".join(map(loss, shown.losers))
    if before == after:
        full = "every life" if position.ledger.lives else "a full cup"
        return narrator.says(position.seat, "keep", f"{full}, and nobody loses a {one}")
    return narrator.says(position.seat, "win", f"a {one} back")


def _count_aloud(ladder: dice.Ladder, hand: int, face: int) -> str:
    count, plain = dice.matches(ladder, hand, face), tally.count(hand, face)
    if count == plain:
        return say_bid(count, face)
    wilds = say_bid(count - plain, ladder.wild).replace(" ", " wild ")
    return f"{say_bid(count, face)}, counting {wilds}"


def _spelled(ladder: dice.Ladder, bid: int) -> list[int]:
    return [dice.quantity_of(ladder, bid), dice.face_of(ladder, bid)]
