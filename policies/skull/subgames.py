"""A heads-up Skull strategy as solved subgames, and how to read them.

A subgame is one round at one standing and one pair of beliefs; files call it a page. Its owner
carries its number from round to round, and draws the next one by lot. The lottery keeps the chance
that whoever enters a subgame still holds the skull equal to that subgame's belief.
docs/formats.md describes the arrays.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_fallback import fallback_action
from bluffkit.abstractions.subgame_keys import STANDINGS, index_of_standing, key_of
from bluffkit.policies.rows import find_row, normalised
from bluffkit.rules import skull
from bluffkit.rules.skull import Position
from bluffkit.runtime.portable import Buffer, portable

NO_SUBGAME = -1
MAX_CHOICES = 64  # in one row


class Subgames(NamedTuple):
    first_page: NDArray[np.int32]  # [standing + 1] where its subgames begin
    own_belief: NDArray[np.float64]  # [subgame] that its owner holds the skull
    opposing_belief: NDArray[np.float64]  # [subgame] the same for the opponent; only a label
    first_entry: NDArray[np.int64]  # [subgame + 1] a subgame's entries are sorted by key
    entry_key: NDArray[np.uint16]  # [entry]
    entry_choice: NDArray[np.uint16]  # [entry] an action, or a subgame of the next standing
    entry_weight: NDArray[np.uint16]  # [entry] relative to the others with its key


def no_subgames() -> Subgames:
    """A table that is all fallback."""
    entries = (np.zeros(0, np.uint16) for _ in range(3))
    return Subgames(
        np.zeros(STANDINGS + 1, np.int32), np.zeros(0), np.zeros(0), np.zeros(1, np.int64), *entries
    )


def join_subgames(tables: Sequence[Subgames]) -> tuple[Subgames, NDArray[np.int32]]:
    """One set of arrays for them all, and each one's `first_page` in it."""
    distinct = {id(subgames): subgames for subgames in tables}
    first_subgames, parts, subgame, entry = {}, [], 0, 0
    for name, subgames in distinct.items():
        first_subgames[name] = subgames.first_page + subgame
        parts.append(subgames._replace(first_entry=subgames.first_entry[:-1] + entry))
        subgame, entry = subgame + len(subgames.own_belief), entry + len(subgames.entry_key)
    joined = Subgames(*map(np.concatenate, zip(*parts, strict=True)))
    joined = joined._replace(first_entry=np.append(joined.first_entry, entry))
    return joined, np.array([first_subgames[id(subgames)] for subgames in tables])


@portable
def row_of(subgames: Subgames, subgame: int, key: int) -> range:
    if subgame == NO_SUBGAME:
        return range(0, 0)
    return find_row(
        subgames.entry_key,
        int(subgames.first_entry[subgame]),
        int(subgames.first_entry[subgame + 1]),
        key,
    )


@portable
def subgame_actions(
    subgames: Subgames,
    subgame: int,
    position: Position,
    secret: int,
    actions: Buffer,
    chances: Buffer,
) -> tuple[int, bool]:
    """Fill in its actions and their chances. Returns how many, and if it is the fallback."""
    legal, count = skull.legal_actions(position, secret), 0
    for entry in row_of(subgames, subgame, key_of(position, secret)):
        action = int(subgames.entry_choice[entry])
        if action < skull.MAX_ACTIONS and legal >> action & 1:
            actions[count], chances[count] = action, float(subgames.entry_weight[entry])
            count += 1
    if count:
        return normalised(chances, count), False
    actions[0], chances[0] = fallback_action(position, secret), 1.0
    return 1, legal != 1 << actions[0]  # a forced move needs no row


@portable
def subgames_after(
    subgames: Subgames,
    subgame: int,
    end: Position,
    seat: int,
    has_skull: bool,
    choices: Buffer,
    chances: Buffer,
) -> int:
    """Fill in the lottery for the next round's subgame. With none, it is an entry subgame."""
    standing_index = index_of_standing(skull.standing_after(end), seat)
    count = list_next_subgames(
        subgames, subgame, key_of(end, 0), standing_index, has_skull, choices, chances
    )
    if count == 0:
        choices[0], chances[0] = (
            entry_subgame(subgames, standing_index, 1.0 if has_skull else 0.0, 0.5),
            1.0,
        )
    return max(count, 1)


@portable
def list_next_subgames(
    subgames: Subgames,
    subgame: int,
    key: int,
    standing_index: int,
    has_skull: bool,
    choices: Buffer,
    chances: Buffer,
) -> int:
    """The lottery under this key, for an owner with the skull or without."""
    count = 0
    for entry in row_of(subgames, subgame, key):
        following = int(subgames.first_page[standing_index]) + int(subgames.entry_choice[entry])
        if following < subgames.first_page[standing_index + 1]:
            belief = float(subgames.own_belief[following])
            chances[count] = int(subgames.entry_weight[entry]) * (
                belief if has_skull else 1 - belief
            )
            choices[count] = following
            count += chances[count] > 0
    return normalised(chances, count)


@portable
def entry_subgame(
    subgames: Subgames, standing_index: int, own_belief: float, opposing_belief: float
) -> int:
    """The subgame nearest these beliefs, the owner's own first."""
    nearest, least = NO_SUBGAME, np.inf
    for subgame in range(
        subgames.first_page[standing_index], subgames.first_page[standing_index + 1]
    ):
        distance = 1000 * abs(subgames.own_belief[subgame] - own_belief)
        distance += abs(subgames.opposing_belief[subgame] - opposing_belief)
        if distance < least:
            nearest, least = subgame, distance
    return nearest
