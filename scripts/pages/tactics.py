"""Where each of Skull's ten tactics is right, by the value of its move."""

import functools
import math
import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bluffkit.evaluation.arenas import play_policies
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.evaluation.runs.plots import drawing
from bluffkit.evaluation.tape import new_tape, recorded
from bluffkit.play.addresses import TRUSTS, address_of
from bluffkit.play.skull_spots import SkullSpot
from bluffkit.play.spots import advice_at
from bluffkit.players.skull.tactics import TACTICS, tactics_at
from bluffkit.policies.solved import SOLVED, load_solved
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.rules.skull.words import spell_action
from bluffkit.runtime.errors import listed
from bluffkit.runtime.intervals import Z95
from pages.common import RESULTS, SEED, STUDY

SIZES, GAMES, OCCASIONS = range(3, 7), 24, 50
CLOSE = 0.5  # points
_RIVALS = "people", "solvers"


class Occasion(NamedTuple):
    spot: SkullSpot
    moves: list[str]  # that the tactic calls for
    discs: int  # that the mover owns


def _occasions(rules: SkullRules) -> Iterator[tuple[str, Occasion]]:
    tape = new_tape(1_000 * GAMES)
    play_policies(rules, [load_solved(rules).policy] * rules.players, SEED, range(GAMES), tape=tape)
    match, firsts = SkullMatch.begin(rules), dict[int, int]()
    for action in recorded(tape).tolist():
        position = match.now.position
        seat, discs = position.seat, position.standing.discs
        if position.phase <= skull.BIDDING and tally.occupied(discs) > 2:
            for tactic, own in tactics_at(position, match.secret(seat), firsts.get(seat)).items():
                moves = list(map(spell_action, own))
                yield tactic, Occasion(SkullSpot.in_match(match), moves, tally.count(discs, seat))
        if position.phase == skull.LAYING:
            firsts[seat] = action
        match = match.after(action)
        if skull.is_won(match.now.position.standing):
            match, firsts = SkullMatch.begin(rules), {}


def _edge(tactic: str, occasion: Occasion, rivals: str) -> float:
    """In points of winning chance, over the best move that is not the tactic's."""
    values, chance = (
        advice_at(occasion.spot, SOLVED, trust=TRUSTS[rivals]).values,
        1 / occasion.discs,
    )
    if tactic == "blind":
        at_random = chance * values["skull"] + (1 - chance) * values["flower"]
        return 100 * (at_random - max(values.values()))
    others = [value for move, value in values.items() if move not in occasion.moves]
    return 100 * (max(values[move] for move in occasion.moves) - max(others))


@functools.cache
def _drawn() -> dict[str, list[Occasion]]:
    every = [each for players in SIZES for each in _occasions(SkullRules(players=players))]
    random.Random(SEED).shuffle(every)
    return {name: [each for its, each in every if its == name][:OCCASIONS] for name in TACTICS}


@functools.cache
def _edges(tactic: str, rivals: str) -> np.ndarray:
    return np.array([_edge(tactic, each, rivals) for each in _drawn()[tactic]])


def _margin(edges: np.ndarray) -> float:
    return Z95 * edges.std(ddof=1) / math.sqrt(len(edges))


def findings() -> Iterator[str]:
    means = {(name, rivals): _edges(name, rivals).mean() for name in TACTICS for rivals in _RIVALS}
    for rivals in _RIVALS:
        sound = [name for name in TACTICS if means[name, rivals] > -CLOSE]
        yield f"Among {rivals}, the [common tactics](#the-ten-tactics) that give up less than half a point on average are {listed(sound, 'and')}."
    costly = [name for name in TACTICS if all(means[name, rivals] < -2 for rivals in _RIVALS)]
    yield f"Against both, {listed(costly, 'and')} give up over two points of winning chance each time."


def lines() -> Iterator[str]:
    yield "\n## The ten tactics\n"
    yield "A tactic's *edge* is your chance of winning the match after its move, less that after the best"
    yield f"other move, in points. It is *right* where it trails by less than {CLOSE} of a point.\n"
    header = ["Tactic", "Right among people", "Edge", "Right among solvers", "Edge"]
    yield from markdown_table(header, map(_row, TACTICS))
    _draw()
    yield "\n![Each tactic's edge, among people and among solvers](skull-tactics.png)\n"
    yield f"Each tactic is priced by `advise` on {OCCASIONS} of its occasions, drawn from `solved`'s own matches at three to six"
    yield "players; ± is the 95% interval. Among people that is the default advice, and among solvers `--trust 0`."
    yield "The values assume that nobody has noticed a habit of yours. Each name opens the earliest of its occasions."


def _row(name: str) -> list[str]:
    spot, moves, _ = min(_drawn()[name], key=lambda each: len(each.spot.moves))
    cells = [f"[{name}]({STUDY}{address_of(spot, move=moves[0])}) {TACTICS[name]}"]
    for edges in (_edges(name, rivals) for rivals in _RIVALS):
        cells += [f"{(edges > -CLOSE).mean():.0%}", f"{edges.mean():+.1f} ± {_margin(edges):.1f}"]
    return cells


def _draw() -> None:
    order = sorted(TACTICS, key=lambda name: _edges(name, "people").mean())
    with drawing(RESULTS / "skull-tactics.png", (8, 4.2)) as figure:
        axes = figure.subplots()
        for shift, rivals in zip((0.14, -0.14), _RIVALS, strict=True):
            samples, heights = [_edges(name, rivals) for name in order], np.arange(len(order))
            means, margins = [each.mean() for each in samples], list(map(_margin, samples))
            axes.errorbar(means, heights + shift, None, margins, "o", label=f"Among {rivals}")
        axes.set_yticks(range(len(order)), order)
        axes.axvline(0, color="black", lw=0.8)
        axes.grid(axis="x", alpha=0.25)
        axes.set_xlabel("Points of winning chance over the best other move (95% bars)")
        axes.legend(loc="upper left")
