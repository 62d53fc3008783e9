"""A match of Liar's Dice as it is written down: in a saved match, or step by step at a table."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from bluffkit.play.dice_view import round_view, showdown_view
from bluffkit.play.narration import Narrator, View
from bluffkit.rules import dice, tally
from bluffkit.rules.dice.match import DiceMatch, check_call, checked_raise
from bluffkit.rules.dice.words import (
    call_names,
    read_bids,
    read_call,
    read_hand,
    say_bid,
    spell_move,
)
from bluffkit.rules.referee import TERMINAL, YOU, replay
from bluffkit.runtime.errors import InputError, check_whole

Round = Mapping[str, Any]


def rounds_of(match: DiceMatch) -> list[Round]:
    spell = functools.partial(spell_move, match.first_ladder)
    return [
        {
            "hands": list(map(dice.faces_of, past.hands)),
            "moves": [*map(spell, past.bids), call_names(match.first_ladder)[past.is_exact]],
        }
        for past in match.past
    ]


def completed(match: DiceMatch, rounds: Sequence[Round]) -> Sequence[Round]:
    """No round depends on another's secrets, so `deal` makes up what is missing."""
    return rounds


def deal(match: DiceMatch, round_: Round) -> DiceMatch:
    """A hand that was not noted is None, and the round then needs its `count`."""
    hands, counts = round_["hands"], tally.unpack(match.to_roll, match.rules.players)
    sizes = [
        count if hand is None else len(hand) for hand, count in zip(hands, counts, strict=False)
    ]
    if sizes != list(counts) or len(hands) != len(counts) or (counts[YOU] and not hands[YOU]):
        raise InputError(f"the hands must have {', '.join(map(str, counts))} dice")
    noted = [face for hand in hands for face in hand or ()]
    for face in noted:
        check_whole("a die", face, 1, match.rules.sides)
    unseen = sum(1 << seat for seat, hand in enumerate(hands) if hand is None and counts[seat])
    made_up = iter(_made_up(match.position, round_, noted) if unseen else ())
    faces = [
        face
        for hand, count in zip(hands, counts, strict=True)
        for face in hand or [next(made_up) for _ in range(count)]
    ]
    return replay(match, [face - 1 for face in faces])._replace(unseen=unseen)


def _made_up(position: dice.Position, round_: Round, noted: list[int]) -> list[int]:
    for move in round_["moves"][:-1]:
        position = dice.after_bid(position, read_move(position, move))
    ladder, face = position.ladder, dice.face_of(position.ladder, max(position.bid, 0))
    least, unknown = dice.matches(ladder, dice.hand_of(noted), face), ladder.dice - len(noted)
    idle = [each for each in range(1, ladder.sides + 1) if each not in (face, ladder.wild)]
    check_whole("the count", round_["count"], least + unknown * (not idle), least + unknown)
    counting: int = round_["count"] - least
    return [face] * counting + idle[:1] * (unknown - counting)


def read_action(match: DiceMatch, text: str) -> int:
    """A legal action, or an InputError that says why not."""
    return match.action_of_move(read_move(match.position, text))


def spell_action(match: DiceMatch, action: int) -> str:
    return spell_move(match.first_ladder, action)


def read_move(position: dice.Position, text: str) -> int:
    if (call := read_call(position.ladder, text)) is not None:
        check_call(position, call)
        return call
    bids = read_bids(text)
    if len(bids) != 1:
        raise InputError('make one bid, as in 3x4 or "3 fours", or say liar')
    return checked_raise(position, *bids[0])


def transcribe(
    match: DiceMatch, steps: Sequence[str], narrator: Narrator
) -> tuple[list[Round], View]:
    """The finished rounds, and the table after these steps.

    A round's steps are the person's hand, the moves, and then the count or all the others' hands.
    """
    rounds, told = list[Round](), list[list[str]]([[]])
    hand, moves, at, has_called = list[int](), list[str](), match, False
    for step in steps:
        if match.turn == TERMINAL or not tally.count(match.position.dice, YOU):
            raise InputError("your match is over")
        if not hand:
            hand = read_hand(step)
            check_whole(
                "the number of your dice", len(hand), *[tally.count(at.position.dice, YOU)] * 2
            )
            for face in hand:
                check_whole("a die", face, 1, match.rules.sides)
        elif not has_called:
            ladder, move = at.position.ladder, read_move(at.position, step)
            moves.append(spell_move(ladder, move))
            has_called = not dice.is_bid(ladder, move)
            if not has_called:
                said = say_bid(dice.quantity_of(ladder, move), dice.face_of(ladder, move))
                told[-1].append(f"{narrator.says(at.position.seat, 'bid', said)}.")
                at = at._replace(position=dice.after_bid(at.position, move))
        else:
            rounds.append(_with_showdown(match, hand, moves, step))
            match = deal(match, rounds[-1])
            for each in moves:
                match = match.after(read_action(match, each))
            told[-1].append(
                showdown_view(match.rules, at.position, match.past[-1], narrator)["line"]
            )
            hand, moves, at, has_called = [], [], match, False
            told.append([])
    hands = [dice.hand_of(hand) or None, *[None] * (match.rules.players - 1)]
    bids = [
        dice.bid_of(at.position.ladder, *bid)
        for bid in read_bids(",".join(moves[: len(moves) - has_called]))
    ]
    is_over = match.turn == TERMINAL or not tally.count(match.position.dice, YOU)
    wanted = None if is_over else "count" if has_called else "move" if hand else "hand"
    return rounds, round_view(match.opening, bids, hands) | {"rounds": told, "wanted": wanted}


def _with_showdown(match: DiceMatch, hand: list[int], moves: list[str], step: str) -> Round:
    others = tally.seats_from(match.position.dice, YOU)[1:]
    hands: list[list[int] | None] = [hand, *[None] * (match.rules.players - 1)]
    if (count := step.removeprefix("count ")) != step and count.isdecimal():
        return {"hands": hands, "moves": moves, "count": int(count[:4])}
    if len(given := step.split(",")) != len(others):
        raise InputError("give the count, or the dice of every other player who is in")
    for seat, text in zip(others, given, strict=True):
        hands[seat] = read_hand(text)
    return {"hands": hands, "moves": moves}
