"""What a call does: for each count, what everyone loses, and who opens next. It is all data.

An ending is the caller's seat or the bidder's, plus SEATS times an effect. It says what the next
round's standing is, whatever the bids were.
"""

from collections.abc import Iterable
from typing import NamedTuple

from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Ladder, Ledger, Position
from bluffkit.runtime.portable import portable, shared


class Effect(NamedTuple):
    is_bidders: bool  # or else it is the caller's
    loss: int  # of that seat, which was wrong if it has any
    others_loss: int = 0


def _caller(loss: int, others_loss: int = 0) -> Effect:
    return Effect(False, loss, others_loss)


def _bidder(loss: int, others_loss: int = 0) -> Effect:
    return Effect(True, loss, others_loss)


# A call's verdicts go from a count far below the bid to one far above. The middle one is exact.
PENALTIES = {
    "one": [_bidder(1), _caller(1), _caller(1)],
    "difference": [*map(_bidder, (5, 4, 3, 2, 1)), _bidder(0, 1), *map(_caller, (1, 2, 3, 4, 5))],
}
EXACT_CALLS = {
    "calza": [_caller(1), _caller(-1), _caller(1)],
    "spot on": [_caller(1), _caller(0, 1), _caller(1)],
}
OPENERS = LOSER, WINNER, NEXT = "loser", "winner", "next"

_CALLS = [*PENALTIES.values(), *EXACT_CALLS.values()]
# The usual ones come first, so that most rules have few endings.
EFFECTS = [_caller(1), _caller(-1), _bidder(1), _caller(0, 1)]
EFFECTS = list(dict.fromkeys([*EFFECTS, *(effect for call in _CALLS for effect in call)]))
SEATS, ENDINGS = dice.MAX_PLAYERS, dice.MAX_PLAYERS * len(EFFECTS)
REGAINS, _BIDDER_LOSES = 1, 2
_DICE_BITS = 7
_WINNER, _NEXT, _FIRST_EXACT = OPENERS.index(WINNER), OPENERS.index(NEXT), len(PENALTIES)


def _nibbles(numbers: Iterable[int]) -> int:
    """A table that a kernel reads with one shift."""
    return sum(number << 4 * place for place, number in enumerate(numbers))


_IS_BIDDERS = _nibbles(effect.is_bidders for effect in EFFECTS)
_LOSS = _nibbles(effect.loss + 1 for effect in EFFECTS)
_OTHERS_LOSS = _nibbles(effect.others_loss for effect in EFFECTS)
_VERDICTS = tuple(_nibbles([len(call), *map(EFFECTS.index, call)]) for call in _CALLS)
_EFFECTS_OF = tuple(sum({1 << EFFECTS.index(effect) for effect in call}) for call in _CALLS)


@portable
def _nibble(table: int, place: int) -> int:
    return table >> 4 * place & 15


@portable
def _number_of(ladder: Ladder, call: int) -> int:
    if call == dice.challenge(ladder):
        return tally.count(ladder.house, dice.CHALLENGE_VERDICTS)
    return _FIRST_EXACT + tally.count(ladder.house, dice.EXACT_VERDICTS)


@portable
def _merges(ladder: Ladder) -> bool:
    """Whether a loss of one leads to the same standing, be it the bidder's or the caller's."""
    return tally.count(ladder.house, dice.OPENS) != _WINNER


@portable
def verdict_count(ladder: Ladder, call: int) -> int:
    return _nibble(_VERDICTS[_number_of(ladder, call)], 0)


@portable
def counts_for(position: Position, call: int, verdict: int) -> range:
    """The numbers of dice that count for the bid with which the call has this verdict."""
    last = verdict_count(position.ladder, call) - 1
    count = dice.quantity_of(position.ladder, position.bid) + verdict - last // 2
    return range(count * (verdict > 0), count + 1 if verdict < last else dice.MAX_TABLE + 1)


@portable
def ending_for(position: Position, call: int, verdict: int) -> int:
    effect = _nibble(_VERDICTS[_number_of(position.ladder, call)], 1 + verdict)
    seat = position.bidder if _nibble(_IS_BIDDERS, effect) else position.seat
    return seat + SEATS * (0 if effect == _BIDDER_LOSES and _merges(position.ladder) else effect)


@portable
def ending_by(position: Position, call: int, excess: int) -> int:
    """If the count is so far above the bid."""
    middle = verdict_count(position.ladder, call) // 2
    return ending_for(position, call, middle + min(max(excess, -middle), middle))


@portable
def showdown(position: Position, call: int, all_dice: int) -> int:
    """The ending, once these dice are shown."""
    ladder = position.ladder
    count = dice.matches(ladder, all_dice, dice.face_of(ladder, position.bid))
    return ending_by(position, call, count - dice.quantity_of(ladder, position.bid))


@portable
def _effects_in(ladder: Ladder) -> int:
    """A bit for each."""
    effects = _EFFECTS_OF[_number_of(ladder, dice.challenge(ladder))]
    if ladder.calls == dice.CALLS:
        effects |= _EFFECTS_OF[_number_of(ladder, dice.exact(ladder))]
    return effects & ~(_merges(ladder) << _BIDDER_LOSES)


@portable
def ending_count(ladder: Ladder) -> int:
    """Every ending of every round of this match is below it."""
    count = REGAINS + 1
    while _effects_in(ladder) >> count:
        count += 1
    return SEATS * count


@portable
def can_end_so(position: Position, ending: int) -> bool:
    is_offered = _effects_in(position.ladder) >> ending // SEATS & 1 > 0
    return is_offered and tally.count(position.dice, ending % SEATS) > 0


@portable
def loss_of(ending: int, seat: int) -> int:
    """Before it is cut to what the seat has. One that regains something loses -1."""
    if seat == ending % SEATS:
        return _nibble(_LOSS, ending // SEATS) - 1
    return _nibble(_OTHERS_LOSS, ending // SEATS)


@portable
def _party(opening: Position, ending: int, is_right: bool) -> int:
    """Whichever of the bidder and the caller was right, or was wrong."""
    effect, seat = ending // SEATS, ending % SEATS
    if (loss_of(ending, seat) <= 0) == is_right or effect == REGAINS:
        return seat
    if _nibble(_IS_BIDDERS, effect):
        return tally.next_seat(opening.dice, seat)
    return tally.previous_seat(opening.dice, seat)


@portable
def stock_after(position: Position, ending: int) -> int:
    stock, seat = dice.stock_of(position), ending % SEATS
    had, loss = tally.count(stock, seat), loss_of(ending, seat)
    left = min(max(had - loss, 0), max(had, tally.count(position.ledger.full, seat)))
    others = _nibble(_OTHERS_LOSS, ending // SEATS) * tally.flags(stock)  # they lose one at most
    return tally.with_count(stock - others, seat, left)


@shared
def after_round(position: Position, ending: int) -> Position:
    """A seat that was wrong, and is down to its last die, opens its palifico if it has one due."""
    palificos, calzas, full, wild, lives, opener = position.ledger
    held = stock_after(position, ending)
    if lives:
        held, lives = position.dice & tally.flags(held) * _DICE_BITS, held
    wrong, opens = _party(position, ending, False), tally.count(position.ladder.house, dice.OPENS)
    is_due = tally.count(palificos, wrong) * (tally.count(held, wrong) == 1)
    is_palifico = is_due * (tally.occupied(held) > 2)
    if is_palifico or not opens:
        opener = wrong
    elif opens == _NEXT:
        opener = tally.next_seat(position.dice, opener)
    else:
        opener = _party(position, ending, True)
    ledger = Ledger(palificos - is_due * tally.one(wrong), max(calzas - 1, 0), full, wild, lives, 0)
    opener = opener if tally.count(held, opener) else tally.next_seat(held, opener)
    return dice.opening_with(position.ladder, ledger, held, opener, is_palifico)
