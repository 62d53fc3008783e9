"""`match` and `round_robin`: win rates with their confidence intervals."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pyspiel

from bluffkit.evaluation.arenas import arena_of, batch_player
from bluffkit.evaluation.openspiel_matches import play_through_openspiel
from bluffkit.evaluation.score import Score
from bluffkit.games.checks import playing
from bluffkit.games.loading import GameLike, load_game
from bluffkit.games.names import game_string, rules_of_game
from bluffkit.players.player import Player, PlayerSpec
from bluffkit.players.resolving import all_bots, resolve_players
from bluffkit.rules.parameters import Rules, rules_for_table
from bluffkit.runtime.cluster import open_workers
from bluffkit.runtime.errors import InputError, check_whole
from bluffkit.runtime.jit import announce_compiling
from bluffkit.runtime.progress import Progress, silent
from bluffkit.runtime.threads import Workers

MAX_GAMES = 10**12
MAX_SEED = 2**63 - 1
_COMPILED_GAMES, _PYTHON_GAMES = 100_000, 1_000  # by default
_COMPILED_BATCH, _PYTHON_BATCH, _SLOW_BATCH = 500, 20, 2  # deals between reports
_REMOTE_FACTOR = 10


@dataclass(frozen=True)
class PlayerResult:
    name: str
    wins: int
    win_rate: float
    ci95: tuple[float, float]
    mean_payoff: float
    payoff_ci95: tuple[float, float]
    cheats: bool
    conduct: dict[str, float | None]  # how it plays; None where it never had the occasion


@dataclass(frozen=True)
class MatchResult:
    game: str
    games: int
    mean_rounds: float
    players: list[PlayerResult]


@dataclass(frozen=True)
class RoundRobinResult:
    game: str
    games: int  # for each pairing
    fair_share: float  # a player's win rate among equals
    names: list[str]
    cheats: list[bool]
    # [row][column]: one seat of the row's player at a table of the column's; None on the diagonal
    win_rates: list[list[float | None]]
    ci95: list[list[tuple[float, float] | None]]
    ranking: list[tuple[str, float]]  # honest players by their mean against honest players


def match(
    game: GameLike,
    players: Sequence[PlayerSpec],
    *,
    games: int | None = None,
    fixed_order: bool = False,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> MatchResult:
    """Play one player a seat, rotating them through the seats with the same luck.

    Each set of rotations draws who sits after whom, unless the order is fixed. One of our games
    takes its size from the players, if it names none.
    """
    loaded = load_game(game)
    if isinstance(game, str) and len(players) > 1:
        loaded = load_game(rules_for_table(game, len(players)) or loaded)
    if len(players) != loaded.num_players():
        raise InputError(
            f"the game needs {loaded.num_players()} players, one a seat, not {len(players)}"
        )
    seated = resolve_players(players, loaded)
    _check_cluster(seated, cluster)
    with announce_compiling(progress), open_workers(threads, cluster) as workers:
        return play(loaded, seated, games, seed, workers, progress, not fixed_order)


def round_robin(
    game: GameLike,
    players: Sequence[PlayerSpec] = (),
    *,
    games: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> RoundRobinResult:
    """Play each player against a table of each other one. By default, all the game's bots."""
    loaded = load_game(game)
    name, seats, rules = game_string(loaded), loaded.num_players(), rules_of_game(loaded)
    entrants = resolve_players(players or all_bots(rules), loaded)
    if len(entrants) < 2 or seats < 2:
        raise InputError("a round robin needs at least two players, and a game with two seats")
    games = _usual_games(entrants) if games is None else games
    cells: dict[tuple[int, int], PlayerResult] = {}
    everyone = range(len(entrants))
    pairs = [(row, column) for row in everyone for column in everyone if row != column]
    _check_cluster(entrants, cluster)
    with announce_compiling(progress), open_workers(threads, cluster) as workers:
        for row, column in pairs:
            if (row, column) not in cells:
                table = [entrants[row], *[entrants[column]] * (seats - 1)]
                pairing, done = f"{table[0].name} against {table[1].name}", len(cells) / len(pairs)
                result = play(
                    loaded, table, games, seed, workers, _showing(progress, pairing, done)
                )
                cells[row, column] = result.players[0]
                if seats == 2:
                    cells[column, row] = result.players[1]
    honest = [index for index in everyone if not entrants[index].cheats]
    means = [
        (
            entrants[row].name,
            sum(cells[row, other].win_rate for other in honest if other != row) / (len(honest) - 1),
        )
        for row in honest
        if len(honest) > 1
    ]
    return RoundRobinResult(
        name,
        games,
        1 / seats if rules is None else rules.fair_share,
        [entrant.name for entrant in entrants],
        [entrant.cheats for entrant in entrants],
        [[cells[r, c].win_rate if r != c else None for c in everyone] for r in everyone],
        [[cells[r, c].ci95 if r != c else None for c in everyone] for r in everyone],
        sorted(means, key=lambda mean: -mean[1]),
    )


def _check_cluster(players: Sequence[Player], cluster: str | None) -> None:
    if cluster is not None and not _are_compiled(players):
        raise InputError("a cluster plays only our own games, between our bots and tables")


def _showing(progress: Progress, detail: str, fraction: float) -> Progress:
    return lambda stage, _, __: progress(stage, detail, fraction)


def play(
    game: pyspiel.Game,
    players: Sequence[Player],
    games: int | None,
    seed: int,
    workers: Workers,
    progress: Progress = silent,
    shuffles: bool = False,
) -> MatchResult:
    games = _usual_games(players) if games is None else games
    check_whole("games", games, 1, MAX_GAMES)
    check_whole("seed", seed, 0, MAX_SEED)
    games, seed = int(games), int(seed)  # a kernel would be compiled again for NumPy's
    name, compiled = game_string(game), _are_compiled(players)
    rules = rules_of_game(game)
    arena = arena_of(rules)

    def play_in_python(numbers: range) -> Score:
        score, first, end = Score.zero(len(players), arena.counts), numbers.start, numbers.stop
        return play_through_openspiel(game, players, seed, first, end, score, arena.watch, shuffles)

    play_batch: Callable[[range], Score] = play_in_python
    if compiled and rules is not None:
        policies = [player.for_arena for player in players]
        play_batch = batch_player(rules, policies, seed, bool(shuffles))
    deals = _SLOW_BATCH if _are_slow(players) else _COMPILED_BATCH if compiled else _PYTHON_BATCH
    with playing(name):
        total = play_batches(play_batch, len(players), games, workers, progress, compiled, deals)
    results = [
        PlayerResult(
            player.name,
            total.wins(index),
            total.wins(index) / games,
            total.interval(index, games),
            float(total.payoff[index]) / games,
            _payoff_interval(rules, total, index, games),
            player.cheats,
            arena.describe(total.conduct[index], player.table is not None and compiled),
        )
        for index, player in enumerate(players)
    ]
    return MatchResult(name, games, max(int(total.rounds[0]) / games, 1.0), results)


def play_batches(
    play_batch: Callable[[range], Score],
    seats: int,
    games: int,
    workers: Workers,
    progress: Progress = silent,
    compiled: bool = True,
    deals: int = _COMPILED_BATCH,
) -> Score:
    batch = seats * deals * (1 if workers.is_local else _REMOTE_FACTOR)
    stride, scores = batch * (8 * workers.slots if compiled else 1), list[Score]()
    for start in range(0, games, stride):
        progress("Playing", f"{start:,} of {games:,} matches", start / games)
        firsts = range(start, min(start + stride, games), batch)
        batches = [range(first, min(first + batch, games)) for first in firsts]
        scores += (workers.spread if compiled else workers.map)(play_batch, batches)
        scores = [functools.reduce(Score.plus, scores)]
    return scores[0]


def _payoff_interval(
    rules: Rules | None, total: Score, player: int, games: int
) -> tuple[float, float]:
    if rules is None:
        return total.payoff_interval(player, games)
    (lose, win), (low, high) = rules.payoffs, total.interval(player, games)
    return lose + low * (win - lose), lose + high * (win - lose)


def _are_compiled(players: Sequence[Player]) -> bool:
    return all(player.for_arena is not None for player in players)


def _are_slow(players: Sequence[Player]) -> bool:
    return any(player.is_slow for player in players)


def _usual_games(players: Sequence[Player]) -> int:
    return _COMPILED_GAMES if _are_compiled(players) and not _are_slow(players) else _PYTHON_GAMES
