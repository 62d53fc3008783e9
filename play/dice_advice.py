"""Advice in Liar's Dice, from a typed position."""

import functools
from collections.abc import Sequence
from typing import Any

from bluffkit.play import odds
from bluffkit.play.answers import Study, advice_from, ranked
from bluffkit.policies.dice.table import DiceTable
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import words
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.memo import kept_with_first
from bluffkit.solvers.search.answer import row_of
from bluffkit.solvers.search.dice.advising import dice_answer
from bluffkit.solvers.search.dice.reading import hands_at, priors

_REMEMBERED = 16  # answers from a table
_dice_answer = kept_with_first(_REMEMBERED)(dice_answer)


def study(
    table: DiceTable,
    text: str,
    hand: Any = None,
    others: Sequence[int] | None = None,
    palifico: bool = False,
    lives: Sequence[int] | None = None,
) -> Study:
    if hand is None:
        raise InputError("give your hand, as in: bluffkit advise dice 12446 3x4")
    faces = words.read_hand(hand) if isinstance(hand, str) else list(hand)
    bids, start = words.read_bids(text), table.rules.starting_dice
    mine = len(bids) % len(start)
    counts = start[mine + 1 :] + start[:mine] if others is None else list(others)
    opening, made, position = table.position(faces, counts, bids, palifico, lives)
    hand, ladder = dice.hand_of(map(int, faces)), position.ladder
    answer = _dice_answer(table, opening, tuple(made), hand)
    spell = functools.partial(words.spell_move, ladder)
    facing = f"facing {words.say_bid(*bids[-1])}" if bids else "opening"
    own, in_palifico = words.spell_hand(hand), " in a palifico round" * ladder.is_palifico
    left = tally.unpack(position.ledger.lives, len(counts) + 1)
    with_lives = f", with {' to '.join(map(str, left))} lives" * any(left)
    advice = advice_from(
        table,
        f"holding {own} of {ladder.dice} dice{in_palifico}{with_lives}, {facing}",
        answer,
        spell,
        [
            odds.dice_odds(position, hand, each) if bids else None
            for each in (answer.ranges, priors(position))
        ],
        [
            odds.likely_dice(position, seat, answer.ranges[seat])
            for seat in range(1, len(counts) + 1)
        ],
    )
    hands, face = hands_at(position, position.seat), bids[-1][1] if bids else ladder.sides
    mixes = {
        words.spell_hand(int(hands.tallies[index])): ranked(row_of(answer.strategy, index), spell)
        for index in hands.matches[face].argsort(kind="stable").tolist()
    }
    return Study(advice, mixes | {own: advice.moves}, own, " ".join(map(spell, made)))
