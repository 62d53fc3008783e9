"""One `shark`, `solved` or `card` at a table of each kind of rival."""

import functools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyspiel

import bluffkit
from bluffkit.evaluation.benchmark.report import markdown_table
from bluffkit.evaluation.runs.plots import drawing
from bluffkit.games.loading import load_game
from bluffkit.players.levels.calibration import LEVELS
from bluffkit.players.resolving import honest_bots, resolve_player
from bluffkit.rules.parameters import parse_rules
from pages.common import RESULTS, SEED

LEAGUE = RESULTS / "league"
GAMES, SIZES = {"perudo": "Perudo", "skull": "Skull"}, (3, 4, 6)
MATCHES = {"shark": 120, "solved": 1_800, "card": 1_800}
CLOSER = 900  # matches of the shark, on a seed of their own, for a figure in the summary
OPPOSITES = {"perudo": ("hair-trigger", "slow-caller"), "skull": ("wall", "stacker")}
HEADS_UP = ("dice", "dice(wild=ones)", "perudo", "skull(players=2)")


class Share(NamedTuple):
    mean: float
    margin: float

    def __str__(self) -> str:
        return f"{self.mean:.2f} ± {self.margin:.2f}"


def kinds_of(game: str) -> dict[str, dict[str, str]]:
    """Each group's players, by name."""

    def cards(folder: Path) -> dict[str, str]:
        paths = sorted(folder.glob(f"{game}-*.toml"))
        return {path.stem.removeprefix(f"{game}-"): str(path) for path in paths}

    bots = honest_bots(parse_rules(game))
    trained = ["card", *["student"] * (game == "perudo")]
    return {
        "Open to tuning": {name: name for name in bots} | cards(LEAGUE),
        "Held out": cards(LEAGUE / "held-out"),
        "Made by optimising": {name: name for name in trained},
        "Others": {name: name for name in ("person", *LEVELS, "solved")},
    }


@functools.cache
def share(game: str, size: int, one: str, rival: Any, games: int, seed: int = SEED) -> Share:
    won = bluffkit.match(game, [one, *[rival] * (size - 1)], games=games, seed=seed).players[0]
    found = Share(size * won.win_rate, size * (won.ci95[1] - won.ci95[0]) / 2)
    print(game, size, one, rival, found, file=sys.stderr)
    return found


def lines() -> Iterator[str]:
    yield "# The league\n"
    yield "What one player wins at a table of one kind of rival, in fair shares: 1.00 is one match in n."
    yield f"± is the 95% interval, and the seeds, from {SEED} on, were used in no tuning."
    yield "[Players](../docs/players.md) describes `shark` and `person`. The rivals are the bots and"
    yield "[some cards](league), all written by a model and fitted to no human play. Those in"
    yield "[held-out](league/held-out) were written without sight of `person`, and `shark` was never tuned on them.\n"
    yield "![What solved, card and shark win at each table](league.png)\n"
    yield "## The shark in short\n"
    yield f"The hardest kind of a group is the one with the lowest figure below, played again for {CLOSER:,} matches.\n"
    rows = [row for game in GAMES for row in _summary(game)]
    yield from markdown_table(["Game", "Among", *(f"{n} players" for n in SIZES)], rows)
    yield "\nRivals who switch play one card for the first half of a usual match, and then its opposite:"
    pairs = (f"{' and '.join(OPPOSITES[game])} in {title}" for game, title in GAMES.items())
    yield f"{'; '.join(pairs)}."
    yield "The figure is the lower of the two orders.\n"
    yield "## Heads-up\n"
    yield "The share of matches that `shark` wins, and that `solved` wins.\n"
    yield from markdown_table(["Game", "Rival", "`shark`", "`solved`"], _heads_up())
    for game, title in GAMES.items():
        yield f"\n## {title}\n"
        header = [f"`{one}`, {size}" for one in MATCHES for size in SIZES]
        rows = [
            [group * (place == 0), name]
            + [
                str(share(game, n, one, rival, games))
                for one, games in MATCHES.items()
                for n in SIZES
            ]
            for group, kinds in kinds_of(game).items()
            for place, (name, rival) in enumerate(kinds.items())
        ]
        yield from markdown_table(["", "Among", *header], rows)
    _draw()


def hardest(game: str, size: int, kinds: dict[str, str]) -> str:
    return min(kinds, key=lambda name: share(game, size, "shark", kinds[name], MATCHES["shark"]))


def _summary(game: str) -> Iterator[list[str]]:
    def closer(size: int, rival: str, times: int = 1) -> Share:
        return share(game, size, "shark", rival, times * CLOSER, SEED + 1)

    for place, (group, kinds) in enumerate(list(kinds_of(game).items())[:-1]):
        names = {size: hardest(game, size, kinds) for size in SIZES}
        cells = [f"{closer(size, kinds[name])}, {name}" for size, name in names.items()]
        yield [GAMES[game] * (place == 0), f"the hardest of those {group.lower()}", *cells]
    yield ["", "fresh `person`s", *(str(closer(size, "person")) for size in SIZES)]
    yield ["", "`solved`", *(str(closer(size, "solved", size)) for size in SIZES)]
    yield ["", "rivals who switch", *(str(_switching(game, size)) for size in SIZES)]


class _Switcher(pyspiel.Bot):  # type: ignore[misc]
    def __init__(self, first: pyspiel.Bot, second: pyspiel.Bot, rounds: float) -> None:
        super().__init__()
        self._bots, self._rounds = (first, second), rounds

    def restart(self) -> None:
        pass

    def step(self, state: pyspiel.State) -> int:
        return int(self._bots[len(state.match.past) >= self._rounds].step(state))


def _switching(game: str, size: int) -> Share:
    cards = [str(LEAGUE / f"{game}-{name}.toml") for name in OPPOSITES[game]]
    loaded, found = load_game(f"{game}(players={size})"), []
    for order in (cards, cards[::-1]):
        half = bluffkit.match(game, ["shark", *order[:1] * (size - 1)], games=24).mean_rounds / 2
        players, seeds = [resolve_player(card, loaded) for card in order], iter(range(SEED, 10**9))

        def switcher(
            _: Any, seat: int, players: Any = players, half: float = half, seeds: Any = seeds
        ) -> _Switcher:
            first, second = (player.new_bot(seat, next(seeds)) for player in players)
            return _Switcher(first, second, half)

        found.append(share(game, size, "shark", switcher, 120))
    return min(found)


def _heads_up() -> Iterator[list[str]]:
    for game in HEADS_UP:
        bots = honest_bots(parse_rules(game))
        for place, bot in enumerate(bots if game.startswith("skull") else [*bots, "student"]):
            won = (
                share(game, 2, one, bot, games)
                for one, games in (("shark", 1_500), ("solved", 20_000))
            )
            cells = (f"{each.mean / 2:.1%} ± {50 * each.margin:.1f}" for each in won)
            yield [f"`{game}`" * (place == 0), bot, *cells]


def _draw() -> None:
    with drawing(RESULTS / "league.png", (11, 12)) as figure:
        grid = figure.subplots(len(GAMES), len(SIZES), sharey="row")
        for row, (game, title) in zip(grid, GAMES.items(), strict=True):
            groups = kinds_of(game)
            kinds = {
                name + " *" * (group == "Held out"): rival
                for group in groups
                for name, rival in groups[group].items()
            }
            for axes, size in zip(row, SIZES, strict=True):
                for (one, games), marker in zip(MATCHES.items(), "os^", strict=True):
                    means, margins = zip(
                        *(share(game, size, one, rival, games) for rival in kinds.values()),
                        strict=True,
                    )
                    axes.errorbar(
                        means, range(len(kinds)), xerr=margins, fmt=marker, markersize=4, label=one
                    )
                axes.axvline(1, color="0.4", linewidth=1)
                axes.set(title=f"{title}, {size} players", xlim=(0, size), ylim=(len(kinds), -1))
                axes.set_yticks(range(len(kinds)), list(kinds), fontsize="small")
                axes.grid(axis="y", color="0.92")
        figure.supxlabel(
            "Fair shares won at a table of each rival (* held out of tuning)", fontsize="medium"
        )
        figure.legend(
            *axes.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False
        )
