"""The ten human tactics as conditions on a move, to see how a solved table stands to each."""

from bluffkit.policies.rows import normalised
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import Buffer, portable

TACTICS = {
    "trapper": "lays the skull first and opens at 1",
    "decoy": "lays a flower first and opens at 1",
    "blind": "picks the disc to lay at random",
    "sentry": "lays its skull when it adds a disc, and never covers it",
    "habit": "begins with the same disc for three rounds, and then the other",
    "bluffer": "raises by one with its skull down, if that leaves room to be outbid",
    "turtle": "bids no more than its own flowers until a rival has fewer discs",
    "feigner": "passes on a bid of half the table or less with only flowers down",
    "berserker": "opens at everything with only flowers down, while few discs are",
    "gardener": "lays flowers for as long as it can",
}
TRAPPER, DECOY, BLIND, SENTRY, HABIT, BLUFFER, TURTLE, FEIGNER, BERSERKER, GARDENER = range(10)
NO_TACTIC = NO_OCCASION = -1
NO_STREAK = 0
_LONGEST_STREAK = 3
_FLOWER, _SKULL, _PASS = 1 << skull.LAY_FLOWER, 1 << skull.LAY_SKULL, 1 << skull.PASS
_ANY = -1


@portable
def streak_after(streak: int, first_disc: int) -> int:
    """Twice the number of rounds running that began with the same disc, plus that disc."""
    return streak + 2 if streak and streak % 2 == first_disc else 2 + first_disc


@portable
def apply_tactic(
    tactic: int,
    position: Position,
    secret: int,
    streak: int,
    count: int,
    actions: Buffer,
    chances: Buffer,
) -> tuple[int, float]:
    """Change a mix of actions as little as the tactic allows.

    Returns their new number, and how much of the mix already agreed, or NO_OCCASION.
    """
    if tactic == BLIND:
        return _lay_blindly(position, secret, count, actions, chances)
    legal = skull.legal_actions(position, secret)
    wanted, is_occasion = _wanted(tactic, position, secret, streak)
    if not wanted & legal:
        return count, 0.0 if is_occasion else NO_OCCASION
    kept, agreed = 0, 0.0
    for index in range(count):
        if wanted >> actions[index] & 1:
            actions[kept], chances[kept] = actions[index], chances[index]
            kept, agreed = kept + 1, agreed + chances[index]
    if kept == 0:
        actions[0], chances[0], kept = 0, 1.0, 1
        while not (wanted & legal) >> actions[0] & 1:
            actions[0] += 1
    return normalised(chances, kept), agreed if is_occasion else NO_OCCASION


@portable
def _wanted(tactic: int, position: Position, secret: int, streak: int) -> tuple[int, bool]:
    """A bit for each action that fits, and whether this is the move that shows the tactic."""
    phase, seat, bid = position.phase, position.seat, position.auction.bid
    stack, on_table = tally.count(position.stacks, seat), tally.total(position.stacks)
    is_down = skull.IN_HAND < secret < skull.NO_SKULL
    has_flower = skull.flowers_in_hand(position, seat, secret) > 0
    if phase == skull.LAYING:
        if tactic == HABIT and streak and has_flower and secret == skull.IN_HAND:
            return 1 << (streak + (streak // 2 >= _LONGEST_STREAK)) % 2, True
        is_set = tactic in (TRAPPER, DECOY, GARDENER)
        return (_SKULL if tactic == TRAPPER else _FLOWER) if is_set else _ANY, False
    if phase == skull.OPENING:
        if tactic in (TRAPPER, DECOY) and stack == 1 and secret != skull.NO_SKULL:
            return (is_down == (tactic == TRAPPER)) << skull.BID + 1, True
        if tactic == SENTRY and has_flower and secret in (skull.IN_HAND, stack):
            return ~_FLOWER, is_down
        if tactic == BERSERKER and not is_down and on_table <= tally.occupied(position.stacks) + 1:
            return 1 << skull.BID + on_table, True
        if tactic == GARDENER and has_flower and not is_down:
            return _FLOWER, True
    if phase == skull.BIDDING:
        if tactic == BLUFFER and is_down and bid + 1 < on_table:
            return 1 << skull.BID + bid + 1, True
        if tactic == FEIGNER and not is_down and 2 * bid <= on_table:
            return _PASS, True
    if tactic == TURTLE and phase <= skull.BIDDING and not skull.has_poorer_rival(position):
        return (2 << skull.BID + skull.sure_flowers(position, secret)) - 1, True
    return _ANY, False


@portable
def _lay_blindly(
    position: Position, secret: int, count: int, actions: Buffer, chances: Buffer
) -> tuple[int, float]:
    flowers = skull.flowers_in_hand(position, position.seat, secret)
    if position.phase > skull.OPENING or secret != skull.IN_HAND or flowers == 0:
        return count, NO_OCCASION
    kept, lays, lays_skull = 0, 0.0, 0.0
    for index in range(count):
        if actions[index] <= skull.LAY_SKULL:
            lays += chances[index]
            lays_skull += chances[index] * (actions[index] == skull.LAY_SKULL)
        else:
            actions[kept], chances[kept] = actions[index], chances[index]
            kept += 1
    actions[kept], chances[kept] = skull.LAY_SKULL, lays / (flowers + 1)
    actions[kept + 1], chances[kept + 1] = skull.LAY_FLOWER, lays - chances[kept]
    agreed = 1 - abs(lays_skull - chances[kept])
    return kept + 2, agreed if position.phase == skull.LAYING else NO_OCCASION
