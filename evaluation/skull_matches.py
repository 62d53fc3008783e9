"""Compiled matches of Skull, and what is counted about how each player plays."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.abstractions.layers import Scratch, Shelf, join_shelves, new_scratch
from bluffkit.abstractions.pages import MAX_CHOICES, Pages, first_page_of, join_pages
from bluffkit.abstractions.skull_summary import (
    NO_READS,
    Reads,
    book_actions,
    next_pages,
    reads_after,
)
from bluffkit.bots.players import Player
from bluffkit.bots.skull_bot import NO_HABIT, Impressions, impressions_after
from bluffkit.bots.skull_players import FRESH, TABLE, SkullPlayer, list_actions
from bluffkit.bots.skull_tactics import (
    NO_OCCASION,
    NO_STREAK,
    NO_TACTIC,
    apply_tactic,
    streak_after,
)
from bluffkit.bots.skull_traits import Traits
from bluffkit.evaluation.score import Score, close_deal, ratio
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull import Position
from bluffkit.rules.skull_match import SkullMatch
from bluffkit.runtime.jit import kernel, step
from bluffkit.runtime.portable import portable
from bluffkit.runtime.random import draw, mix, pick

ROUNDS, DISCS, SKULLS, BIDS, BLUFFS, CHALLENGES, FINAL_BIDS, SUCCESSES = range(8)
BY_SCORE, BY_SURVIVAL, MOVES, FALLBACKS, OCCASIONS, AGREEMENTS = range(8, 14)
WINS_AT = AGREEMENTS + 1  # plus the seat
# Plus twice the kind of action, and 1 more if the mover's skull is down. A kind is a first flower,
# a first skull, a later flower, a later skull, an opening, a raise or a pass.
MOVES_OF_KIND = WINS_AT + skull.MAX_PLAYERS
FIRST_FLOWER, FIRST_SKULL, LATER_FLOWER, LATER_SKULL, OPENING, RAISE, PASS, KINDS = range(8)
COUNTS = MOVES_OF_KIND + 2 * KINDS
_LOSSES, _MOVES = range(2)  # the streams of a deal
_WRITTEN = ("carried", "streak", "wins", "choices", "chances")  # so each batch has its own


class Trial(NamedTuple):
    """A tactic for the first player: to keep to, or only to be compared with."""

    tactic: int = NO_TACTIC
    insists: bool = False


class _Room(NamedTuple):
    kinds: NDArray[np.int64]  # [player]
    traits: tuple[Traits, ...]  # always MAX_PLAYERS, so that it compiles once
    pages: Pages  # every player's
    first_pages: NDArray[np.int32]  # [player, chapter + 1]
    shelf: Shelf  # a book for each player
    trial: Trial
    start: skull.Standing
    carried: NDArray[np.int64]  # [seat] a page or a habit
    streak: NDArray[np.int64]  # [1] the first player's
    wins: NDArray[np.int64]  # [player] in this deal
    scratch: Scratch
    choices: NDArray[np.int64]
    chances: NDArray[np.float64]


class _Seen(NamedTuple):
    """What the bots and the tables each make of the moves so far."""

    impressions: Impressions
    reads: Reads


def skull_batches(
    rules: SkullRules, players: Sequence[Player], seed: int, trial: Trial | None = None
) -> Callable[[range], Score]:
    """A function that plays the matches of some numbers, of which the first begins a deal."""
    count, compiled = len(players), [cast(SkullPlayer, player.compiled) for player in players]
    pages, first_pages = join_pages([player.pages for player in compiled])
    shelf = join_shelves([player.shelf for player in players])
    room = _Room(
        np.array([player.kind for player in compiled]),
        tuple(compiled[index % count].traits for index in range(skull.MAX_PLAYERS)),
        pages,
        first_pages,
        shelf,
        trial or Trial(),
        rules.start,
        np.zeros(count, np.int64),
        np.zeros(1, np.int64),
        np.zeros(count, np.int64),
        new_scratch(compiled=True),
        np.zeros(MAX_CHOICES, np.int64),
        np.zeros(MAX_CHOICES),
    )
    return functools.partial(_play_batch, room, rules.payoffs, seed)


def _play_batch(room: _Room, payoffs: tuple[float, float], seed: int, numbers: range) -> Score:
    own: dict[str, Any] = {name: getattr(room, name).copy() for name in _WRITTEN}
    score = Score.zero(len(room.kinds), COUNTS)
    room = room._replace(scratch=new_scratch(compiled=True), **own)
    _play_deals(room, score, seed, numbers.start, numbers.stop)
    score.pay(payoffs, len(numbers))
    return score


def count_action(score: Score, state: pyspiel.State, rotation: int, action: int) -> None:
    """For a match that is played through OpenSpiel."""
    match: SkullMatch = state.match
    before, secrets, _ = match.now
    _count_move(score, rotation, before, secrets, action, skull.after(before, secrets, action)[0])


def describe_conduct(conduct: NDArray[np.int64], is_table: bool) -> dict[str, float | None]:
    described = {
        "discs_a_round": ratio(conduct[DISCS], conduct[ROUNDS]),
        "skull_rate": ratio(conduct[SKULLS], conduct[ROUNDS]),
        "bluff_rate": ratio(conduct[BLUFFS], conduct[BIDS]),
        "challenge_rate": ratio(conduct[CHALLENGES], conduct[ROUNDS]),
        "mean_final_bid": ratio(conduct[FINAL_BIDS], conduct[CHALLENGES]),
        "challenge_win_rate": ratio(conduct[SUCCESSES], conduct[CHALLENGES]),
        "wins_by_score": int(conduct[BY_SCORE]),
        "wins_by_survival": int(conduct[BY_SURVIVAL]),
    }
    if is_table:
        described["fallback_rate"] = ratio(conduct[FALLBACKS], conduct[MOVES])
    return described


@portable
def _count_move(
    score: Score, rotation: int, before: Position, secrets: int, action: int, after: Position
) -> None:
    seats = len(score.conduct)
    conduct = score.conduct[(before.seat + rotation) % seats]
    conduct[MOVES] += before.phase != skull.LOSING
    conduct[ROUNDS] += before.phase == skull.LAYING
    conduct[DISCS] += action in (skull.LAY_FLOWER, skull.LAY_SKULL)
    conduct[SKULLS] += action == skull.LAY_SKULL
    if before.phase <= skull.BIDDING:
        is_down = skull.IN_HAND < tally.count(secrets, before.seat) < skull.NO_SKULL
        conduct[MOVES_OF_KIND + 2 * _kind_of(before.phase, action) + is_down] += 1
    if action > skull.BID:
        secret, untouched = (
            tally.count(secrets, before.seat),
            tally.count(before.stacks, before.seat) - after.auction.bid,
        )
        conduct[BIDS] += 1
        conduct[BLUFFS] += max(untouched, skull.IN_HAND) < secret < skull.NO_SKULL
    if after.phase >= skull.SUCCEEDED:
        score.rounds[0] += 1
        conduct = score.conduct[(after.auction.bidder + rotation) % seats]
        conduct[CHALLENGES] += 1
        conduct[FINAL_BIDS] += after.auction.bid
        conduct[SUCCESSES] += after.phase == skull.SUCCEEDED
        standing = skull.standing_after(after)
        if skull.is_won(standing):
            way = BY_SCORE if skull.is_won_by_score(standing) else BY_SURVIVAL
            score.conduct[(standing.starter + rotation) % seats, way] += 1
            score.conduct[(standing.starter + rotation) % seats, WINS_AT + standing.starter] += 1


@portable
def _kind_of(phase: int, action: int) -> int:
    if action <= skull.LAY_SKULL:
        return action + (FIRST_FLOWER if phase == skull.LAYING else LATER_FLOWER)
    if phase == skull.OPENING:
        return OPENING
    return PASS if action == skull.PASS else RAISE


@kernel
def _play_deals(room: _Room, score: Score, seed: int, first: int, end: int) -> None:
    seats = len(room.kinds)
    for number in range(first, end):
        rotation = number % seats
        deal = mix(mix(0, seed), number - rotation)
        luck, has_table = mix(deal, _MOVES + rotation), _take_seats(room, rotation)
        position, secrets, seen = skull.opening(room.start), 0, _Seen(FRESH, NO_READS)
        while not skull.is_won(position.standing):
            luck = mix(luck, 0)
            if position.phase == skull.LOSING:
                # The n-th disc that a seat loses is drawn alike in every rotation.
                loser = position.auction.bidder
                nth = tally.count(position.standing.discs, loser)
                drawn = draw(mix(mix(deal, _LOSSES), loser), nth)
                action = skull.disc_lost(position, secrets, drawn)
            else:
                secret = tally.count(secrets, position.seat)
                action = _choose(room, score, rotation, position, secret, seen, luck)
            after, secrets_after = skull.after(position, secrets, action)
            _count_move(score, rotation, position, secrets, action, after)
            reads = reads_after(seen.reads, position, after) if has_table else seen.reads
            seen = _Seen(impressions_after(seen.impressions, position, after), reads)
            position, secrets = after, secrets_after
            if position.phase >= skull.SUCCEEDED:
                standing = skull.standing_after(position)
                if has_table and not skull.is_won(standing):
                    _turn_pages(room, rotation, position, secrets, reads, luck)
                position, secrets = skull.opening(standing), skull.picked_up(secrets)
        room.wins[(position.standing.starter + rotation) % seats] += 1
        if rotation == seats - 1 or number == end - 1:
            close_deal(score, room.wins)


@step
def _pages(room: _Room, player: int) -> Pages:
    return Pages(room.first_pages[player], *room.pages[1:])


@step
def _take_seats(room: _Room, rotation: int) -> bool:
    """Returns whether any is a table's."""
    has_table, room.streak[0] = False, NO_STREAK
    for seat in range(len(room.kinds)):
        player, room.carried[seat] = (seat + rotation) % len(room.kinds), NO_HABIT
        if room.kinds[player] == TABLE:
            has_table = True
            room.carried[seat] = first_page_of(_pages(room, player), room.start, seat)
    return has_table


@step
def _choose(
    room: _Room,
    score: Score,
    rotation: int,
    position: Position,
    secret: int,
    seen: _Seen,
    luck: int,
) -> int:
    seat, actions, chances = position.seat, room.choices, room.chances
    index = (seat + rotation) % len(room.kinds)
    player = SkullPlayer(room.kinds[index], room.traits[index], _pages(room, index))
    if tally.occupied(position.standing.discs) >= room.shelf.fewest[index]:
        count, is_fallback = book_actions(
            room.shelf, index, position, seen.reads, secret, room.scratch, actions, chances
        )
    else:
        count, is_fallback = list_actions(
            player, position, secret, seen.impressions, room.carried[seat], actions, chances
        )
    score.conduct[index, FALLBACKS] += is_fallback
    action = int(actions[pick(chances, count, draw(luck, 1))])
    if index == 0 and room.trial.tactic != NO_TACTIC:
        count, agreed = apply_tactic(
            room.trial.tactic, position, secret, room.streak[0], count, actions, chances
        )
        score.conduct[index, OCCASIONS] += agreed != NO_OCCASION
        score.conduct[index, AGREEMENTS] += draw(luck, -1) < agreed
        if room.trial.insists:
            action = int(actions[pick(chances, count, draw(luck, 1))])
        if position.phase == skull.LAYING:
            room.streak[0] = streak_after(room.streak[0], action)
    if player.kind != TABLE and position.phase == skull.LAYING:
        room.carried[seat] = action
    return action


@step
def _turn_pages(
    room: _Room, rotation: int, end: Position, secrets: int, reads: Reads, luck: int
) -> None:
    for seat in range(len(room.kinds)):
        player, choices, chances = (seat + rotation) % len(room.kinds), room.choices, room.chances
        if room.kinds[player] == TABLE:
            page, has_skull = room.carried[seat], tally.count(secrets, seat) != skull.NO_SKULL
            count = next_pages(
                _pages(room, player), page, end, reads, seat, has_skull, choices, chances
            )
            room.carried[seat] = choices[pick(chances, count, draw(luck, 2 + seat))]
