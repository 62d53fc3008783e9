"""One interface to every compiled Skull player: the trait bot, `uniform` and tables."""

from collections import defaultdict
from typing import NamedTuple

from bluffkit.abstractions.pages import (
    MAX_CHOICES,
    Pages,
    chapter_of,
    entry_page,
    no_pages,
    page_actions,
)
from bluffkit.abstractions.rows import Buffer
from bluffkit.bots.skull_bot import NO_HABIT, Impressions, Mind, fill_chances, likely_impressions
from bluffkit.bots.skull_traits import Traits
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.runtime.portable import portable

BOT, UNIFORM, TABLE = range(3)
FRESH = Impressions(0, 0, 0, 0)


class SkullPlayer(NamedTuple):
    kind: int
    traits: Traits = Traits()
    pages: Pages = no_pages()


@portable
def list_actions(
    player: SkullPlayer,
    position: skull.Position,
    secret: int,
    impressions: Impressions,
    carried: int,
    actions: Buffer,
    chances: Buffer,
) -> tuple[int, bool]:
    """Fill in the player's actions and their chances. Returns how many, and if it is a fallback.

    Between rounds a table carries its page, and the bot its habit.
    """
    if player.kind == TABLE:
        return page_actions(player.pages, carried, position, secret, actions, chances)
    legal, count = skull.legal_actions(position, secret), 0
    possible = range(skull.BID + tally.total(position.stacks) + 1)
    for action in possible:
        chances[action] = float(player.kind == UNIFORM and legal >> action & 1)
    if player.kind == BOT:
        fill_chances(Mind(player.traits, impressions, carried), position, secret, chances)
    whole = 0.0
    for action in possible:
        if chances[action] > 0:
            actions[count], chances[count] = action, chances[action]
            whole += chances[count]
            count += 1
    for index in range(count):
        chances[index] /= whole
    return count, False


def chances_of(
    player: SkullPlayer,
    position: skull.Position,
    secret: int,
    impressions: Impressions,
    carried: int,
) -> dict[int, float]:
    actions, chances = [0] * MAX_CHOICES, [0.0] * MAX_CHOICES
    count, _ = list_actions(player, position, secret, impressions, carried, actions, chances)
    return dict(zip(actions[:count], chances, strict=False))


def likely_chances(
    player: SkullPlayer, rules: SkullRules, position: skull.Position, secret: int
) -> dict[int, float]:
    """How a heads-up player is likely to act, for all that the standing says of its memory."""
    seat, full_hand = position.seat, rules.flowers + 1
    carried, memories = NO_HABIT, [FRESH]
    if player.kind == BOT:
        memories = likely_impressions(position, full_hand)
    elif player.kind == TABLE:
        holds = [tally.count(position.standing.discs, who) / full_hand for who in (seat, 1 - seat)]
        carried = entry_page(player.pages, chapter_of(position.standing, seat), *holds)
    chances: dict[int, float] = defaultdict(float)
    for memory in memories:
        for action, chance in chances_of(player, position, secret, memory, carried).items():
            chances[action] += chance / len(memories)
    return chances
