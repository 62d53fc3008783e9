"""Where each of Skull's ten tactics is right, by the value of its move."""

import functools
import itertools
import math
import random
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bluffkit.evaluation.arenas import play_policies
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.evaluation.runs.plots import drawing
from bluffkit.evaluation.tape import new_tape, recorded
from bluffkit.play.skull_spots import SkullSpot
from bluffkit.play.spots import advice_at
from bluffkit.players.cards import skull as card
from bluffkit.players.cards.skull_words import SKULL_WORDS
from bluffkit.players.cards.vocabulary import ANY, Condition
from bluffkit.players.skull.bot import impressions_after
from bluffkit.players.skull.policy import FRESH
from bluffkit.players.skull.tactics import TACTICS, tactics_at
from bluffkit.policies.policy import new_mix
from bluffkit.policies.solved import SOLVED, load_solved
from bluffkit.rules import skull, tally
from bluffkit.rules.parameters import SkullRules
from bluffkit.rules.skull.match import SkullMatch
from bluffkit.rules.skull.words import spell_action
from bluffkit.runtime.intervals import Z95
from pages.common import RESULTS, SEED, study_link

SIZES, GAMES, OCCASIONS = range(3, 7), 24, 100
CLOSE = 0.5  # points
_FACTS = ("skull_down", "point", "bidder_point", "discs", "rival_points", "extra", "risk")
_FACTS += ("room", "waiting")
_LEAST_SHARE = 0.15  # of the occasions, that a kind of position must make up


class Occasion(NamedTuple):
    match: SkullMatch
    facts: dict[str, int]
    tactics: dict[str, list[int]]


class Verdict(NamedTuple):
    edges: np.ndarray  # on every occasion
    where: tuple[Condition, ...]
    there: np.ndarray  # the edges there, on the occasions that had no part in choosing `where`
    example: SkullSpot


def _occasions(rules: SkullRules) -> Iterator[Occasion]:
    tape, mix = new_tape(1_000 * GAMES), new_mix()
    play_policies(rules, [load_solved(rules).policy] * rules.players, SEED, range(GAMES), tape=tape)
    match, seen, firsts = SkullMatch.begin(rules), FRESH, {}
    for action in recorded(tape).tolist():
        position = match.now.position
        secret = match.secret(position.seat)
        if position.phase <= skull.BIDDING and tally.occupied(position.standing.discs) > 2:
            card.describe(position, seen, secret, mix)
            moment = next(m for m in SKULL_WORDS.moments.values() if m.number == position.phase)
            facts = {
                name: int(mix.scratch.features[SKULL_WORDS.facts[name].number])
                for name in _FACTS
                if name in moment.facts
            }
            yield Occasion(match, facts, tactics_at(position, secret, firsts.get(position.seat)))
        if position.phase == skull.LAYING:
            firsts[position.seat] = action
        after = skull.after(position, match.now.secrets, action)[0]
        match, seen = match.after(action), impressions_after(seen, position, after)
        if skull.is_won(match.now.position.standing):
            match, seen, firsts = SkullMatch.begin(rules), FRESH, {}


def _edge(tactic: str, occasion: Occasion) -> float:
    """In points of winning chance, over the best move that is not the tactic's."""
    values = advice_at(SkullSpot.in_match(occasion.match), SOLVED, trust=0).values
    own = [spell_action(action) for action in occasion.tactics[tactic]]
    if tactic == "blind":
        chance = 1 / occasion.facts["discs"]
        return 100 * (
            chance * values["skull"] + (1 - chance) * values["flower"] - max(values.values())
        )
    others = [value for move, value in values.items() if move not in own]
    return 100 * (max(values[move] for move in own) - max(others))


def _holds(where: tuple[Condition, ...], occasions: list[Occasion]) -> np.ndarray:
    return np.array(
        [
            all(fact in each.facts and low <= each.facts[fact] <= high for fact, low, high in where)
            for each in occasions
        ]
    )


def _verdict(tactic: str, occasions: list[Occasion]) -> Verdict:
    edges, half = np.array([_edge(tactic, each) for each in occasions]), len(occasions) // 2
    tests = [
        test
        for fact, value in sorted({pair for each in occasions for pair in each.facts.items()})
        for test in (Condition(fact, -ANY, value), Condition(fact, value + 1, ANY))
    ]
    holds = {(test,): _holds((test,), occasions) for test in tests}
    for first, second in itertools.combinations(tests, 2):
        if first.fact != second.fact:
            holds[first, second] = holds[(first,)] & holds[(second,)]

    def merit(where: tuple[Condition, ...]) -> float:
        there = edges[:half][holds[where][:half]]
        return there.mean() - 0.1 * len(where) if len(there) > _LEAST_SHARE * half else -math.inf

    where = max(holds, key=merit)
    places = sorted(np.flatnonzero(holds[where]), key=lambda place: -edges[place])
    # Of the clearer cases, the one that comes earliest in a match is the easiest to follow.
    clear = (occasions[place].match for place in places[: 1 + len(places) // 4])
    example = SkullSpot.in_match(min(clear, key=lambda match: len(match.past)))
    return Verdict(edges, where, edges[half:][holds[where][half:]], example)


@functools.cache
def verdicts() -> dict[str, Verdict]:
    every = [each for players in SIZES for each in _occasions(SkullRules(players=players))]
    random.Random(SEED).shuffle(every)
    by_tactic = defaultdict(list)
    for occasion in every:
        for tactic in occasion.tactics:
            by_tactic[tactic].append(occasion)
    return {tactic: _verdict(tactic, by_tactic[tactic][:OCCASIONS]) for tactic in TACTICS}


def _margin(edges: np.ndarray) -> float:
    return Z95 * edges.std(ddof=1) / math.sqrt(len(edges))


def _cells(edges: np.ndarray) -> list[str]:
    return [f"{(edges > -CLOSE).mean():.0%}", f"{edges.mean():+.1f} ± {_margin(edges):.1f}"]


def lines() -> Iterator[str]:
    yield "## The ten tactics\n"
    yield "A tactic's *edge* is your chance of winning the match after its move, less that after the best"
    yield f"other move, in points. It is *right* where it trails by less than {CLOSE} of a point.\n"
    rows = (
        [
            f"**{name}** {TACTICS[name]}",
            *_cells(edges),
            f"[{SKULL_WORDS.sentence(where)}]({study_link(example)})",
            *_cells(there),
        ]
        for name, (edges, where, there, example) in verdicts().items()
    )
    head = ["Tactic", "Right", "Mean edge", "It does best when", "Right there", "Edge there"]
    yield from markdown_table(head, rows)
    _draw()
    yield "\n![Each tactic's edge, everywhere and where it does best](skull-tactics.png)\n"
    yield f"Each tactic is priced by `advise --trust 0` on {OCCASIONS} of its occasions, drawn from `solved`'s own matches"
    yield "at three to six players; ± is the 95% interval. One half of them picks the kind of position, and"
    yield "the other gives its figures. The values assume that nobody has noticed a habit, and that the"
    yield "rivals are solvers. [The card's words](../docs/cards.md#skull)"
    yield "are used, and each link opens a clear case, where the board's own advice is against people."


def _draw() -> None:
    order = sorted(verdicts().items(), key=lambda pair: pair[1].there.mean())
    with drawing(RESULTS / "skull-tactics.png", (8, 4.2)) as figure:
        axes = figure.subplots()
        for shift, field, label in (
            (-0.14, 0, "On every occasion"),
            (0.14, 2, "Where it does best"),
        ):
            samples = [verdict[field] for _, verdict in order]
            means, margins = [each.mean() for each in samples], list(map(_margin, samples))
            axes.errorbar(means, np.arange(len(order)) + shift, None, margins, "o", label=label)
        axes.set_yticks(range(len(order)), [name for name, _ in order])
        axes.axvline(0, color="black", lw=0.8)
        axes.grid(axis="x", alpha=0.25)
        axes.set_xlabel("Points of winning chance over the best other move (95% bars)")
        axes.legend(loc="upper left")
