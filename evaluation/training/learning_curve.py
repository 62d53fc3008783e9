"""The student's scores as it learns, and their picture."""

from pathlib import Path

import numpy as np
from matplotlib.ticker import NullFormatter, PercentFormatter

from bluffkit.evaluation.matches import play
from bluffkit.evaluation.runs.curve import ITERATIONS, WIN_HIGH, WIN_LOW, WIN_RATE, Row
from bluffkit.evaluation.runs.plots import drawing
from bluffkit.evaluation.training.curriculum import COPYING_UPDATES
from bluffkit.games.loading import load_game
from bluffkit.players.dice.policy import HONEST_BOTS
from bluffkit.players.resolving import resolve_player, resolve_players
from bluffkit.players.student.network import Network
from bluffkit.policies.solved import SOLVED
from bluffkit.runtime.threads import Workers

OPPONENTS = (*HONEST_BOTS, SOLVED)
LOSSES = {"copying_loss": "copying the tables", "recognition_loss": "naming the opponent"}
_SAMPLE = 4_000


class Examiner:
    """Heads-up with five dice and nothing wild, on dice that practice never rolls."""

    def __init__(self, seed: int, workers: Workers) -> None:
        self._game, self._seed, self._workers = load_game("dice"), seed, workers
        self._opponents = resolve_players(OPPONENTS, self._game)

    def score(self, network: Network, games: int = _SAMPLE) -> Row:
        student, row = resolve_player(network, self._game), Row()
        for opponent in self._opponents:
            own = play(self._game, [student, opponent], games, self._seed, self._workers).players[0]
            figures = own.win_rate, *own.ci95
            for prefix, figure in zip((WIN_RATE, WIN_LOW, WIN_HIGH), figures, strict=True):
                row[prefix + opponent.name] = round(figure, 4)
        return row


def draw_learning_curve(rows: list[Row], out: Path) -> None:
    def column(name: str) -> np.ndarray:
        return np.array([row.get(name) for row in rows], float)

    updates = column(ITERATIONS)
    with drawing(out, (8.5, 6.5)) as figure:
        wins, losses = figure.subplots(2, sharex=True, height_ratios=(2, 1))
        for opponent in OPPONENTS:
            wins.plot(updates, column(WIN_RATE + opponent), marker=".", label=opponent)
            band = column(WIN_LOW + opponent), column(WIN_HIGH + opponent)
            wins.fill_between(updates, *band, alpha=0.2, lw=0)
        wins.set(ylim=(0, 1.02), ylabel="Matches won (95% band)")
        wins.set_title("The student heads-up, with five dice and nothing wild", loc="left")
        wins.yaxis.set_major_formatter(PercentFormatter(1))
        for (name, label), dashes in zip(LOSSES.items(), ("-", "--"), strict=True):
            losses.plot(updates, column(name), dashes, color="dimgrey", marker=".", label=label)
        losses.set(ylim=(0, None), ylabel="Cross-entropy (nats)", xlabel="Updates", xscale="log")
        losses.xaxis.set_major_formatter("{x:,.0f}")
        losses.xaxis.set_minor_formatter(NullFormatter())
        if updates[-1] > COPYING_UPDATES:
            wins.axvline(COPYING_UPDATES, color="black", lw=0.8, ls=":", label="play begins")
        for axes in (wins, losses):
            axes.grid(alpha=0.25)
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
