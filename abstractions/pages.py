"""A heads-up Skull strategy as pages, and how to read them.

A page is a strategy for one round at one standing. Its owner carries a page's number from round
to round, and draws the next one by lot. The lottery keeps the chance that whoever turns to a page
still holds the skull equal to that page's belief. docs/tables.md describes the arrays.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.rows import Buffer, find_row, normalised
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position, Standing
from bluffkit.runtime.portable import portable

NO_PAGE = -1
CHAPTERS = 2 * (skull.MAX_DISCS * skull.MAX_WINS) ** 2
MAX_CHOICES = 64  # in one row
# What a row is about, after the secrets: giving up a disc, and the three ends of a round.
GIVING_UP, SUCCEEDED, OWN_SKULL, OTHER_SKULL = range(skull.SECRETS, skull.SECRETS + 4)


class Pages(NamedTuple):
    first_page: NDArray[np.int32]  # [chapter + 1] a chapter is the pages of one standing
    own_belief: NDArray[np.float64]  # [page] that its owner holds the skull
    opposing_belief: NDArray[np.float64]  # [page] the same for the opponent; only a label
    first_entry: NDArray[np.int64]  # [page + 1] a page's entries are sorted by key
    entry_key: NDArray[np.uint16]  # [entry]
    entry_choice: NDArray[np.uint16]  # [entry] an action, or a page of the next chapter
    entry_weight: NDArray[np.uint16]  # [entry] relative to the others with its key


def no_pages() -> Pages:
    """A table that is all fallback."""
    entries = (np.zeros(0, np.uint16) for _ in range(3))
    return Pages(
        np.zeros(CHAPTERS + 1, np.int32), np.zeros(0), np.zeros(0), np.zeros(1, np.int64), *entries
    )


def join_pages(tables: Sequence[Pages]) -> tuple[Pages, NDArray[np.int32]]:
    """One set of arrays for them all, and each one's `first_page` in it."""
    distinct = {id(pages): pages for pages in tables}
    first_pages, parts, page, entry = {}, [], 0, 0
    for name, pages in distinct.items():
        first_pages[name] = pages.first_page + page
        parts.append(pages._replace(first_entry=pages.first_entry[:-1] + entry))
        page, entry = page + len(pages.own_belief), entry + len(pages.entry_key)
    joined = Pages(*map(np.concatenate, zip(*parts, strict=True)))
    joined = joined._replace(first_entry=np.append(joined.first_entry, entry))
    return joined, np.array([first_pages[id(pages)] for pages in tables])


@portable
def chapter_of(standing: Standing, seat: int) -> int:
    """The standing as the player at this seat sees it, with one opponent left."""
    chapter = int(standing.starter != seat)
    for whose in (seat, tally.next_seat(standing.discs, seat)):
        chapter = chapter * skull.MAX_DISCS + tally.count(standing.discs, whose) - 1
        chapter = chapter * skull.MAX_WINS + tally.count(standing.scores, whose)
    return chapter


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


@portable
def row_of(pages: Pages, page: int, key: int) -> range:
    if page == NO_PAGE:
        return range(0, 0)
    return find_row(
        pages.entry_key, int(pages.first_entry[page]), int(pages.first_entry[page + 1]), key
    )


@portable
def fallback_action(position: Position, secret: int) -> int:
    """The first that is legal of: a flower, the skull, passing, and the lowest of the rest."""
    legal, action = skull.legal_actions(position, secret), 0
    while not legal >> action & 1:
        action += 1
    return action


@portable
def page_actions(
    pages: Pages, page: int, position: Position, secret: int, actions: Buffer, chances: Buffer
) -> tuple[int, bool]:
    """Fill in the page's actions and their chances. Returns how many, and if it is the fallback."""
    legal, count = skull.legal_actions(position, secret), 0
    for entry in row_of(pages, page, key_of(position, secret)):
        action = int(pages.entry_choice[entry])
        if action < skull.MAX_ACTIONS and legal >> action & 1:
            actions[count], chances[count] = action, float(pages.entry_weight[entry])
            count += 1
    if count:
        return normalised(chances, count), False
    actions[0], chances[0] = fallback_action(position, secret), 1.0
    return 1, legal != 1 << actions[0]  # a forced move needs no row


@portable
def first_page_of(pages: Pages, start: Standing, seat: int) -> int:
    is_heads_up = tally.occupied(start.discs) == 2
    return entry_page(pages, chapter_of(start, seat), 1.0, 1.0) if is_heads_up else NO_PAGE


@portable
def pages_after(
    pages: Pages,
    page: int,
    end: Position,
    seat: int,
    has_skull: bool,
    choices: Buffer,
    chances: Buffer,
) -> int:
    """As `page_actions`, for the next round's page. With no lottery, it is an entry page."""
    chapter = chapter_of(skull.standing_after(end), seat)
    count = list_next_pages(pages, page, key_of(end, 0), chapter, has_skull, choices, chances)
    if count == 0:
        choices[0], chances[0] = entry_page(pages, chapter, 1.0 if has_skull else 0.0, 0.5), 1.0
    return max(count, 1)


@portable
def list_next_pages(
    pages: Pages,
    page: int,
    key: int,
    chapter: int,
    has_skull: bool,
    choices: Buffer,
    chances: Buffer,
) -> int:
    """The lottery under this key, for an owner with the skull or without."""
    count = 0
    for entry in row_of(pages, page, key):
        following = int(pages.first_page[chapter]) + int(pages.entry_choice[entry])
        if following < pages.first_page[chapter + 1]:
            belief = float(pages.own_belief[following])
            chances[count] = int(pages.entry_weight[entry]) * (belief if has_skull else 1 - belief)
            choices[count] = following
            count += chances[count] > 0
    return normalised(chances, count)


@portable
def entry_page(pages: Pages, chapter: int, own_belief: float, opposing_belief: float) -> int:
    """The page nearest these beliefs, the owner's own first."""
    nearest, least = NO_PAGE, np.inf
    for page in range(pages.first_page[chapter], pages.first_page[chapter + 1]):
        distance = 1000 * abs(pages.own_belief[page] - own_belief)
        distance += abs(pages.opposing_belief[page] - opposing_belief)
        if distance < least:
            nearest, least = page, distance
    return nearest
