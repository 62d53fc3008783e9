"""Score a solve against the bots as it goes, in a small share of its time."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

import pyspiel

from bluffkit.evaluation import references
from bluffkit.evaluation.exploitability import exploit
from bluffkit.evaluation.matches import play
from bluffkit.evaluation.runs.curve import WIN_HIGH, WIN_LOW, WIN_RATE, Row
from bluffkit.games.loading import load_game
from bluffkit.games.names import game_string, rules_of_game
from bluffkit.players.player import Player
from bluffkit.players.resolving import honest_bots, resolve_player
from bluffkit.policies.table import Bounds, Table
from bluffkit.rules.parameters import Rules
from bluffkit.runtime.progress import Progress, silent
from bluffkit.runtime.second_process import meanwhile
from bluffkit.runtime.threads import Workers

_SHARE = 0.05  # of the solve's time; the last scoring comes on top
_FIRST_SCORE = 0.25  # seconds
_LONG_ENOUGH = 20.0  # seconds
_SPACING = 1.3  # scores are evenly spread on a log axis
_COMPILED_SAMPLE, _PYTHON_SAMPLE = 2_000, 40


class Scorer:
    def __init__(
        self, game: pyspiel.Game, rules: Rules | None, seed: int, workers: Workers
    ) -> None:
        self._game, self._seed, self._workers = game, seed, workers
        self._bots = [resolve_player(name, game) for name in honest_bots(rules)]
        self._rules, self._due, self._sample = rules, _FIRST_SCORE, _COMPILED_SAMPLE

    def keep_to(self, seconds: float) -> None:
        """A solve of a few seconds has time for fewer matches."""
        self._sample = math.ceil(_COMPILED_SAMPLE * min(max(seconds / _LONG_ENOUGH, 0.1), 1))

    @contextmanager
    def warming_up(self, progress: Progress) -> Iterator[None]:
        """Be ready after the block. The first time, a spare core compiles while the block runs."""
        elsewhere = meanwhile(_compile_kernels, game_string(self._game))
        with elsewhere if self._bots and self._workers.count > 1 else nullcontext():
            yield
            self.play_once()
            self.references = self.bot_exploitability(progress)

    def play_once(self) -> None:
        for bot in self._bots[:1]:
            play(self._game, [bot] * self._game.num_players(), 1, self._seed, self._workers)

    def bot_exploitability(self, progress: Progress) -> dict[str, Bounds]:
        """A heads-up dice bot's takes a moment. A Skull bot's is known once `exploit` has run."""
        known, rules = {}, self._rules
        is_quick = rules and rules.players == 2 and rules.spec.roster.are_quickly_measured
        for bot in self._bots:
            bounds = references.recall(self._rules, bot.name)
            if bounds is None and is_quick:
                bounds = exploit(
                    self._game, bot.name, threads=self._workers.count, progress=progress
                ).exploitability
            if bounds is not None:
                known[bot.name] = bounds
        return known

    def winnings(self, table: Table, opponent: Player) -> Bounds:
        """A 95% interval for the table's mean payoff, with the opponent at every other seat."""
        seated = [resolve_player(table, self._game), *[opponent] * (self._game.num_players() - 1)]
        return Bounds(
            *play(self._game, seated, None, self._seed, self._workers).players[0].payoff_ci95
        )

    def if_due(self, seconds: float, table: Callable[[], Table]) -> Row:
        if not self._bots or seconds < self._due:
            return {}
        started = time.perf_counter()
        scores = self.score(table())
        self._due = max(_SPACING * seconds, seconds + (time.perf_counter() - started) / _SHARE)
        return scores

    def score(self, table: Table, progress: Progress = silent) -> Row:
        """One seat of the table, against a table of each bot."""
        if not self._bots:
            return {}
        player, others = resolve_player(table, self._game), self._game.num_players() - 1
        games = _PYTHON_SAMPLE if player.compiled is None else self._sample
        scores: Row = {}
        for number, bot in enumerate(self._bots):
            progress("Playing the bots", bot.name, number / len(self._bots))
            result = play(self._game, [player, *[bot] * others], games, self._seed, self._workers)
            figures = result.players[0].win_rate, *result.players[0].ci95
            for prefix, figure in zip((WIN_RATE, WIN_LOW, WIN_HIGH), figures, strict=True):
                scores[prefix + bot.name] = round(figure, 4)
        return scores


def _compile_kernels(name: str) -> None:
    """In the opposite order to `warming_up`, so that the two processes meet in the middle."""
    game = load_game(name)
    scorer = Scorer(game, rules_of_game(game), 0, Workers(1))
    scorer.bot_exploitability(silent)
    scorer.play_once()
