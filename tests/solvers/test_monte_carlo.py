import pytest
from positions import played_states

import bluffkit
from bluffkit import InputError
from bluffkit.cli.words import describe_solve
from bluffkit.games.loading import load_game
from bluffkit.runtime.progress import SIZE
from bluffkit.solvers import attacked

pytestmark = pytest.mark.slow

SMALL_ROUND = "dice(players=3,dice=1,sides=3,single_round=true)"
SMALL_SKULL = "skull(players=2,flowers=1,wins=1)"


def exact(game, player):
    return bluffkit.exploit(game, player, engine="sequence_form")


@pytest.mark.slow
def test_with_no_abstraction_it_closes_in_on_the_published_value(solve):
    game = "dice(dice=1,sides=4,bidding=quantity_first,single_round=true)"
    runs = (solve(game, abstraction="exact", iterations=n, threads=1) for n in (4_000, 400_000))
    few, many = (exact(game, run.table) for run in runs)
    assert many.exploitability.upper < min(few.exploitability.upper / 4, 0.02)
    assert many.value.lower - 1e-9 <= -1 / 8 <= many.value.upper + 1e-9


# Skull's rows forget who may have lost a skull, so past some 10,000 matches its play only cycles.
@pytest.mark.parametrize(
    ("game", "matches", "share"),
    [
        (SMALL_ROUND, 100_000, 0.1),
        (SMALL_SKULL, 10_000, 0.35),
    ],
)
@pytest.mark.slow
@pytest.mark.thorough
def test_self_play_learns_to_be_far_less_exploitable_than_chance(solve, game, matches, share):
    runs = (solve(game, abstraction="fine", iterations=n, threads=1) for n in (100, matches))
    early, late = (exact(game, run.table).exploitability.upper for run in runs)
    assert late < share * exact(game, "uniform").exploitability.upper < early


@pytest.mark.thorough
def test_a_small_game_meets_a_target_only_by_its_exact_figure(solve):
    missed, met = (
        solve(SMALL_ROUND, abstraction="exact", target=target, iterations=70_000, threads=1)
        for target in (0.002, 0.05)
    )
    for run in (missed, met):
        assert run.exploitability.exact
        assert run.exploitability.upper == pytest.approx(
            exact(run.game, run.table).exploitability.upper
        )
    assert (missed.stopped_by, met.stopped_by) == ("iterations", "target")
    assert 0.002 < missed.exploitability.upper < met.exploitability.upper <= 0.05


@pytest.mark.slow
@pytest.mark.thorough
def test_a_lower_bound_never_meets_a_target(solve, monkeypatch):
    monkeypatch.setattr(attacked, "_LEAST_EFFORT", 0.0)
    run = solve("dice(players=3,dice=3)", engine="monte_carlo", target=0.9)
    assert run.exploitability.upper is None
    assert run.shortfall < 0.9
    assert run.stopped_by == "stalled"
    said = " ".join(describe_solve(run))
    assert "The attacker found less than the target of 0.9. That proves nothing" in said
    assert "Reached" not in said


@pytest.mark.slow
@pytest.mark.thorough
def test_a_seed_repeats_on_one_thread_and_another_differs(solve):
    first, again, other = (
        solve(
            "skull", engine="monte_carlo", iterations=1500, threads=1, seed=seed
        ).table.read_bytes()
        for seed in (7, 7, 8)
    )
    assert first == again != other


def test_with_no_shipped_heads_up_table_it_solves_one_first(tmp_path):
    stages = []
    run = bluffkit.solve(
        "dice(dice_by_seat=2v1v2,sides=4)",
        engine="monte_carlo",
        iterations=3000,
        out=tmp_path,
        progress=lambda stage, *_: stages.append(stage),
    )
    order = [stages.index(stage) for stage in (SIZE, "Solving the heads-up game", "Solving")]
    assert order == sorted(order)
    played = bluffkit.match(run.game, [run.table, "fool", "fool"], games=3000).players[0]
    assert played.ci95[0] > 1 / 3
    assert played.conduct["fallback_rate"] < 0.01 < played.conduct["off_tree_rate"]


@pytest.mark.parametrize(
    "game",
    [
        "dice(players=3,dice=2,wild=ones)",
        pytest.param("skull(players=3)", marks=pytest.mark.thorough),
    ],
)
@pytest.mark.slow
def test_compiled_matches_and_openspiel_agree_on_a_multiplayer_table(game):
    policy = bluffkit.make_policy(game, "solved")
    compiled = bluffkit.match(game, ["solved", "uniform", "solved"], games=30_000).players
    slow = bluffkit.match(game, [policy, "uniform", policy], games=300).players
    for fast, plain in zip(compiled, slow, strict=True):
        assert abs(fast.win_rate - plain.win_rate) < plain.ci95[1] - plain.ci95[0]
        assert fast.conduct["bluff_rate"] == pytest.approx(plain.conduct["bluff_rate"], abs=0.05)


@pytest.mark.parametrize("game", ["dice(players=5,wild=ones)", "skull(players=4)"])
def test_a_multiplayer_table_sees_only_its_own_secrets(game):
    table = bluffkit.load_solved(game)
    policy = table.to_openspiel(load_game(game))
    for state in played_states(table, 60):
        twin = state.resample_from_infostate(state.current_player(), lambda: 0.37)
        assert policy(twin) == policy(state)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"abstraction": "exact"}, "at most 24 bids"),
        ({"abstraction": "bid_tree"}, "fine, coarse, exact, counting or none"),
        ({"algorithm": "pcfr+"}, "cannot be sampled"),
    ],
)
def test_what_cannot_be_sampled_is_refused(solve, options, words):
    with pytest.raises(InputError, match=words):
        solve("dice(players=3)", **options)
