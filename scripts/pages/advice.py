"""How well the spot solver solves, how quickly, and what following its advice wins."""

import functools
import itertools
import random
import statistics
import sys
import time
from collections.abc import Iterator
from typing import Any

import loky
import numpy as np
import pyspiel

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.evaluation.benchmark.yardstick import Yardstick
from bluffkit.games.loading import load_game
from bluffkit.play.assumptions import USUAL_TRUST, Assumptions
from bluffkit.players.people.family import PERSON
from bluffkit.players.people.learning import begin, no_evidence
from bluffkit.players.rivals import Line, Rivals, root_of
from bluffkit.players.sampling import SamplingBot
from bluffkit.players.shark.seats import having_watched, new_shark, show_match
from bluffkit.policies.solved import SOLVED, table_for
from bluffkit.rules import skull, tally
from bluffkit.runtime.aligned import LANES, zero_rows
from bluffkit.runtime.jit import kernel
from bluffkit.solvers.search.dice.advising import stake
from bluffkit.solvers.spot.solving import QUICK, USUAL, Effort, Root, solve
from pages.common import SEED
from pages.league import LEAGUE, Share

SOLVED_IN = ("perudo(players=4)", "perudo(players=6)", "skull(players=6)")
SPOTS, CHECKED = 200, 40
LARGER = Effort(4 * USUAL.size, USUAL.stages, 2 * USUAL.passes)
TRUSTS, TUNING_SEED, TUNING_SPOTS = (0.0, 0.3, 0.6, 0.8, 0.95, 1.0), 1, 30
TUNED_ON = {"perudo": ("club-listener", "quick-caller"), "skull": ("trusting", "wall")}
HARDEST = {
    game: str(LEAGUE / "held-out" / f"{game}-{name}.toml")
    for game, name in (("perudo", "bluffer"), ("skull", "club-reader"))
}
MATCHES = 480


def lines() -> Iterator[str]:
    yield "# Advice for three or more\n"
    yield f"[The method](../docs/methods.md#advice) says how a spot is solved. The seed is {SEED}, and a point is 1% of the match.\n"
    yield "## How well, and how quickly\n"
    yield f"On {SPOTS} choices a game, drawn from matches among `person`s with three or more left. *Gain* is what a best"
    yield "response adds, where it may make any move at the root and any in the tree below. Its unit is the difference between"
    yield "losing the round and a rival's losing it. A time is that of a whole `advise` call on two cores, beside"
    yield "[the benchmark's](benchmark.md) yardstick Y. *Loss* is what the advice gives up by the values of a solve with"
    yield f"four times the tree and twice the passes, on {CHECKED} of the choices, so it covers what a small tree misses.\n"
    header = ["Game", "Mean gain", "Worst", "Median time", "Worst", "Mean loss, points", "Worst"]
    yield from markdown_table(header, map(_quality, SOLVED_IN))
    yield "\nNo move in a mix is worth more than 0.4 points less than the best, since any that is gets dropped.\n"
    yield "## Choosing the trust\n"
    yield f"The points that the advice gives up in a move, at a table of four whose real players are known, over {TUNING_SPOTS} choices"
    yield f"from their own matches on tuning's seed. It learns them as usual. The default is {USUAL_TRUST}.\n"
    rows = (
        _by_trust(game, rival) for game, cards in TUNED_ON.items() for rival in (*cards, SOLVED)
    )
    yield from markdown_table(["Game", "Among", *(f"{trust:g}" for trust in TRUSTS)], rows)
    yield "\n## Following it\n"
    yield f"Fair shares won at a table of four, over {MATCHES} matches, with the 95% interval. The player follows the default advice at a"
    yield "tenth of its work, and `solved` once two are left. The cards are those that [the shark](league.md) finds hardest at four.\n"
    cells = [(game, rival) for game in HARDEST for rival in (HARDEST[game], SOLVED)]
    shares = loky.get_reusable_executor().map(_following, cells)
    names = [[game, rival.rpartition(f"{game}-")[2].removesuffix(".toml")] for game, rival in cells]
    rows = ([*name, str(share)] for name, share in zip(names, shares, strict=True))
    yield from markdown_table(["Game", "Among", "It wins"], rows)


def _left_in(match: Any) -> int:
    return tally.occupied(
        match.now.position.standing.discs if hasattr(match, "now") else match.position.dice
    )


def _spots(name: str, player: str, count: int, seed: int) -> list[Any]:
    """Matches, each at a choice with three or more left."""
    game, draws, found = load_game(name), random.Random(seed), list[Any]()
    while len(found) < 10 * count:
        state, seats = game.new_initial_state(), range(game.num_players())
        bots = [bluffkit.make_bot(game, player, seat, draws.getrandbits(40)) for seat in seats]
        while not state.is_terminal() and _left_in(state.match) > 2:
            if state.is_chance_node():
                state.apply_action(draws.choices(*zip(*state.chance_outcomes(), strict=True))[0])
                continue
            found += [state.match] * (len(state.legal_actions()) > 1)
            state.apply_action(bots[state.current_player()].step(state))
    return draws.sample(found, count)


def _roots(match: Any) -> Any:
    """A function from the rivals to the root."""
    line = Line(*match.rules.spec.shark.line_in(match))
    return functools.partial(root_of, table_for(match.rules), line, having_watched(match).learner)


def _loss(root: Root, strategy: Any, values: Any) -> float:
    """In points, over the mover's whole range."""
    weights = root.ranges[root.game.mover(root.state)]
    held = (weights > 0) & strategy.any(axis=1)
    gaps = np.nanmax(values[held], axis=1) - np.nansum(values[held] * strategy[held], axis=1)
    return 100 * float(weights[held] @ gaps)


@kernel
def _fill_estimate(horizon: Any, state: Any, ranges: Any, values: Any) -> None:
    horizon.fill_estimate(state, 0, ranges, values)


def _stake(root: Root) -> float:
    state, (seat, *rivals) = root.state, root.horizon.seats_in(root.state)
    if hasattr(root.horizon, "worth"):
        return stake(state, root.horizon.worth[:, seat])
    ranges, values, worths = *zero_rows(2, root.game.seats, LANES), []
    ranges[:, : skull.SECRETS] = root.ranges
    for loser in (seat, *rivals):
        lost = state._replace(phase=skull.LOSING, auction=state.auction._replace(bidder=loser))
        _fill_estimate(
            root.horizon, lost._replace(seat=rivals[0] if loser == seat else seat), ranges, values
        )
        worths.append(float(ranges[seat] @ values[seat]))
    return statistics.fmean(worths[1:]) - worths[0]


def _quality(name: str) -> list[str]:
    matches, yardstick = _spots(name, PERSON, SPOTS, SEED), Yardstick()
    gains, seconds, losses = [], [], []
    for number, match in enumerate([matches[0], *matches]):  # the first loads the kernels
        spot, root = (
            match.rules.spec.spot.in_match(match),
            _roots(match)(Rivals(PERSON, USUAL_TRUST)),
        )
        if number % 50 == 0:
            yardstick.sample()
        started = time.perf_counter()
        advice = bluffkit.advise(spot.rules, spot.moves, **spot.keywords)
        seconds.append(time.perf_counter() - started)
        gains.append(advice.gain / _stake(root))
        if 0 < number <= CHECKED:
            losses.append(_loss(root, solve(root).strategy, solve(root, LARGER).values))
    times = (statistics.median(seconds[1:]), max(seconds[1:]))
    row = [
        f"`{name}`",
        *(f"{figure(gains[1:]):.3f}" for figure in (statistics.fmean, max)),
        *(f"{each:.2f} s, Y/{statistics.median(yardstick.samples) / each:.0f}" for each in times),
        *(f"{figure(losses):.2f}" for figure in (statistics.fmean, max)),
    ]
    print(row, file=sys.stderr)
    return row


def _by_trust(game: str, rival: str) -> list[str]:
    player, losses = rival if rival == SOLVED else str(LEAGUE / f"{game}-{rival}.toml"), []
    for match in _spots(f"{game}(players=4)", player, TUNING_SPOTS, TUNING_SEED):
        roots = _roots(match)
        known = roots(Assumptions(player).rivals(match.rules, 4))
        values = solve(known).values
        strategies = (solve(roots(Rivals(PERSON, trust))).strategy for trust in TRUSTS)
        losses.append([_loss(known, strategy, values) for strategy in strategies])
    row = [game, rival, *(f"{loss:.2f}" for loss in np.mean(losses, axis=0))]
    print(row, file=sys.stderr)
    return row


class _Advised(SamplingBot):
    def __init__(self, game: pyspiel.Game, seed: int) -> None:
        super().__init__(seed)
        rules = game.new_initial_state().match.rules
        self._solved, self._shark, self._seen = (
            bluffkit.make_policy(game, SOLVED),
            new_shark(rules),
            0,
        )
        begin(self._shark.learner, rules.public_game().opening(), no_evidence(rules), -1)

    def _chances(self, state: pyspiel.State) -> dict[int, float]:
        match = state.match
        if _left_in(match) == 2 or len(state.legal_actions()) == 1:
            return dict(self._solved.action_probabilities(state))
        part, self._seen = match.rules.spec.shark, show_match(self._shark, match, self._seen)
        line, rivals = Line(*part.line_in(match)), Rivals(PERSON, USUAL_TRUST)
        root = root_of(table_for(match.rules), line, self._shark.learner, rivals)
        row = solve(root, QUICK).strategy[part.secrets_in(match)[match.turn]]
        return {part.action_of(match, move): row[move] for move in np.flatnonzero(row).tolist()}


def _following(cell: tuple[str, str]) -> Share:
    (game, rival), seeds = cell, itertools.count(SEED)
    players = [lambda game, _: _Advised(game, next(seeds)), *[rival] * 3]
    won = bluffkit.match(game, players, games=MATCHES, seed=SEED, threads=1).players[0]
    return Share(4 * won.win_rate, 2 * (won.ci95[1] - won.ci95[0]))
