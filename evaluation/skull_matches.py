"""What is counted in a match of Skull about how each player plays."""

from typing import NamedTuple

import numpy as np
import pyspiel
from numpy.typing import NDArray

from bluffkit.evaluation.arenas import Arena
from bluffkit.evaluation.score import Score, ratio
from bluffkit.evaluation.tape import Tape, record
from bluffkit.players.playing import Choice, Watcher
from bluffkit.players.skull.batches import Batch, Round, lineup_of, new_batch
from bluffkit.rules import skull, tally
from bluffkit.rules.skull import Position
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.runtime.portable import implements, portable

ROUNDS, DISCS, SKULLS, BIDS, BLUFFS, CHALLENGES, FINAL_BIDS, SUCCESSES = range(8)
BY_SCORE, BY_SURVIVAL, MOVES, FALLBACKS = range(8, 12)


@implements(Watcher)
class SkullCounter(NamedTuple):
    score: Score
    tape: Tape  # every action, chance's included

    def see_choice(self, seating: Batch, state: Round, choice: Choice) -> None:
        self.score.conduct[seating.seated[state.position.seat], FALLBACKS] += choice.is_fallback
        record(self.tape, choice.move)
        _count_move(self.score, seating.seated, state.position, state.secrets, choice.move)


def count_action(
    score: Score, state: pyspiel.State, seated: NDArray[np.int64], action: int
) -> None:
    """For a match that is played through OpenSpiel."""
    match: SkullMatch = state.match
    _count_move(score, seated, match.now.position, match.now.secrets, action)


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
    score: Score, seated: NDArray[np.int64], before: Position, secrets: int, action: int
) -> None:
    conduct, after = score.conduct[seated[before.seat]], skull.after(before, secrets, action)[0]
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


ARENA = Arena(lineup_of, new_batch, SkullCounter, FALLBACKS + 1, count_action, describe_conduct)
