"""Advice in Liar's Dice, from a typed position."""

import functools
from collections.abc import Sequence
from typing import Any, cast

from bluffkit.play import odds
from bluffkit.play.answers import (
    Found,
    Mixes,
    Study,
    Wording,
    advice_from,
    likeliest,
    ranked,
    solved_spot,
)
from bluffkit.play.assumptions import Assumptions, evidence_at
from bluffkit.players.people.learning import Evidence
from bluffkit.players.rivals import Line, follow
from bluffkit.policies.dice.table import DiceTable
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import words
from bluffkit.rules.dice.hands import hand_index
from bluffkit.rules.dice.match import DiceMatch
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.rules.referee import YOU
from bluffkit.runtime.errors import InputError
from bluffkit.runtime.figures import percent
from bluffkit.runtime.memo import kept_with_first
from bluffkit.solvers.search.answer import Answer, Vector
from bluffkit.solvers.search.dice.advising import HeadsUpSpot
from bluffkit.solvers.search.dice.reading import chances_of_bids, hands_at, priors
from bluffkit.solvers.spot.tree import NOTHING

_REMEMBERED = 16  # heads-up spots


@kept_with_first(_REMEMBERED)
def _heads_up(table: DiceTable, opening: dice.Position, bids: tuple[int, ...]) -> HeadsUpSpot:
    line = Line(opening, bids)
    return HeadsUpSpot(table, opening, bids, lambda: follow(table, line).ranges.weights)


def study(
    table: DiceTable,
    text: str,
    assumptions: Assumptions,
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
    rivals = assumptions.rivals(table.rules, len(counts) + 1)
    evidence = _evidence(table.rules, assumptions.earlier(table.rules), len(counts) + 1)
    if (
        len(counts) == 1
        and not rivals.trust
        and not cast(Any, table.policy).plays_blueprint(position)
    ):
        found = Found(_heads_up(table, opening, tuple(made)).answer(hand_index(hand)), rivals)
    else:
        found = solved_spot(table, Line(opening, made, evidence), rivals, hand_index(hand))
    answer = found.answer
    ranges = [
        each[: len(prior)] for each, prior in zip(answer.ranges, priors(position), strict=False)
    ]
    ranges += priors(position)[len(ranges) :]
    spell = functools.partial(words.spell_move, ladder)
    facing = f"facing {words.say_bid(*bids[-1])}" if bids else "opening"
    own, in_palifico = words.spell_hand(hand), " in a palifico round" * ladder.is_palifico
    left = tally.unpack(position.ledger.lives, len(counts) + 1)
    with_lives = f", with {' to '.join(map(str, left))} lives" * any(left)
    chances = chances_of_bids(position, ranges)[:, hand_index(hand)]
    by_dice = chances_of_bids(position, priors(position))[:, hand_index(hand)]
    wording = Wording(
        f"holding {own} of {ladder.dice} dice{in_palifico}{with_lives}, {facing}",
        spell,
        functools.partial(_say, ladder),
        [odds.likely_dice(position, seat, ranges[seat]) for seat in range(1, len(counts) + 1)],
        (float(chances[position.bid]), float(by_dice[position.bid])) if bids else (None, None),
        _reasons(position, hand, answer, chances),
        _natural(position, hand),
        hand_index(hand),
    )
    advice = advice_from(table.game, found, wording)
    hands, face = hands_at(position, position.seat), bids[-1][1] if bids else ladder.sides

    def mixes() -> Mixes:
        rows, order = answer.mixes(), hands.matches[face].argsort(kind="stable").tolist()
        return {
            words.spell_hand(int(hands.tallies[each])): ranked(rows[each], spell) for each in order
        }

    return Study(advice, mixes, own, " ".join(map(spell, made)))


def _evidence(rules: DiceRules, earlier: DiceMatch | None, players: int) -> Evidence | None:
    """The asker is the match's seat 0. The others are all of its rivals, or those that are left."""
    if earlier is None:
        return None
    left = tally.seats_from(earlier.position.dice, YOU)
    for seats in (list(range(earlier.rules.players)), left):
        if len(seats) == players and seats[0] == YOU:
            return evidence_at(rules, earlier, seats)
    raise InputError(
        f"this position has {players} players, but the match began with {earlier.rules.players} "
        f"and has {len(left)} left{'' if left[0] == YOU else ', without you'}"
    )


def _say(ladder: dice.Ladder, move: int) -> str:
    if move == NOTHING:
        return "raise"
    if dice.is_bid(ladder, move):
        return f"bid {words.say_bid(dice.quantity_of(ladder, move), dice.face_of(ladder, move))}"
    return (
        "challenge" if move == dice.challenge(ladder) else f"call {words.spell_move(ladder, move)}"
    )


def _reasons(position: dice.Position, hand: int, answer: Answer, chances: Vector) -> list[str]:
    ladder, move, reasons = position.ladder, likeliest(answer.moves), []
    if position.bid != dice.NO_BID:
        standing = _say(ladder, position.bid).removeprefix("bid ")
        reasons.append(
            f"Going by your dice and the bids, {standing} is true "
            f"{percent(chances[position.bid])} of the time."
        )
    if dice.is_bid(ladder, move):
        held = dice.matches(ladder, hand, dice.face_of(ladder, move))
        reason = f"If you {_say(ladder, move)}, holding {held or 'none'} for it, "
        reason += f"that is true {percent(chances[move])} of the time"
        if answer.solution is not None:
            called = answer.solution.sequel(move, hand_index(hand))[0]
            reason += f", and the next player calls it {percent(called)} of the time"
        reasons.append(f"{reason}.")
    return reasons


def _natural(position: dice.Position, hand: int) -> list[int]:
    """The calls, and the least raises on the same face and the hand's best, or a usual opening."""
    ladder, moves = position.ladder, []
    faces = [face for face in range(1, ladder.sides + 1) if face != ladder.wild]
    best = max(faces, key=lambda face: (dice.matches(ladder, hand, face), face))
    for face in (
        (best,) if position.bid == dice.NO_BID else (dice.face_of(ladder, position.bid), best)
    ):
        usual = dice.usual_count(ladder, ladder.dice, face) * (position.bid == dice.NO_BID)
        if (least := max(dice.least_quantity(ladder, position.bid, face), usual)) <= ladder.dice:
            moves.append(dice.bid_of(ladder, least, face))
    return [*moves, *range(dice.challenge(ladder), dice.move_count(ladder))]
