"""Make the files that ship, each by its line in results/tables/recipes.toml.

With no arguments it makes those that are missing; otherwise those whose names hold any argument.
Each is solved in results/runs/, and a solve that was cut short there goes on from its checkpoint.
"""

import shutil
import sys
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
from pages.attacks import lower_bound
from pages.blueprints import attacked_sizes
from pages.common import RESULTS

import bluffkit
from bluffkit.cli.display import showing_progress
from bluffkit.evaluation.runs.run_folder import CHECKPOINT_FILE, CURVE_FILE
from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.dice.trie import BidTrie
from bluffkit.policies.rows import FULL_WEIGHT, starts_of
from bluffkit.policies.solved import BY_PLAYERS, shipped_path
from bluffkit.policies.stored.checkpoints import read_checkpoint
from bluffkit.rules.dice.hands import MAX_HANDS
from bluffkit.rules.parameters import parse_rules
from bluffkit.solvers.search.shipped import networks_path, write_layers
from bluffkit.solvers.self_play.skull.learner import entropy_at

RECIPES = tomllib.loads((RESULTS / "tables" / "recipes.toml").read_text())["tables"]
UNIT = FULL_WEIGHT // 255  # weights that are multiples of this pack into a quarter of the room


def path_of(recipe: dict[str, Any]) -> Path:
    if recipe.get("download_for"):
        return RESULTS.parent / "examples" / "perudo.gz"
    rules: Any = parse_rules(recipe["game"])
    return networks_path(rules) if recipe.get("for_search") else shipped_path(rules)


def solve(folder: Path, iterations: int | None = None, **settings: Any) -> None:
    """Self-play repeats exactly only on one thread, and needs measuring only at its end."""
    with showing_progress() as progress:
        options = {"measure_every": iterations, "threads": iterations and 1, "progress": progress}
        if not (folder / CHECKPOINT_FILE).exists():
            bluffkit.solve(**settings, **options, iterations=iterations, out=folder)
        elif iterations is None:
            bluffkit.resume(folder, target=settings["target"], time=settings["time"], **options)
        else:
            arrays = read_checkpoint(folder / CHECKPOINT_FILE)[1]
            done = int(arrays.get("iterations", arrays["learner/updates"])[0])
            if done < iterations:
                bluffkit.resume(folder, iterations=iterations - done, **options)


def rounded(trie: BidTrie) -> BidTrie:
    """Round each row's running total, so that none can overflow, and drop what rounds to 0."""
    nodes = len(trie.node_bid)
    node = np.repeat(np.arange(nodes), np.diff(trie.first_entry))
    is_first = np.diff(node * MAX_HANDS + trie.entry_hand, prepend=-1) > 0
    running = np.cumsum(trie.entry_weight, dtype=np.int64)
    running -= np.maximum.accumulate(np.where(is_first, running - trie.entry_weight, 0))
    units = (running + UNIT // 2) // UNIT
    weight = UNIT * np.where(is_first, units, np.diff(units, prepend=0))
    kept = weight > 0
    return trie._replace(
        first_entry=starts_of(node[kept], nodes),
        entry_hand=trie.entry_hand[kept],
        entry_bid=trie.entry_bid[kept],
        entry_weight=weight[kept].astype(np.uint16),
    )


def make(
    path: Path,
    max_size: str | None = None,
    for_search: bool = False,
    download_for: str = "",
    **settings: Any,
) -> None:
    name = path.name.partition(".")[0]
    solve(folder := RESULTS / "runs" / name, **settings)
    table: Any = bluffkit.load_table(folder)
    if for_search:
        arrays = read_checkpoint(folder / CHECKPOINT_FILE)[1]
        layers = [arrays[key] for key in sorted(arrays) if key.endswith("/average")]
        entropy = entropy_at(table.rules.public_game(), int(arrays["learner/updates"][0]))
        write_layers(path, layers, entropy=entropy)
    elif download_for:
        crowd: Any = bluffkit.load_solved(download_for)
        table = table.with_blueprint(crowd.rules, crowd.blueprint)
        bluffkit.export(table, path, max_size=max_size, overwrite=True)
    elif table.rules.players > 2:
        table.refers_to_shipped = True
        table.save(path)
        found = {str(each.players): lower_bound(each) for each in attacked_sizes(path)}
        table.solved_with[BY_PLAYERS] = {players: vars(own) for players, own in found.items()}
        table.exploitability = found.get(str(table.rules.players))
        table.save(path)
    else:
        if isinstance(table, DiceTable) and max_size is None:
            tries, header = (
                {seat: rounded(own) for seat, own in table.tries.items()},
                table.header(),
            )
            table = DiceTable(table.rules, tries)
            table.describe_as(header)
            measured = bluffkit.exploit(table.game, table)
            table.exploitability, table.value = measured.exploitability, measured.value
        bluffkit.export(table, path, max_size=max_size, overwrite=True)
        shutil.copy(folder / CURVE_FILE, RESULTS / "curves" / f"{name}.csv")
    shutil.rmtree(folder)
    print(path.name, f"{path.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    for recipe in RECIPES:
        path, wanted = path_of(recipe), sys.argv[1:]
        if any(part in path.name for part in wanted) if wanted else not path.exists():
            make(path, **recipe)
