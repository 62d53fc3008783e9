"""A table of compiled Skull players of any kinds, for the kernel that plays whole matches."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_features import RangeSummary, likely_summary, summary_after
from bluffkit.players.cards.following import blank_rows
from bluffkit.players.cards.skull import SkullCardPolicy
from bluffkit.players.levels.skull import SkullLevel, with_heuristic
from bluffkit.players.skull.bot import Impressions, impressions_after
from bluffkit.players.skull.guests import chain_of
from bluffkit.players.skull.policy import FRESH, SkullBotPolicy
from bluffkit.players.skull.traits import Traits
from bluffkit.policies.blueprint_rows import Blueprints, join_blueprints
from bluffkit.policies.policy import Mix, new_mix
from bluffkit.policies.skull.subgames import Subgames, join_subgames, no_subgames
from bluffkit.policies.skull.table_policy import SkullTablePolicy
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.runtime.jit import step
from bluffkit.runtime.random import draw, pick

BOT, UNIFORM, TABLE, GUEST, CARD = range(5)


class Lineup(NamedTuple):
    """Kernels only read it, so threads share it."""

    kinds: NDArray[np.int64]  # [player]
    traits: tuple[Traits, ...]  # always MAX_PLAYERS, so that it compiles once
    subgames: Subgames  # every player's
    first_subgames: NDArray[np.int32]  # [player, standing + 1]
    blueprints: Blueprints  # a blueprint for each player
    cards: NDArray[np.int16]  # [player, rule, field]
    shares: NDArray[np.float64]  # [player] the share of a level's heuristic
    full_hand: int
    has_table: bool


class Batch(NamedTuple):
    lineup: Lineup
    seated: NDArray[np.int64]  # [seat] a player
    private: NDArray[np.int64]  # [seat]
    mix: Mix
    guests: Any


class Memories(NamedTuple):
    """What the bots and the tables each make of the moves so far."""

    impressions: Impressions
    summary: RangeSummary


def _kind_of(policy: Any) -> int:
    if isinstance(policy, SkullBotPolicy):
        return UNIFORM if policy.is_uniform else BOT
    return {SkullTablePolicy: TABLE, SkullCardPolicy: CARD}.get(type(policy), GUEST)


def lineup_of(policies: Sequence[Any]) -> tuple[Lineup, list[Any]]:
    """Also returns the policy of each player that is a guest."""
    traits, shares, policies = [Traits()] * skull.MAX_PLAYERS, np.zeros(len(policies)), [*policies]
    for player, level in enumerate(policies):
        if isinstance(level, SkullLevel):
            policies[player], shares[player], traits[player] = level
    kinds = list(map(_kind_of, policies))
    guests = [policy if _kind_of(policy) == GUEST else None for policy in policies]
    full_hand = next((each.full_hand for each in policies if _kind_of(each) != GUEST), 1)
    tables = [SkullTablePolicy(no_subgames(), full_hand)] * len(policies)
    cards = np.stack([blank_rows()] * len(policies))
    for player, policy in enumerate(policies):
        if kinds[player] == TABLE:
            tables[player] = policy
        elif kinds[player] == CARD:
            cards[player] = policy.rows
        elif kinds[player] != GUEST:
            traits[player] = policy.traits
    subgames, first_subgames = join_subgames([table.subgames for table in tables])
    blueprints = join_blueprints([table.blueprints for table in tables])
    lineup = Lineup(
        np.array(kinds),
        tuple(traits),
        subgames,
        first_subgames,
        blueprints,
        cards,
        shares,
        full_hand,
        TABLE in kinds,
    )
    return lineup, guests


def new_batch(lineup: Lineup, guests: Sequence[Any]) -> Batch:
    seated, private = np.zeros((2, len(lineup.kinds)), np.int64)
    return Batch(lineup, seated, private, new_mix(compiled=True), chain_of(guests))


@step
def begin_match(batch: Batch, opening: Position) -> Memories:
    """For the players in `seated`."""
    summary = likely_summary(opening.standing, batch.lineup.full_hand)
    for seat in range(len(batch.seated)):
        batch.private[seat] = batch.guests.take_seat(opening, batch.seated[seat], seat)
        if _is_table(batch, seat):
            batch.private[seat] = _table_at(batch, seat).first_private(opening, summary, seat)
    return Memories(FRESH, summary)


@step
def list_moves(
    batch: Batch, position: Position, memories: Memories, secret: int
) -> tuple[int, bool]:
    seat, private, mix = position.seat, batch.private[position.seat], batch.mix
    lineup, player = batch.lineup, batch.seated[seat]
    if _is_guest(batch, seat):
        count, is_fallback = batch.guests.moves_of(player, position, private, secret, mix)
    elif _is_table(batch, seat):
        table = _table_at(batch, seat)
        count, is_fallback = table.list_moves(position, memories.summary, private, secret, mix)
    elif lineup.kinds[player] == CARD:
        card = SkullCardPolicy(lineup.cards[player], lineup.full_hand)
        return card.list_moves(position, memories.impressions, private, secret, mix)
    else:
        return _bot_at(batch, seat).list_moves(position, memories.impressions, private, secret, mix)
    if lineup.shares[player] == 0:
        return count, is_fallback
    known, traits = 0 if is_fallback else count, lineup.traits[player]
    return with_heuristic(position, secret, lineup.shares[player], traits, known, mix), False


@step
def remember(batch: Batch, memories: Memories, before: Position, after: Position) -> Memories:
    batch.guests.watch(before, after)
    summary = (
        summary_after(memories.summary, before, after)
        if batch.lineup.has_table
        else memories.summary
    )
    return Memories(impressions_after(memories.impressions, before, after), summary)


@step
def end_round(
    batch: Batch, end: Position, memories: Memories, laid: int, kept: int, key: int
) -> None:
    """Each seat draws its next private number. The secrets are as laid, and as they are now."""
    for seat in range(len(batch.seated)):
        was, now, private, mix = (
            tally.count(laid, seat),
            tally.count(kept, seat),
            batch.private[seat],
            batch.mix,
        )
        if _is_guest(batch, seat):
            count = batch.guests.privates_of(batch.seated[seat], end, private, seat, was, now, mix)
        elif _is_table(batch, seat):
            count = _table_at(batch, seat).list_privates(
                end, memories.summary, private, seat, was, now, mix
            )
        else:
            count = _bot_at(batch, seat).list_privates(
                end, memories.impressions, private, seat, was, now, mix
            )
        batch.private[seat] = mix.moves[pick(mix.chances, count, draw(key, 2 + seat))]


@step
def _is_guest(batch: Batch, seat: int) -> bool:
    return bool(batch.lineup.kinds[batch.seated[seat]] == GUEST)


@step
def _is_table(batch: Batch, seat: int) -> bool:
    return bool(batch.lineup.kinds[batch.seated[seat]] == TABLE)


@step
def _table_at(batch: Batch, seat: int) -> SkullTablePolicy:
    lineup, player = batch.lineup, batch.seated[seat]
    subgames = Subgames(lineup.first_subgames[player], *lineup.subgames[1:])
    return SkullTablePolicy(subgames, lineup.full_hand, lineup.blueprints, player)


@step
def _bot_at(batch: Batch, seat: int) -> SkullBotPolicy:
    lineup, player = batch.lineup, batch.seated[seat]
    return SkullBotPolicy(lineup.traits[player], lineup.full_hand, lineup.kinds[player] == UNIFORM)
