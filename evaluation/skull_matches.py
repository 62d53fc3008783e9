"""Compiled matches of Skull, and what is counted about how each player plays."""

from typing import Any

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.evaluation.score import Score, close_deal, ratio, seat_players
from bluffkit.evaluation.tape import Tape, new_tape, record
from bluffkit.players.skull import batches
from bluffkit.players.skull.batches import Batch, Lineup
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.runtime.jit import kernel
from bluffkit.runtime.portable import portable
from bluffkit.runtime.random import draw, mix, pick

ROUNDS, DISCS, SKULLS, BIDS, BLUFFS, CHALLENGES, FINAL_BIDS, SUCCESSES = range(8)
BY_SCORE, BY_SURVIVAL, MOVES, FALLBACKS = range(8, 12)
WINS_AT = FALLBACKS + 1  # plus the seat
COUNTS = WINS_AT + skull.MAX_PLAYERS
_LOSSES, _MOVES = range(2)  # the streams of a deal


def play_deals(
    rules: SkullRules,
    players: tuple[Lineup, list[Any]],
    score: Score,
    seed: int,
    numbers: range,
    shuffles: bool = False,
    tape: Tape | None = None,
) -> None:
    """The tape gets every action, chance's included."""
    tape = new_tape() if tape is None else tape
    batch, wins = batches.new_batch(*players), np.zeros(rules.players, np.int64)
    _play_deals(batch, rules.start, tape, score, wins, seed, numbers.start, numbers.stop, shuffles)


def count_action(
    score: Score, state: pyspiel.State, seated: NDArray[np.int64], action: int
) -> None:
    """For a match that is played through OpenSpiel."""
    match: SkullMatch = state.match
    before, secrets, _ = match.now
    _count_move(score, seated, before, secrets, action, skull.after(before, secrets, action)[0])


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
    score: Score,
    seated: NDArray[np.int64],
    before: Position,
    secrets: int,
    action: int,
    after: Position,
) -> None:
    conduct = score.conduct[seated[before.seat]]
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
        conduct = score.conduct[seated[after.auction.bidder]]
        conduct[CHALLENGES] += 1
        conduct[FINAL_BIDS] += after.auction.bid
        conduct[SUCCESSES] += after.phase == skull.SUCCEEDED
        standing = skull.standing_after(after)
        if skull.is_won(standing):
            way = BY_SCORE if skull.is_won_by_score(standing) else BY_SURVIVAL
            score.conduct[seated[standing.starter], way] += 1
            score.conduct[seated[standing.starter], WINS_AT + standing.starter] += 1


@kernel
def _play_deals(
    batch: Batch,
    start: skull.Standing,
    tape: Tape,
    score: Score,
    wins: NDArray[np.int64],
    seed: int,
    first: int,
    end: int,
    shuffles: bool,
) -> None:
    seats = len(batch.seated)
    for number in range(first, end):
        rotation = number % seats
        deal = mix(mix(0, seed), number - rotation)
        seat_players(batch.seated, deal, rotation, shuffles)
        stream, position, secrets = mix(deal, _MOVES + rotation), skull.opening(start), 0
        memories = batches.begin_match(batch, position)
        while not skull.is_won(position.standing):
            stream = mix(stream, 0)
            if position.phase == skull.LOSING:
                # The n-th disc that a seat loses is drawn alike in every rotation.
                loser = position.auction.bidder
                nth = tally.count(position.standing.discs, loser)
                drawn = draw(mix(mix(deal, _LOSSES), loser), nth)
                action = skull.disc_lost(position, secrets, drawn)
            else:
                player, secret = batch.seated[position.seat], tally.count(secrets, position.seat)
                count, is_fallback = batches.list_moves(batch, position, memories, secret)
                score.conduct[player, FALLBACKS] += is_fallback
                action = batch.mix.moves[pick(batch.mix.chances, count, draw(stream, 1))]
            record(tape, action)
            after, kept = skull.after(position, secrets, action)
            _count_move(score, batch.seated, position, secrets, action, after)
            memories = batches.remember(batch, memories, position, after)
            if after.phase >= skull.SUCCEEDED:
                standing = skull.standing_after(after)
                if not skull.is_won(standing):
                    batches.end_round(batch, after, memories, secrets, kept, stream)
                after, kept = skull.opening(standing), skull.picked_up(kept)
            position, secrets = after, kept
        wins[batch.seated[position.standing.starter]] += 1
        if rotation == seats - 1 or number == end - 1:
            close_deal(score, wins)
