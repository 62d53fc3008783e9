"""Compiled matches of Skull, and what is counted about how each player plays."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.abstractions.pages import MAX_CHOICES, Pages, first_page_of, pages_after
from bluffkit.bots.skull_bot import NO_HABIT, Impressions, impressions_after
from bluffkit.bots.skull_players import TABLE, SkullPlayer, list_actions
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
BY_SCORE, BY_SURVIVAL, MOVES, FALLBACKS, COUNTS = range(8, 13)
_LOSSES, _MOVES = range(2)  # the streams of a deal


class _Room(NamedTuple):
    kinds: NDArray[np.int64]  # [player]
    traits: tuple[Traits, ...]  # always MAX_PLAYERS, so that it compiles once
    pages: tuple[Pages, Pages]  # tables play only heads-up
    start: skull.Standing
    carried: NDArray[np.int64]  # [seat] a page or a habit
    wins: NDArray[np.int64]  # [player] in this deal
    choices: NDArray[np.int64]
    chances: NDArray[np.float64]


def skull_batches(
    rules: SkullRules, players: Sequence[SkullPlayer], seed: int
) -> Callable[[int, int], Score]:
    """A function that plays the matches from one number, which begins a deal, up to another."""
    count = len(players)

    def play(first: int, end: int) -> Score:
        room = _Room(
            np.array([player.kind for player in players]),
            tuple(players[index % count].traits for index in range(skull.MAX_PLAYERS)),
            (players[0].pages, players[1].pages),
            rules.start,
            np.zeros(count, np.int64),
            np.zeros(count, np.int64),
            np.zeros(MAX_CHOICES, np.int64),
            np.zeros(MAX_CHOICES),
        )
        score = Score.zero(count, COUNTS)
        _play_deals(room, score, seed, first, end)
        score.pay(rules.payoffs, end - first)
        return score

    return play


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


@kernel
def _play_deals(room: _Room, score: Score, seed: int, first: int, end: int) -> None:
    seats = len(room.kinds)
    for number in range(first, end):
        rotation = number % seats
        winner = _play_match(room, score, mix(mix(0, seed), number - rotation), rotation)
        room.wins[(winner + rotation) % seats] += 1
        if rotation == seats - 1 or number == end - 1:
            close_deal(score, room.wins)


@step
def _play_match(room: _Room, score: Score, deal: int, rotation: int) -> int:
    seats, luck = len(room.kinds), mix(deal, _MOVES + rotation)
    for seat in range(seats):
        player = (seat + rotation) % seats
        is_table = room.kinds[player] == TABLE
        room.carried[seat] = (
            first_page_of(room.pages[player % 2], room.start, seat) if is_table else NO_HABIT
        )
    position, secrets, impressions = skull.opening(room.start), 0, Impressions(0, 0, 0, 0)
    while True:
        luck = mix(luck, 0)
        if position.phase == skull.LOSING:
            # The n-th disc that a seat loses is drawn alike in every rotation.
            loser = position.auction.bidder
            drawn = draw(
                mix(mix(deal, _LOSSES), loser), tally.count(position.standing.discs, loser)
            )
            is_skull = drawn < skull.chance_of_losing_skull(position, tally.count(secrets, loser))
            action = skull.GIVE_UP_SKULL if is_skull else skull.GIVE_UP_FLOWER
        else:
            secret = tally.count(secrets, position.seat)
            action = _choose(room, score, rotation, position, secret, impressions, draw(luck, 1))
        after, secrets_after = skull.after(position, secrets, action)
        _count_move(score, rotation, position, secrets, action, after)
        impressions = impressions_after(impressions, position, after)
        position, secrets = after, secrets_after
        if position.phase >= skull.SUCCEEDED:
            standing = skull.standing_after(position)
            if skull.is_won(standing):
                return standing.starter
            _turn_pages(room, rotation, position, secrets, luck)
            position, secrets = skull.opening(standing), skull.picked_up(secrets)


@step
def _choose(
    room: _Room,
    score: Score,
    rotation: int,
    position: Position,
    secret: int,
    impressions: Impressions,
    drawn: float,
) -> int:
    seat = position.seat
    index = (seat + rotation) % len(room.kinds)
    player = SkullPlayer(room.kinds[index], room.traits[index], room.pages[index % 2])
    count, is_fallback = list_actions(
        player, position, secret, impressions, room.carried[seat], room.choices, room.chances
    )
    action = int(room.choices[pick(room.chances, count, drawn)])
    score.conduct[index, FALLBACKS] += is_fallback
    if player.kind != TABLE and position.phase == skull.LAYING:
        room.carried[seat] = action
    return action


@step
def _turn_pages(room: _Room, rotation: int, end: Position, secrets: int, luck: int) -> None:
    for seat in range(len(room.kinds)):
        player = (seat + rotation) % len(room.kinds)
        if room.kinds[player] == TABLE:
            has_skull = tally.count(secrets, seat) != skull.NO_SKULL
            count = pages_after(
                room.pages[player % 2],
                room.carried[seat],
                end,
                seat,
                has_skull,
                room.choices,
                room.chances,
            )
            room.carried[seat] = room.choices[pick(room.chances, count, draw(luck, 2 + seat))]
