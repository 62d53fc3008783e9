"""How heads-up Skull's standings and decisions are numbered, by its solver and its tables."""

from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position, Standing
from bluffkit.runtime.portable import portable

STANDINGS = 2 * (skull.MAX_DISCS * skull.MAX_WINS) ** 2


# What a row is about, after the secrets: giving up a disc, and the three ends of a round.
GIVING_UP, SUCCEEDED, OWN_SKULL, OTHER_SKULL = range(skull.SECRETS, skull.SECRETS + 4)


@portable
def index_of_standing(standing: Standing, seat: int) -> int:
    """The standing as the player at this seat sees it, with one opponent left."""
    standing_index = int(standing.starter != seat)
    for whose in (seat, tally.next_seat(standing.discs, seat)):
        standing_index = standing_index * skull.MAX_DISCS + tally.count(standing.discs, whose) - 1
        standing_index = standing_index * skull.MAX_WINS + tally.count(standing.scores, whose)
    return standing_index


@portable
def key_of(position: Position, secret: int) -> int:
    """Heads-up, the discs laid and the set of bids are a round's whole public history.

    How deep a skull lay tells nothing about later rounds, so no key holds it.
    """
    about = secret
    if position.phase == skull.GIVING_UP:
        about = GIVING_UP
    elif position.phase == skull.SUCCEEDED:
        about = SUCCEEDED
    elif position.phase == skull.FAILED:
        about = OWN_SKULL if position.seat == position.auction.bidder else OTHER_SKULL
    return key_from(tally.total(position.stacks), position.auction.bids, about)


@portable
def key_from(on_table: int, bids: int, about: int) -> int:
    return on_table << 12 | bids << 4 | about


def parts_of_key(key: int) -> tuple[int, int, int]:
    return key >> 12, key >> 4 & 0xFF, key & 0xF
