"""What `exploit` hands to each way of measuring a player."""

from typing import NamedTuple

import pyspiel

from bluffkit.players.player import Player
from bluffkit.runtime.progress import Progress
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import Measurement
from bluffkit.solvers.sequence_form import profile


class Attack(NamedTuple):
    game: pyspiel.Game
    subject: Player
    matches: int | None  # for an attacker to train on
    workers: Workers
    progress: Progress

    def walk(self) -> Measurement:
        return profile.walk(self.game, self.subject.required_policy(), self.progress)
