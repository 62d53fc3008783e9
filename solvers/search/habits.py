"""How this table tends to bid: the answers that its players have given to a few questions."""

from typing import NamedTuple

from bluffkit.abstractions.skull_odds import weighed_actions
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import portable

# Whether a player bids, with no bid standing, or 1, 2 or more; and whether it bids more than the
# least, as the opener or later.
QUESTIONS = 6
_JUMPS = 4
_PRIORS, _PRIOR_ANSWERS = (0.6, 0.3, 0.2, 0.1, 0.5, 0.3), 1.5


class Habits(NamedTuple):
    """Tallies by question."""

    asked: int
    affirmed: int


@portable
def is_asked(before: Position) -> bool:
    return before.phase in (skull.OPENING, skull.BIDDING)


@portable
def habits_after(habits: Habits, before: Position, after: Position) -> Habits:
    if not is_asked(before):
        return habits
    bid, rise = before.auction.bid, after.auction.bid - before.auction.bid
    habits = _noted(habits, min(bid, _JUMPS - 1), rise > 0)
    return _noted(habits, _JUMPS + (bid > 0), rise > 1) if rise else habits


@portable
def _noted(habits: Habits, question: int, answer: bool) -> Habits:
    one = tally.one(question) * (tally.count(habits.asked, question) < 0xFF)
    return Habits(habits.asked + one, habits.affirmed + one * answer)


@portable
def leaning(habits: Habits, question: int) -> float:
    """The chance of a yes."""
    affirmed = tally.count(habits.affirmed, question) + _PRIOR_ANSWERS * _PRIORS[question]
    return affirmed / (tally.count(habits.asked, question) + _PRIOR_ANSWERS)


@portable
def chance_by_habit(habits: Habits, before: Position, rise: int) -> float:
    """Of raising by this much, or with 0 of not bidding. The weighed jumps are all as likely."""
    offered, jumps = weighed_actions(before, skull.legal_actions(before, skull.NO_SKULL)), 0
    for bid in range(before.auction.bid + 2, tally.total(before.stacks) + 1):
        jumps += offered >> skull.BID + bid & 1
    bids = leaning(habits, min(before.auction.bid, _JUMPS - 1))
    if rise == 0:
        return 1 - bids
    jumping = leaning(habits, _JUMPS + (before.auction.bid > 0)) * (jumps > 0)
    return bids * (jumping / jumps if rise > 1 else 1 - jumping)
