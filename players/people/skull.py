"""How a person plays Skull: with the bot's traits and its reading of the table, but less rigidly.

Each phase of a round is a facet. docs/players.md has the formulas in words.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.players.levels.blending import add_move
from bluffkit.players.people.family import Family, People, Trait, near, whole_row
from bluffkit.players.skull.bot import (
    Impressions,
    chance_of_skull_down,
    impressions_after,
    impressions_in,
)
from bluffkit.players.skull.policy import FRESH
from bluffkit.policies.policy import Mix
from bluffkit.policies.skull.policy import SkullPolicy
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import BIDDING, LAYING, OPENING, TURNING, Position
from bluffkit.rules.skull.public import SHOWS_SKULL
from bluffkit.runtime.portable import Buffer, implements, portable, shared, with_defaults

TRAITS = {
    "skull_first": Trait(
        LAYING, (0, 0.28, 0.5, 0.7, 0.95), "begins with flowers", "begins with the skull"
    ),
    "greed": Trait(LAYING, (-0.7, -0.1, 0, 0, 0.3), "lays flowers once it has a point"),
    "guard": Trait(LAYING, (-0.1, 0, 0, 0.1, 0.6), "", "lays the skull against a leader"),
    "lay_another": Trait(OPENING, (0, 0, 0.3, 0.6, 1), "opens at once", "piles up discs"),
    "cover_skull": Trait(OPENING, (0, 0, 0.5, 1, 1), "opens on its skull", "covers its skull"),
    "skull_later": Trait(OPENING, (0, 0.1, 0.4, 0.7, 1), "adds flowers", "adds the skull"),
    "open_at_one": Trait(OPENING, (0, 0, 0.4, 1, 1), "", "opens at 1"),
    "bid_everything": Trait(OPENING, (0, 0, 0, 0, 0.9), "", "opens at every disc"),
    "daring": Trait(BIDDING, (0, 0.62, 0.77, 0.85, 0.97), "bids timidly", "bids boldly"),
    "steady": Trait(BIDDING, (1.5, 4, 7, 12, 20), "bids on a whim"),
    "bluff": Trait(BIDDING, (0, 0, 0.05, 0.5, 1.2), "seldom bluffs", "bluffs often"),
    "feign": Trait(BIDDING, (0, 0, 0, 0.15, 0.7), "", "passes on flowers"),
    "creep": Trait(BIDDING, (0, 0, 0.7, 1, 1), "jumps", "raises by one"),
    "stop": Trait(BIDDING, (0, 0, 0.5, 1, 1), "lets a leader win", "outbids a leader"),
    "reading": Trait(BIDDING, (0, 0, 0.7, 1, 1), "only counts discs", "believes bids"),
    "trust": Trait(BIDDING, (0.05, 0.17, 0.25, 0.45, 0.7)),
    "picky": Trait(
        TURNING, (0, 0.1, 0.8, 1, 1), "turns its neighbours' discs", "turns the safest disc"
    ),
    "left": Trait(TURNING, (0, 0, 0.1, 0.7, 1)),
}
SKULL_FIRST, GREED, GUARD, LAY_ANOTHER, COVER_SKULL, SKULL_LATER, OPEN_AT_ONE = range(7)
BID_EVERYTHING, DARING, STEADY, BLUFF, FEIGN, CREEP, STOP, READING, TRUST = range(7, 16)
PICKY, LEFT = range(16, len(TRAITS))

_LEARNING = 0.5  # as the bot's
_ANY_DISC = 0.6  # the risk in every disc, to one who only counts them
_URGENCY = 0.5  # the discs more that it risks, to stop a bid that would win the match


@implements(People)
@with_defaults(SkullPolicy)
class SkullPeople(NamedTuple):
    traits: NDArray[np.float64]
    risks: NDArray[np.float64]  # [seat] that any one of its discs is the skull

    def first_memory(self, opening: Position) -> Impressions:
        return FRESH

    def remember(self, memory: Impressions, before: Position, after: Position) -> Impressions:
        return impressions_after(memory, before, after)

    def list_moves(
        self, state: Position, memory: Impressions, private: int, holding: int, mix: Mix
    ) -> tuple[int, bool]:
        traits = self.traits[tally.count(max(private, 0), state.phase)]
        return _list_moves(traits, self.risks, state, memory, holding, mix), False

    def list_privates(
        self,
        end: Position,
        memory: Impressions,
        private: int,
        seat: int,
        laid: int,
        kept: int,
        mix: Mix,
    ) -> int:
        mix.moves[0], mix.chances[0] = private, 1.0
        return 1

    def memory_from(self, fields: Buffer) -> Impressions:
        return impressions_in(fields)

    def likely_memories(self, position: Position) -> list[tuple[Impressions, int]]:
        return [(FRESH, 0)]

    def facets_of(self, state: Position, outcome: int) -> range:
        is_chosen = state.phase <= TURNING and not skull.must_turn_own(state)
        return range(state.phase, state.phase + is_chosen)

    def fill_factors(
        self, facet: int, state: Position, memory: Impressions, outcome: int, mix: Mix, rows: Buffer
    ) -> None:
        """A height above the stack stands for a skull that will be laid there."""
        stack, seen = tally.count(state.stacks, state.seat), outcome % SHOWS_SKULL
        for row in range(len(rows)):
            for secret in range(skull.SECRETS):
                rows[row, secret] = 0.0
                if stack < secret < skull.NO_SKULL:
                    rows[row, secret] = rows[row, skull.IN_HAND]
                    continue
                for index in range(self.list_moves(state, memory, whole_row(row), secret, mix)[0]):
                    if mix.moves[index] == seen:
                        rows[row, secret] = mix.chances[index]
            if seen == skull.LAY_FLOWER and stack < skull.MAX_DISCS:
                rows[row, stack + 1] = 0.0
                for index in range(self.list_moves(state, memory, whole_row(row), 0, mix)[0]):
                    if mix.moves[index] == skull.LAY_SKULL:
                        rows[row, stack + 1] = mix.chances[index]

    def is_telling(self, state: Position) -> bool:
        return state.phase <= TURNING

    def for_thread(self) -> Any:
        return new_people(self.traits)


def new_people(traits: NDArray[np.float64]) -> Any:
    return SkullPeople(traits, np.zeros(skull.MAX_PLAYERS))


FAMILY = Family(TRAITS, new_people)


@shared
def _list_moves(
    traits: Buffer, risks: Buffer, position: Position, seen: Impressions, secret: int, mix: Mix
) -> int:
    standing, phase, seat = position.standing, position.phase, position.seat
    if phase == LAYING:
        has_point = tally.count(standing.scores, seat)
        lays_skull = traits[SKULL_FIRST] + traits[GREED] * has_point
        lays_skull += traits[GUARD] * (tally.total(standing.scores) > has_point)
        return _lay(position, secret, 1.0, min(max(lays_skull, 0.02), 0.98), mix)
    if phase == skull.GIVING_UP:  # a lone skull can never score, so the last flower is worth more
        discs = tally.count(standing.discs, seat)
        parts_with_skull = 1.0 if discs == 1 else 0.7 if discs == 2 else 0.1
        count = add_move(mix, 0, skull.GIVE_UP_SKULL, parts_with_skull)
        return add_move(mix, count, skull.GIVE_UP_FLOWER, 1 - parts_with_skull)
    for owner in range(skull.MAX_PLAYERS):
        stack = tally.count(position.stacks, owner)
        if stack and owner != seat:
            risks[owner] = (
                chance_of_skull_down(traits[TRUST], _LEARNING, seen, position, owner) / stack
            )
    if phase == TURNING:
        return _turn(traits, risks, position, mix)
    if phase == OPENING:
        return _lay_or_open(traits, risks, position, secret, mix)
    return _raise_or_pass(traits, risks, position, secret, mix)


@portable
def _lay(position: Position, secret: int, chance: float, lays_skull: float, mix: Mix) -> int:
    if secret != skull.IN_HAND or skull.flowers_in_hand(position, position.seat, secret) <= 0:
        lays_skull = 1.0 if secret == skull.IN_HAND else 0.0
    count = add_move(mix, 0, skull.LAY_SKULL, chance * lays_skull)
    return add_move(mix, count, skull.LAY_FLOWER, chance * (1 - lays_skull))


@portable
def _lay_or_open(traits: Buffer, risks: Buffer, position: Position, secret: int, mix: Mix) -> int:
    seat, on_table = position.seat, tally.total(position.stacks)
    stack, sure = tally.count(position.stacks, seat), skull.sure_flowers(position, secret)
    lays = traits[COVER_SKULL if sure == 0 else LAY_ANOTHER]
    if secret == skull.IN_HAND and skull.flowers_in_hand(position, seat, secret) == 0:
        lays *= traits[SKULL_LATER]
    lays *= stack < tally.count(position.standing.discs, seat)
    count = _lay(position, secret, lays, traits[SKULL_LATER], mix)
    everything = (1 - lays) * traits[BID_EVERYTHING] * (sure == stack)
    count, opens = add_move(mix, count, skull.BID + on_table, everything), 1 - lays - everything
    count = add_move(mix, count, skull.BID + 1, opens * traits[OPEN_AT_ONE])
    highest = _highest_bid(traits, risks, position, secret)
    return _bid_up_to(position, highest, opens * (1 - traits[OPEN_AT_ONE]), count, mix)


@portable
def _raise_or_pass(traits: Buffer, risks: Buffer, position: Position, secret: int, mix: Mix) -> int:
    (standing, _, seat, stacks, (bid, bidder, _, passed), _), on_table = (
        position,
        tally.total(position.stacks),
    )
    stops = traits[STOP] * (tally.count(standing.scores, bidder) == standing.wins - 1)
    highest, sure = (
        _highest_bid(traits, risks, position, secret),
        skull.sure_flowers(position, secret),
    )
    if sure == tally.count(stacks, seat) or sure > bid:
        spare = max(highest + _URGENCY * stops - bid - 1, -4.0)
        raises = 1.0 if sure > bid else 1 / (1 + math.exp2(-traits[STEADY] * spare))
        raises *= 1 - traits[FEIGN] * (1 - stops)
    else:  # a bluff needs room for someone to outbid it
        raises = min(traits[BLUFF] * (1 - (bid + 1) / on_table), 1.0)
    is_last = tally.occupied(stacks) - tally.occupied(passed) == 2
    if is_last and sure >= bid - tally.count(stacks, bidder):  # its own discs are no defence
        raises += stops * (1 - raises)
    count = add_move(mix, 0, skull.PASS, 1 - raises)
    count = add_move(mix, count, skull.BID + bid + 1, raises * traits[CREEP])
    return _bid_up_to(position, highest, raises * (1 - traits[CREEP]), count, mix)


@portable
def _bid_up_to(position: Position, highest: float, chance: float, count: int, mix: Mix) -> int:
    aim = min(max(highest - 0.5, position.auction.bid + 1), tally.total(position.stacks))
    for bid in range(int(aim), math.ceil(aim) + 1):
        count = add_move(mix, count, skull.BID + bid, chance * near(aim, bid))
    return count


@portable
def _highest_bid(traits: Buffer, risks: Buffer, position: Position, secret: int) -> float:
    """Where the odds of turning only flowers fall to what it dares. It need not be whole."""
    seat, bid = position.seat, skull.sure_flowers(position, secret)
    if bid < tally.count(position.stacks, seat):
        return float(bid)
    odds, least, turned = 1.0, 1 - traits[DARING], bid * tally.one(seat)
    while bid < tally.total(position.stacks):
        owner, risk = _safest_stack(risks, position, turned)
        after = odds * (1 - _ANY_DISC - traits[READING] * (risk - _ANY_DISC))
        if after < least:
            return float(bid + (odds - least) / (odds - after))
        odds, bid, turned = after, bid + 1, turned + tally.one(owner)
    return bid + 0.5


@portable
def _safest_stack(risks: Buffer, position: Position, turned: int) -> tuple[int, float]:
    safest, least = position.seat, 2.0
    for distance in range(1, skull.MAX_PLAYERS):
        owner = (position.seat + distance) % skull.MAX_PLAYERS
        gone = tally.count(turned, owner)
        if gone < tally.count(position.stacks, owner):
            risk = risks[owner] / (1 - gone * risks[owner])
            if risk < least:
                safest, least = owner, risk
    return safest, least


@portable
def _turn(traits: Buffer, risks: Buffer, position: Position, mix: Mix) -> int:
    left, idly = position.stacks - position.turned, 1 - traits[PICKY]
    safest, _ = _safest_stack(risks, position, position.turned)
    count = add_move(mix, 0, skull.TURN + safest, traits[PICKY])
    on_left, on_right = (
        tally.next_seat(left, position.seat),
        tally.previous_seat(left, position.seat),
    )
    count = add_move(mix, count, skull.TURN + on_left, idly * traits[LEFT])
    return add_move(mix, count, skull.TURN + on_right, idly * (1 - traits[LEFT]))
