"""The trait-driven Skull bot. It is handed the public position, its own secret and its memory."""

from typing import NamedTuple

from bluffkit.players.skull.traits import Traits
from bluffkit.policies.policy import NOTHING_PRIVATE
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import Buffer, portable

NO_HABIT = NOTHING_PRIVATE
CERTAIN = 240  # a chance of 1 in a tally; it divides by every number of discs
_BID_TELL = 0.3  # how much a bid cuts the odds that its maker's skull is down
_PASS_TELL = 1.6  # and how much a pass raises them


class Impressions(NamedTuple):
    """Tallies by seat, of what anyone at the table could have noticed."""

    doubt: int  # the chance that the seat has lost its skull, out of CERTAIN
    flowers: int  # turned over by other players
    skulls: int
    bid: int  # whether it has bid in this round
    raised: int = 0  # whether it has bid 2 or more; only cards go by this and the next
    passed_on: int = 0  # the bid on which it passed


class BotState(NamedTuple):
    traits: Traits
    impressions: Impressions
    habit: int  # the action with which it began the last round


def likely_impressions(position: Position, full_hand: int) -> list[Impressions]:
    """What the seat to move might remember heads-up, going by the standing alone."""
    standing, seat, other = position.standing, position.seat, 1 - position.seat
    own_losses, losses = (full_hand - tally.count(standing.discs, who) for who in (seat, other))
    doubt, score = CERTAIN * losses // full_hand, tally.count(standing.scores, seat)
    # Either it has turned none of the other's discs, or that is how it scored and lost its own.
    memories = {(doubt, 0, 0), (0 if own_losses else doubt // 2, score, own_losses)}
    has_bid = position.auction.bid > 0
    return [
        Impressions(*(n * tally.one(other) for n in (*memory, has_bid)))
        for memory in sorted(memories)
    ]


@portable
def impressions_in(fields: Buffer) -> Impressions:
    return Impressions(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5])


@portable
def impressions_after(seen: Impressions, before: Position, after: Position) -> Impressions:
    """It takes the positions around a move, and so cannot learn which disc was laid or lost."""
    doubt, flowers, skulls, bid, raised, passed_on = seen
    if after.auction.bid > before.auction.bid:
        bid |= tally.one(before.seat)
        raised |= (after.auction.bid > 1) * tally.one(before.seat)
    passed_on += before.auction.bid * (after.auction.passed - before.auction.passed)
    shown = before.phase < skull.GIVING_UP and after.phase in (skull.GIVING_UP, skull.LOSING)
    if shown:
        doubt = tally.with_count(doubt, after.seat, 0)
    is_chosen = before.phase == skull.TURNING and not skull.must_turn_own(before)
    if is_chosen and shown:
        skulls += after.turned - before.turned
    elif is_chosen:
        flowers += after.turned - before.turned
    if after.phase == skull.FAILED:
        loser = after.auction.bidder
        discs, holds = (
            tally.count(after.standing.discs, loser),
            CERTAIN - tally.count(doubt, loser),
        )
        # Someone who can choose is taken to part with the skull half as often as chance would.
        lost = holds // (2 * discs if before.phase == skull.GIVING_UP else discs)
        doubt += lost * tally.one(loser)
    if after.phase >= skull.SUCCEEDED:
        bid = raised = passed_on = 0
    return Impressions(doubt, flowers, skulls, bid, raised, passed_on)


@portable
def fill_chances(bot: BotState, position: Position, secret: int, chances: Buffer) -> None:
    """Add the chance of each action to `chances`, which is indexed by action and starts at zero."""
    if position.phase == skull.LAYING:
        _lay(bot, position, secret, 1.0, chances)
    elif position.phase == skull.OPENING:
        _lay_or_open(bot, position, secret, chances)
    elif position.phase == skull.BIDDING:
        _raise_or_pass(bot, position, secret, chances)
    elif position.phase == skull.TURNING:
        chances[skull.TURN + _safest_stack(bot, position, position.turned)[0]] = 1.0
    else:
        # A lone skull can never score, so the last flower is worth more.
        keeps_skull = tally.count(position.standing.discs, position.seat) > 2
        chances[skull.GIVE_UP_FLOWER if keeps_skull else skull.GIVE_UP_SKULL] = 1.0


@portable
def _lay(bot: BotState, position: Position, secret: int, chance: float, chances: Buffer) -> None:
    traits, flowers = bot.traits, skull.flowers_in_hand(position, position.seat, secret)
    lays_skull = traits.skull_first if position.phase == skull.LAYING else traits.skull_later
    if position.phase == skull.LAYING and bot.habit != NO_HABIT and traits.repeat > 0:
        lays_skull = traits.repeat if bot.habit == skull.LAY_SKULL else 1 - traits.repeat
    lays_skull += traits.blind * (1 / (flowers + 1) - lays_skull)
    if secret != skull.IN_HAND or flowers == 0:
        lays_skull = 1.0 if secret == skull.IN_HAND else 0.0
    chances[skull.LAY_SKULL] += chance * lays_skull
    chances[skull.LAY_FLOWER] += chance * (1 - lays_skull)


@portable
def _lay_or_open(bot: BotState, position: Position, secret: int, chances: Buffer) -> None:
    traits, seat, on_table = bot.traits, position.seat, tally.total(position.stacks)
    stack, sure = tally.count(position.stacks, seat), skull.sure_flowers(position, secret)
    lays = traits.lay_another
    if sure == 0:  # its skull is on top, so any bid would be a bluff
        lays = traits.cover_skull * (1 - max(traits.open_at_one, traits.bluff / 2))
    elif secret == skull.IN_HAND and skull.flowers_in_hand(position, seat, secret) == 0:
        lays *= traits.skull_later
    if stack == tally.count(position.standing.discs, seat):
        lays = 0.0
    _lay(bot, position, secret, lays, chances)

    few_are_down = on_table <= tally.occupied(position.stacks) + 1
    everything = traits.bid_everything * (few_are_down and sure == stack)
    chances[skull.BID + on_table] += (1 - lays) * everything
    opens = (1 - lays) * (1 - everything)
    chances[skull.BID + 1] += opens * traits.open_at_one
    chances[skull.BID + max(_highest_bid(bot, position, secret), 1)] += opens * (
        1 - traits.open_at_one
    )


@portable
def _raise_or_pass(bot: BotState, position: Position, secret: int, chances: Buffer) -> None:
    traits, bid, on_table = bot.traits, position.auction.bid, tally.total(position.stacks)
    highest = _highest_bid(bot, position, secret)
    if highest > bid:
        is_low = 2 * bid <= on_table and skull.sure_flowers(position, secret) == tally.count(
            position.stacks, position.seat
        )
        raises = 1 - traits.feign * (is_low and not _is_threat(position))
    elif skull.sure_flowers(position, secret) < tally.count(position.stacks, position.seat):
        # A bluff needs room for someone to outbid it.
        raises = traits.bluff * (1 - (bid + 1) / on_table) * (1 - _wariness(bot, position))
    else:
        raises = 0.0
    if _must_stop(bot, position, secret):
        raises = 1.0
    chances[skull.BID + max(highest, bid + 1)] += raises
    chances[skull.PASS] += 1 - raises


@portable
def _is_threat(position: Position) -> bool:
    """Whether the standing bid would win the match."""
    standing, auction = position.standing, position.auction
    return auction.bid > 0 and tally.count(standing.scores, auction.bidder) == standing.wins - 1


@portable
def _must_stop(bot: BotState, position: Position, secret: int) -> bool:
    """Losing a disc is better than losing the match, if nobody else is left to prevent it."""
    bidder, bid = position.auction.bidder, position.auction.bid
    still_in = tally.occupied(position.stacks) - tally.occupied(position.auction.passed)
    if not _is_threat(position) or still_in > 2:
        return False
    if bid <= tally.count(position.stacks, bidder):
        return True
    return skull.sure_flowers(position, secret) >= bid - tally.count(position.stacks, bidder)


@portable
def _wariness(bot: BotState, position: Position) -> float:
    """Caution lasts until some other player has fewer discs than this one."""
    return 0.0 if skull.has_poorer_rival(position) else bot.traits.caution


@portable
def _highest_bid(bot: BotState, position: Position, secret: int) -> int:
    """The most that the odds support."""
    seat, bid = position.seat, skull.sure_flowers(position, secret)
    if bid < tally.count(position.stacks, seat):
        return bid
    daring = bot.traits.daring * (1 - _wariness(bot, position))
    if _is_threat(position):
        daring += (1 - daring) / 2
    odds, turned = 1.0, bid * tally.one(seat)
    while bid < tally.total(position.stacks):
        owner, risk = _safest_stack(bot, position, turned)
        odds *= 1 - risk
        if odds < 1 - daring:
            break
        bid, turned = bid + 1, turned + tally.one(owner)
    return bid


@portable
def _safest_stack(bot: BotState, position: Position, turned: int) -> tuple[int, float]:
    """The seat whose next disc is least likely to be a skull, and that chance."""
    safest, least = position.seat, 2.0
    for distance in range(1, skull.MAX_PLAYERS):
        owner = (position.seat + distance) % skull.MAX_PLAYERS
        stack, gone = tally.count(position.stacks, owner), tally.count(turned, owner)
        if gone < stack:
            trust, learning = bot.traits.trust, bot.traits.learning
            each = chance_of_skull_down(trust, learning, bot.impressions, position, owner) / stack
            if each / (1 - gone * each) < least:
                safest, least = owner, each / (1 - gone * each)
    return safest, least


@portable
def chance_of_skull_down(
    trust: float, learning: float, seen: Impressions, position: Position, owner: int
) -> float:
    stack, skulls = tally.count(position.stacks, owner), tally.count(seen.skulls, owner)
    evidence = learning * (skulls + tally.count(seen.flowers, owner))
    habit = (1 - trust + learning * skulls) / (1 + evidence)
    down = 1.0 if stack == tally.count(position.standing.discs, owner) else 1 - (1 - habit) ** stack
    down *= 1 - tally.count(seen.doubt, owner) / CERTAIN
    tell = (
        _BID_TELL
        if tally.count(seen.bid, owner)
        else _PASS_TELL ** tally.count(position.auction.passed, owner)
    )
    return float(down * tell / (down * tell + 1 - down))
