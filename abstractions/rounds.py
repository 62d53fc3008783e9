"""A heads-up dice match as separate rounds.

With two players a round has only two endings, so its best strategy does not depend on what follows,
and the match is a small chain of rounds. Each is named by its opener's dice and the other player's.
"""

import functools
from collections.abc import Callable

from bluffkit.rules import dice, tally
from bluffkit.rules.parameters import DiceRules

OPENER, RESPONDER = 0, 1  # roles
Round = tuple[int, int]
Seat = tuple[Round, int]  # a round and a role in it
# A seat's chance to win the match, given the chances after winning and after losing its round.
Blend = Callable[[Seat, float, float], float]


def rounds_of(rules: DiceRules) -> list[Round]:
    """Every pair of dice counts that can meet, with either player opening, the fewest first."""
    if rules.single_round:
        return [first_seat(rules, OPENER)[0]] if rules.players == 2 else []
    first, second = sorted(rules.starting_dice)[-2:]
    pairs = {(a, b) for a in range(1, first + 1) for b in range(1, second + 1)}
    return sorted(pairs | {(b, a) for a, b in pairs}, key=lambda pair: (sum(pair), pair))


def seats_of(rules: DiceRules) -> list[Seat]:
    return [(round_, role) for round_ in rounds_of(rules) for role in (OPENER, RESPONDER)]


def start_of(rules: DiceRules, round_: Round) -> dice.Position:
    """The opener sits at seat 0, so that a seat is a role."""
    return dice.opening(rules.start.ladder, tally.pack(round_), OPENER)


def first_seat(rules: DiceRules, role: int) -> Seat:
    first, second = rules.starting_dice
    return (first, second), role


@functools.cache
def seat_after(rules: DiceRules, seat: Seat, won: bool) -> Seat | None:
    """Where the player sits in the next round; None if the match is over."""
    round_, role = seat
    position = dice.after_round(start_of(rules, round_), 1 - role if won else role)
    if rules.single_round or dice.is_won(position):
        return None
    counts = (
        tally.count(position.dice, position.seat),
        tally.count(position.dice, 1 - position.seat),
    )
    return counts, OPENER if position.seat == role else RESPONDER


def chances_in_match(rules: DiceRules, blend: Blend) -> dict[Seat, float]:
    """By backward induction, every seat's chance to win the match."""
    chances: dict[Seat, float] = {}
    for seat in seats_of(rules):
        chances[seat] = blend(seat, *chances_after(rules, chances, seat))
    return chances


def chances_after(rules: DiceRules, chances: dict[Seat, float], seat: Seat) -> tuple[float, float]:
    """After winning the round, and after losing it."""
    won, lost = seat_after(rules, seat, True), seat_after(rules, seat, False)
    return 1.0 if won is None else chances[won], 0.0 if lost is None else chances[lost]
