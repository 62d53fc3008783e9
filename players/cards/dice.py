"""What a dice card may ask of a position, and what it may say to do. dice_words.py names them."""

from typing import NamedTuple

from bluffkit.players.cards.following import NO_MOVE, RuleRows, clear, follow
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.policy import Mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.runtime.portable import Buffer, implements, portable, shared

OPENING, ANSWERING = range(2)  # moments
# Facts
MARGIN, BEST_MARGIN, BOTH_MARGINS, ONES_MARGIN, NEED, HELD, OWN_DICE, PALIFICO = range(8)
ON_ONES, RIVALS, NEXT_DICE, MOST, OWN_ONES, BEST_NEED = range(8, 14)
NERVE, SLACK, SAFETY, BIDDERS, LEFT_OVER, SIXES, SUREST_SLACK = range(14, 21)
# Options. The openings are plus a step, from two under par to two over.
CHALLENGE, CALZA, BEST, BEST_AND_ONE, SAME_FACE, ONES, LOWEST, LEAP = range(8)
SAFEST, SUREST, STRONG, JUMP, JUMP_AND_ONE = range(8, 13)
STEPS = 5
OPEN_STRONG, OPEN_WEAK, OPEN_SIXES = range(0, 3 * STEPS, STEPS)
NO_MARGIN = -99  # of a raise that cannot be made
_BACKER = 3  # what a rival's raise on a face adds to its margin
_WILD_BONUS = 2  # which puts the margins of wild ones on about the same scale as the rest
_LEAP_MARGIN = 0
_DOUBTER, _OPENER = 2, 1  # what each takes from a raise's safety
_HELD_NERVE = 4  # a die for the bid is worth more than its odds, since the bidder counts on some
_EVERY_SEAT = tally.pack([1] * tally.SLOTS)


class Said(NamedTuple):
    """Tallies by seat, with a bit for each face that it has bid in this round."""

    raised: int
    opened: int


NOTHING_SAID = Said(0, 0)


@portable
def said_after(said: Said, position: Position, bid: int) -> Said:
    """An opening tells little, since good players make it almost blindly."""
    mark = tally.one(position.seat) << dice.face_of(position.ladder, bid) - 1
    if position.bid == dice.NO_BID:
        return Said(said.raised, mark)
    return Said(said.raised | mark, said.opened)


@portable
def _by_others(said: Said, seat: int) -> Said:
    return Said(tally.with_count(said.raised, seat, 0), tally.with_count(said.opened, seat, 0))


@portable
def _who_bid(faces: int, face: int) -> int:
    """A tally by seat."""
    return faces >> face - 1 & _EVERY_SEAT


@portable
def backers_of(said: Said, seat: int, face: int) -> int:
    """How many of the seat's rivals have bid on the face."""
    raised, opened = _by_others(said, seat)
    return tally.total(_who_bid(raised | opened, face))


@implements(DicePolicy)
class DiceCardPolicy(NamedTuple):
    rows: RuleRows

    def first_memory(self, opening: Position) -> Said:
        return NOTHING_SAID

    def remember(self, memory: Said, before: Position, after: Position) -> Said:
        return said_after(memory, before, after.bid)

    def list_moves(
        self, state: Position, memory: Said, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        moment = describe(state, memory, holding, mix)
        return follow(self.rows, moment, state.ladder.dice, mix), False

    def memory_key(self, memory: Said, seat: int) -> tuple[int, int, int]:
        raised, opened = _by_others(memory, seat)
        return raised, opened, 0


@shared
def describe(position: Position, said: Said, hand: int, mix: Mix) -> int:
    """Returns the moment."""
    clear(mix)
    facts, ladder, seat = mix.scratch.features, position.ladder, position.seat
    facts[OWN_DICE], facts[PALIFICO] = tally.total(hand), ladder.is_palifico
    facts[RIVALS], facts[OWN_ONES] = tally.occupied(position.dice) - 1, tally.count(hand, 1)
    facts[NEXT_DICE] = tally.count(position.dice, tally.next_seat(position.dice, seat))
    if position.bid == dice.NO_BID:
        _describe_opening(position, hand, mix)
        return OPENING
    _describe_answer(position, _by_others(said, seat), hand, mix)
    _describe_nerve(position, _by_others(said, seat), hand, mix)
    _describe_plain_raises(position, hand, mix)
    return ANSWERING


@portable
def _describe_hand(ladder: dice.Ladder, hand: int, facts: Buffer) -> tuple[int, int, int]:
    """Returns the strong face, the weak one and par. Of equal faces, the highest is taken."""
    strong, weak, fewest = ladder.sides, ladder.sides, dice.MAX_DICE
    for face in range(1, ladder.sides + 1):
        held = dice.matches(ladder, hand, face)
        if dice.can_open_on(ladder, face) and face != ladder.wild:
            if held >= facts[MOST]:
                strong, facts[MOST] = face, held
            if held <= fewest:
                weak, fewest = face, held
    par = dice.usual_count(ladder, ladder.dice, strong)
    facts[LEFT_OVER] = ladder.dice - par * _odds_against(ladder, strong)
    facts[SIXES] = dice.matches(ladder, hand, ladder.sides)
    return strong, weak, par


@portable
def _describe_plain_raises(position: Position, hand: int, mix: Mix) -> None:
    """Those that go by the hand alone."""
    (facts, moves), ladder = mix.scratch, position.ladder
    strong, _, par = _describe_hand(ladder, hand, facts)
    facts[SUREST_SLACK] = NO_MARGIN
    for face in range(1, ladder.sides + 1):
        least = dice.least_quantity(ladder, position.bid, face)
        slack = _slack(ladder, hand, least, face)
        if least <= ladder.dice and (moves[SUREST] == NO_MOVE or slack >= facts[SUREST_SLACK]):
            moves[SUREST], facts[SUREST_SLACK] = dice.bid_of(ladder, least, face), slack
    least = dice.least_quantity(ladder, position.bid, strong)
    for option, quantity in ((STRONG, least), (JUMP, par), (JUMP_AND_ONE, par + 1)):
        if least <= quantity <= ladder.dice:
            moves[option] = dice.bid_of(ladder, quantity, strong)


@portable
def _describe_opening(position: Position, hand: int, mix: Mix) -> None:
    (facts, moves), ladder = mix.scratch, position.ladder
    strong, weak, par = _describe_hand(ladder, hand, facts)
    for step in range(STEPS):
        quantity = min(max(par + step - 2, 1), ladder.dice)
        moves[OPEN_STRONG + step] = dice.bid_of(ladder, quantity, strong)
        moves[OPEN_WEAK + step] = dice.bid_of(ladder, quantity, weak)
        moves[OPEN_SIXES + step] = dice.bid_of(ladder, quantity, ladder.sides)


@portable
def _describe_answer(position: Position, said: Said, hand: int, mix: Mix) -> None:
    (facts, moves), ladder, bid = mix.scratch, position.ladder, position.bid
    standing, quantity = dice.face_of(ladder, bid), dice.quantity_of(ladder, bid)
    facts[HELD], facts[ON_ONES] = dice.matches(ladder, hand, standing), standing == ladder.wild
    facts[NEED] = quantity - facts[HELD]
    facts[MARGIN] = _margin(ladder, said, hand, quantity, standing)
    facts[BEST_MARGIN] = facts[ONES_MARGIN] = NO_MARGIN
    facts[BEST_NEED] = -NO_MARGIN
    moves[CHALLENGE] = dice.challenge(ladder)
    moves[CALZA] = dice.exact(ladder) if ladder.calls == dice.CALLS else NO_MOVE
    for face in range(1, ladder.sides + 1):
        least = dice.least_quantity(ladder, bid, face)
        if least > ladder.dice:
            continue
        move, margin = (
            dice.bid_of(ladder, least, face),
            _margin(ladder, said, hand, least, face),
        )
        if face == standing:
            moves[SAME_FACE] = move
        if moves[LOWEST] == NO_MOVE or move < moves[LOWEST]:
            moves[LOWEST] = move
        if face == ladder.wild:
            moves[ONES], facts[ONES_MARGIN] = move, margin
        if moves[BEST] == NO_MOVE or margin >= facts[BEST_MARGIN]:
            moves[BEST], facts[BEST_MARGIN] = move, margin
            facts[BEST_NEED] = least - dice.matches(ladder, hand, face)
            leap = min(least + (margin - _LEAP_MARGIN) // _odds_against(ladder, face), ladder.dice)
            moves[LEAP] = dice.bid_of(ladder, leap, face) if leap > least else NO_MOVE
            moves[BEST_AND_ONE] = (
                dice.bid_of(ladder, least + 1, face) if least < ladder.dice else NO_MOVE
            )
    facts[BOTH_MARGINS] = facts[MARGIN] + facts[BEST_MARGIN]


@portable
def _describe_nerve(position: Position, said: Said, hand: int, mix: Mix) -> None:
    (facts, moves), ladder, bid = mix.scratch, position.ladder, position.bid
    facts[BIDDERS], facts[SAFETY] = tally.occupied(said.raised | said.opened), NO_MARGIN
    for face in range(1, ladder.sides + 1):
        least = dice.least_quantity(ladder, bid, face)
        safety = _slack(ladder, hand, least, face) - _doubt(ladder, said, face)
        if least <= ladder.dice and (moves[SAFEST] == NO_MOVE or safety >= facts[SAFETY]):
            moves[SAFEST], facts[SAFETY] = dice.bid_of(ladder, least, face), safety
    facts[SLACK] = _slack(ladder, hand, dice.quantity_of(ladder, bid), dice.face_of(ladder, bid))
    behind = facts[NEXT_DICE] - facts[OWN_DICE]
    par = dice.usual_count(ladder, ladder.dice, ladder.sides)
    facts[NERVE] = facts[SLACK] + facts[SAFETY] + _HELD_NERVE * facts[HELD] + par + behind


@portable
def _doubt(ladder: dice.Ladder, said: Said, face: int) -> int:
    faces = said.raised | said.opened
    backers = _who_bid(faces, face) | _who_bid(faces, ladder.wild or face)
    doubters = tally.occupied(faces) - tally.total(backers)
    return _DOUBTER * doubters + _OPENER * tally.total(_who_bid(said.opened, face))


@portable
def _odds_against(ladder: dice.Ladder, face: int) -> int:
    """One die in this many counts for the face."""
    return ladder.sides // dice.faces_that_count(ladder, face)


@portable
def _slack(ladder: dice.Ladder, hand: int, quantity: int, face: int) -> int:
    """The hidden dice, less those that it takes on average to make the bid true."""
    need, bonus = quantity - dice.matches(ladder, hand, face), _WILD_BONUS * (face == ladder.wild)
    return ladder.dice - tally.total(hand) - _odds_against(ladder, face) * need + bonus


@portable
def _margin(ladder: dice.Ladder, said: Said, hand: int, quantity: int, face: int) -> int:
    return _slack(ladder, hand, quantity, face) + _BACKER * tally.total(_who_bid(said.raised, face))
