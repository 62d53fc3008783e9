"""How a person plays Liar's Dice. docs/players.md has the formulas in words.

`held` is the dice that count for a face: one number, or lanes of them for many hands at once.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.cards.dice import NOTHING_SAID, Said, backers_of, said_after
from bluffkit.players.people.family import Family, People, Trait, near
from bluffkit.policies.dice.network_nodes import columns_of, matches_at
from bluffkit.policies.dice.policy import DicePolicy
from bluffkit.policies.policy import Mix
from bluffkit.rules import dice, tally
from bluffkit.rules.dice import Position
from bluffkit.rules.dice.public import ENDING
from bluffkit.runtime.aligned import LANES, LaneRows, zero_rows
from bluffkit.runtime.jit import step
from bluffkit.runtime.lanes import Lanes, load, spread, store, take
from bluffkit.runtime.portable import Buffer, implements, portable, shared, with_defaults

CALLING, RAISING, OPENING = range(3)  # facets
_WARY_TOO = {"trust": -1.0, "hope": -2.5, "forgets": 0.5}
TRAITS = {
    "wary": Trait(CALLING, (-1.8, -0.7, -0.25, 0.15, 1.2), "calls late", "calls early", _WARY_TOO),
    "steady": Trait(CALLING, (1, 2.5, 5, 10, 25), "calls on a whim", "calls by a fixed rule"),
    "cornered": Trait(CALLING, (0, 0, 0.05, 0.45, 1.2), "", "calls when no raise looks safe"),
    "trust": Trait(CALLING, (0, 0, 0.1, 0.6, 1.2), "ignores what bids tell", "believes bids"),
    "hope": Trait(
        CALLING, (0.5, 0.92, 1, 1, 1.25), "expects too few dice", "expects too many dice"
    ),
    "forgets": Trait(CALLING, (0, 0, 0, 0, 1), "", "forgets that its ones are wild"),
    "exact": Trait(CALLING, (0, 0, 0.02, 0.15, 0.6), "", "likes to call a bid exact"),
    "care": Trait(RAISING, (0, 2, 5, 11, 24), "raises carelessly", "makes the safest raise"),
    "bluff": Trait(RAISING, (0, 0, 0.03, 0.18, 0.6), "seldom bluffs", "bluffs often"),
    "holds": Trait(RAISING, (0, 0, 0, 2, 10), "", "bids only faces that it holds"),
    "same": Trait(RAISING, (-1, 0, 0.3, 2, 9), "changes the face", "stays on the same face"),
    "ones": Trait(RAISING, (-8, -2, 0, 1, 4), "avoids ones", "likes ones"),
    "creep": Trait(RAISING, (-0.6, -0.2, 0, 0.5, 7), "", "makes the lowest raise"),
    "jump": Trait(RAISING, (0, 0, 0, 0.1, 0.6), "", "adds a die for effect"),
    "leap": Trait(RAISING, (0, 0, 0, 0.4, 1.4), "", "jumps to what it expects"),
    "reach": Trait(RAISING, (-2.5, -1.2, -0.6, -0.3, 0.6)),
    "honest": Trait(OPENING, (-2, 0.2, 2, 5, 9), "opens as a bluff", "opens on what it holds"),
    "high": Trait(OPENING, (-4, -0.2, 0.2, 0.7, 2), "opens on low faces", "opens on high faces"),
    "height": Trait(OPENING, (-3, -1.9, -1.1, -0.3, 1), "opens low", "opens high"),
    "timid": Trait(OPENING, (0, 0, 0, 0.15, 1), "", "opens at next to nothing"),
    "own": Trait(OPENING, (0, 0, 0, 0.6, 1.1), "", "opens higher with a good hand"),
    "waver": Trait(OPENING, (0, 0, 0.2, 0.5, 1)),
}
WARY, STEADY, CORNERED, TRUST, HOPE, FORGETS, EXACT, CARE, BLUFF, HOLDS, SAME = range(11)
ONES, CREEP, JUMP, LEAP, REACH, HONEST, HIGH, HEIGHT, TIMID, OWN, WAVER = range(11, len(TRAITS))

# What everyone knows of a face: its least raise and how far up the ladder that is, the count
# expected of the dice that the mover cannot see and its deviation, and the rivals who have bid it.
_LEAST, _STEPS, _EXPECTED, _DEVIATION, _BACKERS = range(5)
_SURE = 20.0  # the margin of a bid that the hand proves, and less that of one that it refutes
_SAFE = 2.0  # standard deviations, beyond which a raise looks no safer
_WIDEST = 50.0  # of an exponent, so that float32 holds any sum
_FACES = dice.MAX_SIDES + 1
_EVERY_COUNT = np.arange(LANES, dtype=np.float32)[None]


@implements(People)
@with_defaults(DicePolicy)
class DicePeople(NamedTuple):
    traits: NDArray[np.float64]
    faces: NDArray[np.float64]  # [face, field], of the position that was asked about last
    by_count: LaneRows  # [face, dice of it]

    def first_memory(self, opening: Position) -> Said:
        return NOTHING_SAID

    def remember(self, memory: Said, before: Position, after: Position) -> Said:
        return said_after(memory, before, after.bid)

    def list_moves(
        self, state: Position, memory: Said, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        return _list_moves(
            self.traits, self.faces, state, memory, max(private, 0), holding, mix
        ), False

    def facets_of(self, state: Position, outcome: int) -> range:
        if state.bid == dice.NO_BID:
            return range(OPENING, OPENING + 1)
        return range(CALLING, RAISING + dice.is_bid(state.ladder, outcome))

    def fill_factors(
        self, facet: int, state: Position, memory: Said, outcome: int, mix: Mix, rows: Buffer
    ) -> None:
        choices = _describe(state, memory, self.faces)
        for row in range(len(rows)):
            if facet == CALLING:
                _fill_calling(self, row, state, outcome % ENDING, rows)
            else:
                _fill_bidding(self, row, state, outcome, choices, rows)

    def for_thread(self) -> Any:
        return new_people(self.traits)


def new_people(traits: NDArray[np.float64]) -> Any:
    return DicePeople(traits, np.zeros((_FACES, _BACKERS + 1)), zero_rows(_FACES, LANES))


FAMILY = Family(TRAITS, new_people, handicap=0.4)


@portable
def _describe(position: Position, said: Said, faces: Buffer) -> int:
    """Returns how many faces can be bid."""
    ladder, choices = position.ladder, 0
    unseen = ladder.dice - tally.count(position.dice, position.seat)
    rung = ladder.dice if dice.resets_quantity(ladder) else 1
    for face in range(1, ladder.sides + 1):
        least = dice.least_quantity(ladder, position.bid, face)
        hit = dice.faces_that_count(ladder, face) / ladder.sides
        faces[face, _LEAST], faces[face, _EXPECTED] = least, unseen * hit
        faces[face, _STEPS] = (dice.bid_of(ladder, least, face) - position.bid) / rung
        faces[face, _DEVIATION] = math.sqrt(unseen * hit * (1 - hit) + 0.1)
        faces[face, _BACKERS] = backers_of(said, position.seat, face)
        choices += least <= ladder.dice
    return choices


@portable
def _as_seen(traits: Buffer, position: Position) -> Position:
    """For counting its own dice."""
    ladder, held, seat, bid, bidder, ledger = position
    wild = dice.NO_WILD if traits[FORGETS] > 0.5 else ladder.wild
    return Position(dice.with_wild(ladder, wild), held, seat, bid, bidder, ledger)


@portable
def _margin(traits: Buffer, faces: Buffer, face: int, quantity: float, held: Any) -> Any:
    """The dice that it expects for the face, beyond those that make the bid an even chance."""
    others = traits[HOPE] * faces[face, _EXPECTED] + traits[TRUST] * faces[face, _BACKERS]
    return held + (others + 0.5 - quantity)


@portable
def _calls(
    traits: Buffer, faces: Buffer, position: Position, held: Any, safest: Any
) -> tuple[Any, Any]:
    """The chances of a challenge and of the exact call, given the safest raise's margin."""
    ladder, quantity = position.ladder, dice.quantity_of(position.ladder, position.bid)
    margin = _margin(traits, faces, dice.face_of(ladder, position.bid), quantity, held)
    unseen = ladder.dice - tally.count(position.dice, position.seat)
    known = min(max(held + (1 - quantity), 0.0), 1.0) - min(max(quantity - unseen - held, 0.0), 1.0)
    ease = margin + _SURE * known + traits[CORNERED] * min(safest, 1.0) - traits[WARY]
    challenge = 1 / (1 + math.exp2(min(max(traits[STEADY] * ease, -_WIDEST), _WIDEST)))
    exact = (1 - challenge) * near(margin - 0.5, 0) * (traits[EXACT] * (ladder.calls > 1))
    return challenge if dice.can_raise(ladder, position.bid) else 1 - exact, exact


@portable
def _appeal(traits: Buffer, faces: Buffer, position: Position, face: int, held: Any) -> Any:
    """The chance of bidding on the face is in step with this."""
    ladder = position.ladder
    if position.bid == dice.NO_BID:
        logit = traits[HONEST] * held + traits[HIGH] * face
    else:
        margin = _margin(traits, faces, face, faces[face, _LEAST], held)
        liking = traits[SAME] * (face == dice.face_of(ladder, position.bid))
        liking += traits[ONES] * (face == ladder.wild) - traits[CREEP] * faces[face, _STEPS]
        logit = traits[CARE] * min(margin / faces[face, _DEVIATION], _SAFE) + liking
    logit += traits[HOLDS] * min(held, 1.0)
    is_open = faces[face, _LEAST] <= ladder.dice
    return math.exp2(min(max(logit, -2 * _WIDEST), 2 * _WIDEST)) * is_open


@portable
def _aims(
    traits: Buffer, faces: Buffer, position: Position, face: int, held: Any
) -> tuple[Any, Any, float]:
    """Two quantities for a bid on the face, and the chance of the second."""
    least, most = faces[face, _LEAST], float(position.ladder.dice)
    if position.bid == dice.NO_BID:
        own = tally.count(position.dice, position.seat)
        usual = faces[face, _EXPECTED] * own / (most - own)
        aim = (faces[face, _EXPECTED] + usual) * (1 - traits[TIMID]) + traits[HEIGHT]
        aim_of_hand = aim + traits[OWN] * (held - usual)
        first, second, share = aim_of_hand - traits[WAVER], aim_of_hand + traits[WAVER], 0.5
    else:
        first, share = 0.0 * held + (least + traits[JUMP]), min(traits[LEAP], 1.0)
        second = _margin(traits, faces, face, 0.5, held) + traits[REACH]
    return min(max(first, least), most), min(max(second, least), most), share


@portable
def _of_face(traits: Buffer, share: Any, choices: int) -> Any:
    """The face's chance, from its share of the appeal. A bluff is on any face."""
    return (1 - traits[BLUFF]) * share + traits[BLUFF] / choices


@shared
def _list_moves(
    rows: Buffer, faces: Buffer, position: Position, said: Said, private: int, hand: int, mix: Mix
) -> int:
    ladder, choices, count, bids = position.ladder, _describe(position, said, faces), 0, 1.0
    every_face, is_opening = range(1, ladder.sides + 1), position.bid == dice.NO_BID
    if not is_opening:
        traits, safest = rows[tally.count(private, CALLING)], -_SURE
        seen = _as_seen(traits, position).ladder
        for face in every_face:
            if faces[face, _LEAST] <= ladder.dice:
                held = dice.matches(seen, hand, face)
                safest = max(safest, _margin(traits, faces, face, faces[face, _LEAST], held))
        held = dice.matches(seen, hand, dice.face_of(ladder, position.bid))
        challenge, exact = _calls(traits, faces, position, held, safest)
        mix.moves[0], mix.chances[0] = dice.challenge(ladder), challenge
        mix.moves[1], mix.chances[1] = dice.exact(ladder), exact
        count, bids = 1 + (exact > 0), 1 - challenge - exact
    traits = rows[tally.count(private, OPENING if is_opening else RAISING)]
    seen, whole, appeals = _as_seen(traits, position).ladder, 0.0, dice.MAX_MOVES - _FACES
    for face in every_face:  # no mix reaches that far
        appeal = _appeal(traits, faces, position, face, dice.matches(seen, hand, face))
        mix.chances[appeals + face], whole = appeal, whole + appeal
    for face in every_face:
        if faces[face, _LEAST] > ladder.dice:
            continue
        chance = bids * _of_face(traits, mix.chances[appeals + face] / whole, choices)
        first, second, share = _aims(traits, faces, position, face, dice.matches(seen, hand, face))
        for quantity in range(int(min(first, second)), math.ceil(max(first, second)) + 1):
            part = (1 - share) * near(first, quantity) + share * near(second, quantity)
            mix.moves[count], mix.chances[count] = (
                dice.bid_of(ladder, quantity, face),
                chance * part,
            )
            count += chance * part > 0
    return count


@step
def _by_hand(people: DicePeople, seen: Position, face: int, column: int) -> Lanes:
    return take(load(people.by_count, face, 0), matches_at(seen, seen.seat, face, column))


@step
def _fill_calling(
    people: DicePeople, row: int, position: Position, move: int, rows: LaneRows
) -> None:
    traits, faces, ladder = people.traits[row], people.faces, position.ladder
    seen, standing = _as_seen(traits, position), dice.face_of(ladder, position.bid)
    for face in range(1, ladder.sides + 1):
        least = faces[face, _LEAST]
        margin = _margin(traits, faces, face, least, load(_EVERY_COUNT, 0, 0))
        store(people.by_count, face, 0, margin if least <= ladder.dice else spread(-_SURE))
    for column in columns_of(position, position.seat):
        safest = spread(-_SURE)
        for face in range(1, ladder.sides + 1):
            safest = max(safest, _by_hand(people, seen, face, column))
        held = matches_at(seen, seen.seat, standing, column)
        challenge, exact = _calls(traits, faces, position, held, safest)
        called = challenge if move == dice.challenge(ladder) else exact
        store(rows, row, column, 1 - challenge - exact if dice.is_bid(ladder, move) else called)


@step
def _fill_bidding(
    people: DicePeople, row: int, position: Position, bid: int, choices: int, rows: LaneRows
) -> None:
    traits, faces, ladder = people.traits[row], people.faces, position.ladder
    seen, counts = _as_seen(traits, position), load(_EVERY_COUNT, 0, 0)
    quantity, chosen = dice.quantity_of(ladder, bid), dice.face_of(ladder, bid)
    for face in range(1, ladder.sides + 1):
        store(people.by_count, face, 0, _appeal(traits, faces, position, face, counts))
    first, second, share = _aims(traits, faces, position, chosen, counts)
    part = (1 - share) * near(first, quantity) + share * near(second, quantity)
    for column in columns_of(position, position.seat):
        whole = spread(0)
        for face in range(1, ladder.sides + 1):
            whole += _by_hand(people, seen, face, column)
        chance = _of_face(traits, _by_hand(people, seen, chosen, column) / whole, choices)
        store(rows, row, column, chance * take(part, matches_at(seen, seen.seat, chosen, column)))
