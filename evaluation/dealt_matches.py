"""Matches of any `DealtGame`, in which only the rounds are counted."""

from typing import Any, NamedTuple

from bluffkit.evaluation.arenas import Arena
from bluffkit.evaluation.score import Score
from bluffkit.evaluation.tape import Tape
from bluffkit.players.dealt import lineup_of, new_batch
from bluffkit.players.playing import State, Watcher
from bluffkit.runtime.portable import implements


@implements(Watcher)
class RoundCounter(NamedTuple):
    score: Score
    tape: Tape

    def see_opening(self, seating: Any, state: State) -> None:
        self.score.rounds[0] += 1


def _count_action(score: Score, state: Any, seated: list[int], action: int) -> None:
    score.rounds[0] += not state.match.now.secrets


ARENA = Arena(lineup_of, new_batch, RoundCounter, watch=_count_action)
