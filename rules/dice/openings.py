"""The start of a round that a person describes, with no match behind it."""

import functools
from collections import Counter

from bluffkit.rules import dice, tally
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.runtime.errors import InputError, check_whole

_REMEMBERED = 4096  # openings


@functools.lru_cache(_REMEMBERED)
def checked_opening(
    rules: DiceRules,
    counts: tuple[int, ...],
    opener: int,
    palifico: bool,
    lives: tuple[int, ...] | None,
) -> dice.Position:
    """It takes calza to be on offer wherever it may be, and nobody to have regained a die."""
    for count in counts:
        check_whole("a player's number of dice", count, 1, dice.MAX_DICE)
    start, in_order = rules.starting_dice, list(counts[opener:] + counts[:opener])
    pairs = zip(sorted(counts)[::-1], sorted(start)[::-1], strict=False)
    can_arise = 2 <= len(counts) <= len(start) and all(now <= first for now, first in pairs)
    can_arise &= not rules.lives or Counter(counts) <= Counter(start)
    if not can_arise or (rules.single_round and in_order != start):
        raise InputError(
            f"the table has no round of {'v'.join(map(str, in_order))} dice, from the opener on"
        )
    ladder, ledger = rules.start.ladder, rules.start.ledger
    if palifico and not rules.palifico:
        raise InputError("this game has no palifico; it needs palifico=true")
    if palifico and (len(counts) < 3 or counts[opener] > 1):
        raise InputError("a palifico round has three or more players, and its opener has one die")
    held = tally.pack(map(int, counts))
    ledger = ledger._replace(
        palificos=tally.pack(count > 1 for count in counts) if ledger.palificos else 0,
        full=tally.pack([rules.lives or max(start)] * len(counts)) if ledger.full else 0,
        lives=checked_lives(rules, len(counts), lives),
    )
    return dice.opening_with(ladder, ledger, held, opener, int(palifico))


def checked_lives(rules: DiceRules, players: int, lives: tuple[int, ...] | None) -> int:
    if lives is None:
        return tally.pack([rules.lives] * players)
    if not rules.lives:
        raise InputError("this game has no lives; it needs lives=2, say")
    if len(lives) != players:
        raise InputError(f"give the lives of all {players} players who are in, with yours first")
    for count in lives:
        check_whole("a player's number of lives", count, 1, rules.lives)
    return tally.pack(map(int, lives))
