from pathlib import Path

import own_game
import pyspiel
import pytest
from oracles import exact_win_rate

import bluffkit
from bluffkit import InputError
from bluffkit.games.loading import load_game

TABLES = [
    ("dice(players=3,dice=2,wild=ones)", ["gambler", "teacher", "stranger"]),
    ("dice(players=3,dice=2,single_round=true)", ["fool", "sailor", "captain"]),
    ("skull(flowers=2)", ["habit", "bluffer", "uniform"]),
]


@pytest.mark.parametrize(("name", "players"), TABLES)
def test_a_seed_gives_one_result_at_any_thread_count(name, players):
    alone, shared = (bluffkit.match(name, players, games=10_001, seed=3, threads=n) for n in (1, 3))
    assert alone == shared
    assert alone != bluffkit.match(name, players, games=10_001, seed=4)
    assert sum(player.wins for player in alone.players) == 10_001 * (2 if "single" in name else 1)
    assert sum(player.mean_payoff for player in alone.players) == pytest.approx(0)


@pytest.mark.parametrize(("name", "players"), TABLES)
@pytest.mark.slow
def test_compiled_matches_agree_with_openspiels_game_and_bots(name, players):
    def in_python(game, seat, seeds=iter(range(10**6))):  # noqa: B008
        return bluffkit.make_bot(game, players[0], seat, next(seeds))

    slow = bluffkit.match(name, [in_python, *players[1:]], games=1500)
    fast = bluffkit.match(name, players, games=150_000)
    assert slow.mean_rounds == pytest.approx(fast.mean_rounds, rel=0.03)
    for one, other in zip(slow.players, fast.players, strict=True):
        assert one.win_rate == pytest.approx(other.win_rate, abs=0.04)
        for figure, value in other.conduct.items():
            if figure.endswith("rate"):
                assert one.conduct[figure] == pytest.approx(value, abs=0.04), figure


@pytest.mark.parametrize(
    ("name", "players"),
    [
        ("dice(dice_by_seat=2v1,sides=3)", ["fool", "gambler"]),
        ("skull(players=2,flowers=1,wins=1)", ["habit", "blind"]),
    ],
)
@pytest.mark.slow
def test_intervals_cover_the_exact_win_rate_95_times_in_100(name, players):
    exact = exact_win_rate(load_game(name), *(bluffkit.make_policy(name, bot) for bot in players))
    intervals = [
        bluffkit.match(name, players, games=1000, seed=seed).players[0].ci95 for seed in range(600)
    ]
    assert 0.92 < sum(low <= exact <= high for low, high in intervals) / 600 < 0.98


def test_rotations_replay_the_same_dice():
    first, second = bluffkit.match("dice", ["sailor", "sailor"], games=2000).players
    assert first.wins == second.wins == 1000
    assert first.ci95[1] - first.ci95[0] < 0.005


def test_conduct_is_counted_as_documented():
    captain, sailor = bluffkit.match("dice", ["captain", "sailor"], games=2000).players
    assert captain.cheats
    assert not sailor.cheats
    assert captain.conduct["challenge_accuracy"] > 0.99
    assert sailor.conduct["bluff_rate"] < captain.conduct["bluff_rate"]
    for player in bluffkit.match("skull", ["counter", "decoy", "uniform"], games=900).players:
        assert player.conduct["wins_by_score"] + player.conduct["wins_by_survival"] == player.wins


def test_any_openspiel_game_can_be_played(solve):
    table = solve("leduc_poker").table
    result = bluffkit.match("leduc_poker", [table, own_game.Timid], games=400)
    assert 0.2 < result.players[0].payoff_ci95[0] < result.players[0].mean_payoff


def test_files_that_share_a_name_stay_apart(solve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, index in (("low", 0), ("high", -1)):
        (tmp_path / folder).mkdir()
        source = Path(own_game.__file__).read_text().replace("actions()[0]", f"actions()[{index}]")
        (tmp_path / folder / "json.py").write_text(source.rpartition("pyspiel.register_game")[0])
    low, high = bluffkit.match(
        "dice", ["low/json.py:Timid", "high/json.py:Timid"], games=10
    ).players
    assert low.conduct["challenge_rate"] > 0.9
    assert high.conduct != low.conduct

    table = bluffkit.solve("dice(dice=1)", out="sailor").table
    run, bot = bluffkit.match("dice(dice=1)", [table.parent, "sailor"], games=10).players
    assert "off_tree_rate" in run.conduct
    assert "off_tree_rate" not in bot.conduct


def test_our_game_in_openspiels_cache_is_the_same_game():
    cached = pyspiel.convert_to_cached_tree(load_game("dice(dice=1,sides=2)"))
    assert bluffkit.match(cached, [own_game.Timid, "fool"], games=4).games == 4


def test_a_users_bot_that_moves_illegally_is_named():
    class Rogue(own_game.Timid):
        def step(self, state):
            return 999

    with pytest.raises(InputError, match="Rogue chose the action 999"):
        bluffkit.match("dice", [Rogue, "fool"])


def test_wrong_players_get_a_line_that_names_the_cause(solve):
    table = solve("dice(dice=1)", iterations=1).table
    for game, players, reason in [
        ("dice", ["sailer", "fool"], "did you mean sailor"),
        ("dice", ["counter", "fool"], "its bots are fool, sailor"),
        ("dice", ["fool"], "needs 2 players, one a seat, not 1"),
        (
            "dice(dice=1,wild=ones)",
            [table, "fool"],
            "solved with wild=none, but this game has wild=ones",
        ),
        ("kuhn_poker", [table, "uniform"], "solved for bluffkit_liars_dice"),
        ("kuhn_poker", [pyspiel.make_uniform_random_bot(0, 1), "uniform"], "keeps one seat"),
        ("dice", [lambda: None, "fool"], "cannot call <lambda> with"),
        ("dice", [lambda game, seat: None, "fool"], "must give a pyspiel.Bot"),
        ("mfg_crowd_modelling", ["uniform"], "mean-field"),
        ("dice(sides=4)", ["solved", "fool"], "bluffkit solve"),
    ]:
        with pytest.raises(InputError, match=reason):
            bluffkit.match(game, players)


@pytest.mark.parametrize(
    ("game", "players"),
    [
        pytest.param("perudo", ["solved", *["sailor"] * 3], marks=pytest.mark.thorough),
        ("skull", ["habit", *["turtle"] * 4]),
    ],
)
@pytest.mark.slow
def test_copies_of_a_bot_win_alike_unless_the_order_is_fixed(game, players):
    drawn, fixed = (
        bluffkit.match(game, players, games=20_000, fixed_order=is_fixed).players[1:]
        for is_fixed in (False, True)
    )
    assert max(copy.ci95[0] for copy in drawn) < min(copy.ci95[1] for copy in drawn)
    assert max(copy.ci95[0] for copy in fixed) > min(copy.ci95[1] for copy in fixed)


@pytest.mark.parametrize(("is_fixed", "orders"), [(False, 24), (True, 4)])
def test_through_openspiel_every_seating_comes_up(is_fixed, orders):
    seated = []

    def named(name):
        return lambda game, seat: seated.append(name) or own_game.Timid(game, seat)

    bluffkit.match(
        "kuhn_poker(players=4)", list(map(named, "abcd")), games=200, fixed_order=is_fixed
    )
    assert len({tuple(seated[at : at + 4]) for at in range(0, len(seated), 4)}) == orders


def test_a_match_takes_its_size_from_the_players_unless_the_game_has_one():
    assert len(bluffkit.match("skull", ["habit", "blind"], games=2).players) == 2
    assert "players=3" in bluffkit.match("perudo(dice=1)", ["fool"] * 3, games=3).game
    with pytest.raises(InputError, match="needs 4 players, one a seat, not 3"):
        bluffkit.match("perudo(players=4)", ["fool"] * 3)
