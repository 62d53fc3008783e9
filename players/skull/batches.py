"""A table of compiled Skull players of any kinds, for the kernel that plays whole matches."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bluffkit.abstractions.skull_features import RangeSummary, likely_summary, summary_after
from bluffkit.players.cards.following import blank_rows
from bluffkit.players.cards.skull import SkullCardPolicy
from bluffkit.players.levels.skull import SkullLevel, with_heuristic
from bluffkit.players.people.family import draw_traits, whole_row
from bluffkit.players.people.skull import FAMILY, SkullPeople
from bluffkit.players.playing import Choice, Seating
from bluffkit.players.skull.bot import Impressions, impressions_after
from bluffkit.players.skull.guests import chain_of
from bluffkit.players.skull.policy import FRESH, SkullBotPolicy
from bluffkit.players.skull.traits import Traits
from bluffkit.policies.blueprint_rows import Blueprints, join_blueprints
from bluffkit.policies.policy import Mix, new_mix
from bluffkit.policies.skull.subgames import Subgames, join_subgames, no_subgames
from bluffkit.policies.skull.table_policy import SkullTablePolicy
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull import Position
from bluffkit.runtime.jit import as_index, step
from bluffkit.runtime.portable import implements
from bluffkit.runtime.random import draw, mix, pick

BOT, UNIFORM, TABLE, GUEST, CARD, PERSON = range(6)
_TRAITS, _LOSSES, _MOVES = -2, 0, 1  # the streams of a deal
_QUANTILES = FAMILY.quantiles
_DEAL, _STREAM = range(2)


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


class Round(NamedTuple):
    position: Position
    secrets: int
    laid: int  # the secrets before the last move, which at a round's end are as they were laid
    impressions: Impressions  # what the bots make of the moves so far
    summary: RangeSummary  # and what the tables do


@implements(Seating)
class Batch(NamedTuple):
    lineup: Lineup
    start: skull.Standing
    seated: NDArray[np.int64]  # [seat] a player
    private: NDArray[np.int64]  # [seat]
    luck: NDArray[np.int64]  # [_DEAL or _STREAM]
    mix: Mix
    people: SkullPeople  # a row for each seat
    guests: Any

    def begin(self, deal: int, rotation: int) -> Round:
        self.luck[_DEAL], self.luck[_STREAM] = deal, mix(deal, _MOVES + rotation)
        opening = skull.opening(self.start)
        summary = likely_summary(self.start, self.lineup.full_hand)
        for seat in range(len(self.seated)):
            self.private[seat] = self.guests.take_seat(opening, self.seated[seat], seat)
            if _is_table(self, seat):
                self.private[seat] = _table_at(self, seat).first_private(opening, summary, seat)
            elif self.lineup.kinds[self.seated[seat]] == PERSON:
                draw_traits(_QUANTILES, mix(mix(deal, _TRAITS), seat), self.people.traits[seat])
        return Round(opening, as_index(0), as_index(0), FRESH, summary)

    def turn(self, state: Round) -> int:
        return skull.turn(state.position)

    def secret_of(self, state: Round, seat: int) -> int:
        return tally.count(state.secrets, seat)

    def next_draw(self, state: Round) -> float:
        self.luck[_STREAM] = mix(self.luck[_STREAM], 0)
        if state.position.phase != skull.LOSING:
            return draw(self.luck[_STREAM], 1)
        loser = state.position.auction.bidder
        nth = tally.count(state.position.standing.discs, loser)
        return draw(mix(mix(self.luck[_DEAL], _LOSSES), loser), nth)

    def turn_number(self, state: Round) -> int:
        position, seat = state.position, state.position.seat
        has_bid = tally.count(state.impressions.bid, seat)
        kind = (position.phase * tally.SLOTS + tally.count(position.stacks, seat)) * 2 + has_bid
        repeats = has_bid * position.auction.bid
        if position.phase == skull.TURNING:
            repeats = tally.total(position.turned)
        return (kind * tally.SLOTS + seat) * skull.MAX_ACTIONS + repeats

    def choose(self, state: Round, drawn: float) -> Choice:
        if state.position.phase == skull.LOSING:
            return Choice(skull.disc_lost(state.position, state.secrets, drawn), 0, False, False)
        count, is_fallback = _list_moves(self, state)
        move = self.mix.moves[pick(self.mix.chances, count, drawn)]
        return Choice(move, count, False, is_fallback)

    def following(self, state: Round, move: int) -> Round:
        before, laid, _, impressions, summary = state
        after, secrets = skull.after(before, laid, move)
        self.guests.watch(before, after)
        if self.lineup.has_table:
            summary = summary_after(summary, before, after)
        return Round(after, secrets, laid, impressions_after(impressions, before, after), summary)

    def is_over(self, end: Round) -> bool:
        return skull.is_won(skull.standing_after(end.position))

    def has_won(self, end: Round, seat: int) -> bool:
        return skull.standing_after(end.position).starter == seat

    def next_opening(self, end: Round) -> Round:
        for seat in range(len(self.seated)):
            count, drawn = _list_privates(self, end, seat), draw(self.luck[_STREAM], 2 + seat)
            self.private[seat] = self.mix.moves[pick(self.mix.chances, count, drawn)]
        opening, secrets = skull.opening(skull.standing_after(end.position)), end.secrets
        return Round(opening, skull.picked_up(secrets), secrets, end.impressions, end.summary)

    def copy_memories(self, is_restoring: bool) -> None:
        self.guests.copy_memories(is_restoring)


def _kind_of(policy: Any) -> int:
    if isinstance(policy, SkullBotPolicy):
        return UNIFORM if policy.is_uniform else BOT
    kinds = {SkullTablePolicy: TABLE, SkullCardPolicy: CARD, SkullPeople: PERSON}
    return kinds.get(type(policy), GUEST)


def lineup_of(policies: Sequence[Any]) -> tuple[Lineup, list[Any]]:
    """Also returns the policy of each player that is a guest."""
    traits, shares, policies = [Traits()] * skull.MAX_PLAYERS, np.zeros(len(policies)), [*policies]
    for player, level in enumerate(policies):
        if isinstance(level, SkullLevel):
            policies[player], shares[player], traits[player] = level
    kinds = list(map(_kind_of, policies))
    guests = [policy if _kind_of(policy) == GUEST else None for policy in policies]
    full_hand = next((each.full_hand for each in policies if hasattr(each, "full_hand")), 1)
    tables = [SkullTablePolicy(no_subgames(), full_hand)] * len(policies)
    cards = np.stack([blank_rows()] * len(policies))
    for player, policy in enumerate(policies):
        if kinds[player] == TABLE:
            tables[player] = policy
        elif kinds[player] == CARD:
            cards[player] = policy.rows
        elif kinds[player] in (BOT, UNIFORM):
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


def new_batch(rules: SkullRules, players: tuple[Lineup, list[Any]]) -> Batch:
    (lineup, guests), (seated, private) = players, np.zeros((2, rules.players), np.int64)
    luck, own = np.zeros(2, np.int64), new_mix(compiled=True)
    people = FAMILY.people_at(np.zeros((rules.players, len(FAMILY.traits))))
    return Batch(lineup, rules.start, seated, private, luck, own, people, chain_of(guests))


@step
def _list_moves(batch: Batch, state: Round) -> tuple[int, bool]:
    position, secret = state.position, tally.count(state.secrets, state.position.seat)
    seat, private, mix = position.seat, batch.private[position.seat], batch.mix
    lineup, player = batch.lineup, batch.seated[seat]
    if _is_guest(batch, seat):
        count, is_fallback = batch.guests.moves_of(player, position, private, secret, mix)
    elif _is_table(batch, seat):
        table = _table_at(batch, seat)
        count, is_fallback = table.list_moves(position, state.summary, private, secret, mix)
    elif lineup.kinds[player] == CARD:
        card = SkullCardPolicy(lineup.cards[player], lineup.full_hand)
        return card.list_moves(position, state.impressions, private, secret, mix)
    elif lineup.kinds[player] == PERSON:
        return batch.people.list_moves(position, state.impressions, whole_row(seat), secret, mix)
    else:
        return _bot_at(batch, seat).list_moves(position, state.impressions, private, secret, mix)
    if lineup.shares[player] == 0:
        return count, is_fallback
    known, traits = 0 if is_fallback else count, lineup.traits[player]
    return with_heuristic(position, secret, lineup.shares[player], traits, known, mix), False


@step
def _list_privates(batch: Batch, end: Round, seat: int) -> int:
    """The chances of the seat's next private number."""
    laid, kept = tally.count(end.laid, seat), tally.count(end.secrets, seat)
    position, private, mix = end.position, batch.private[seat], batch.mix
    if _is_guest(batch, seat):
        player = batch.seated[seat]
        return int(batch.guests.privates_of(player, position, private, seat, laid, kept, mix))
    if _is_table(batch, seat):
        table = _table_at(batch, seat)
        return table.list_privates(position, end.summary, private, seat, laid, kept, mix)
    bot = _bot_at(batch, seat)
    return bot.list_privates(position, end.impressions, private, seat, laid, kept, mix)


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
