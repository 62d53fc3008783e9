import json
from pathlib import Path

import numpy as np
import pytest
from positions import plain, played_states
from typer.testing import CliRunner

import bluffkit
from bluffkit import InputError
from bluffkit.cli.main import app
from bluffkit.policies.table import TABLE_FORMAT
from bluffkit.runtime.archive import read_archive
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.best_response.heads_up_dice.responder import Responder
from bluffkit.solvers.best_response.range_stack import ANY_DRAW
from bluffkit.solvers.best_response.skull_bound import bound_table
from bluffkit.solvers.pruning.fitting import pruner
from bluffkit.solvers.pruning.trie_walk import appraised

STORED = Path(__file__).parent.parent / "policies"


def test_the_pruners_best_response_is_the_exact_one():
    table = bluffkit.load_solved("dice(dice=2,bidding=quantity_first,wild=ones)")
    for (round_, role), trie in table.tries.items():
        walk = appraised(table.rules, (round_, role), trie)
        best = Responder(table.rules, (round_, 1 - role), table.heads_up_policy, ANY_DRAW)
        assert walk.chance[0] @ walk.opposing.chances == pytest.approx(best.lower, abs=1e-5)


@pytest.mark.slow
def test_the_default_dice_table_is_still_strong_in_200_kb(tmp_path):
    whole = bluffkit.load_solved("dice")
    result = bluffkit.export(whole, tmp_path / "dice.safetensors", max_size="200KB", threads=1)
    assert 190_000 < result.size == result.path.stat().st_size <= 200_000
    assert result.exploitability.exact
    assert result.exploitability.upper < 0.005
    assert bluffkit.load_table(result.path).exploitability == result.exploitability
    header = read_archive(result.path, TABLE_FORMAT)[0]
    assert header["whole_table_exploitability"] == vars(whole.exploitability)


def test_pruning_to_a_size_is_safer_than_by_reach_and_both_state_the_files_own_figure(tmp_path):
    game = "dice(dice=2)"
    whole = bluffkit.load_solved(game)
    by_reach = bluffkit.export(whole, tmp_path / "reach.json", min_reach=0.003)
    by_size = bluffkit.export(whole, tmp_path / "size.json", max_size=by_reach.size)
    assert by_size.size <= by_reach.size
    assert by_size.exploitability.upper < by_reach.exploitability.lower / 3
    for result in (by_reach, by_size):
        stated = json.loads(result.path.read_text())["about"]["exploitability"]
        assert stated == vars(bluffkit.exploit(game, result.path).exploitability)


def test_a_table_that_fits_is_written_whole(tmp_path):
    whole = bluffkit.load_table(STORED / "stored/v1-bid-trie")
    result = bluffkit.export(whole, tmp_path / "t.safetensors", max_size="1 MiB")
    assert result.measured is None
    assert bluffkit.load_table(result.path).exploitability == whole.exploitability


@pytest.mark.slow
def test_heads_up_skull_keeps_a_proved_bound_with_half_its_subgames():
    whole, workers = bluffkit.load_solved("skull(players=2)"), Workers(1)
    pruned = pruner(whole, workers)(5e-5)
    assert len(pruned.subgames.entry_key) < len(whole.subgames.entry_key) / 2
    assert bound_table(whole.rules, pruned.subgames, workers).exploitability.upper < 0.04


@pytest.mark.parametrize(
    "name",
    ["stored/v1-layers-skull"],
)
def test_a_blueprint_shrinks_as_the_price_rises_and_plays_less_alike(name, tmp_path):
    whole = bluffkit.load_table(STORED / name)
    positions, prune = list(map(plain, played_states(whole, 60))), pruner(whole, Workers(1))
    sizes, errors = [], []
    for price in (1e-12, 3e-3):
        path = bluffkit.export(prune(price), tmp_path / f"{price}.gz").path
        table = bluffkit.load_table(path)
        pairs = [(whole.lookup(**each).moves, table.lookup(**each).moves) for each in positions]
        shared = [sum(min(p, new.get(move, 0)) for move, p in old.items()) for old, new in pairs]
        sizes.append(sum(map(np.count_nonzero, table._blueprint_arrays().values())))
        errors.append(1 - np.mean(shared))
    assert sizes[1] < 0.7 * sizes[0]
    assert errors[0] < min(errors[1], 0.05)


@pytest.mark.parametrize(
    ("run", "size", "words"),
    [
        ("v1-bid-trie", "small", "such as 200KB"),
        ("v1-bid-trie", -5, "such as 200KB"),
        ("v1-bid-trie", "0.1kb", "cannot be made smaller than"),
        ("v1-information-states", 100, "only a table of dice or Skull"),
    ],
)
def test_a_size_that_cannot_be_met_writes_nothing(run, size, words, tmp_path):
    with pytest.raises(InputError, match=words):
        bluffkit.export(STORED / "stored" / run, tmp_path / "table.gz", max_size=size)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("option", "value"), [("--min-reach", "0.15"), ("--max-size", "2.5KB")])
def test_the_command_prints_the_figure_and_warns_of_pruning_by_reach(option, value, tmp_path):
    run, out = STORED / "stored/v1-bid-trie", tmp_path / "table.json"
    said = CliRunner().invoke(app, ["export", str(run), option, value, "--out", str(out)]).stderr
    figure = json.loads(out.read_text())["about"]["exploitability"]["upper"]
    assert f"Exploitability: {figure:.4g} (exact)" in said
    assert ("Warning" in said) == (option == "--min-reach")
