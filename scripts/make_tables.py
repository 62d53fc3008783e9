"""Solve the tables that ship as `solved`, and write them to results/tables.

With no arguments it makes those that are missing; otherwise those whose names hold any argument.
Multiplayer dice is solved on one thread and then attacked: first delete its lines in attacks.jsonl.
Multiplayer Skull is a long fit to the networks of `search`, which are trained if missing.
"""

import dataclasses
import functools
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from pages.attacker import DICE_ATTACKS
from pages.attacks import lower_bound
from pages.common import HOUSE_RULES

import bluffkit
from bluffkit.cli.display import showing_progress
from bluffkit.evaluation.runs.run_folder import CURVE_FILE
from bluffkit.players.resolving import sparring_partners
from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.dice.trie import BidTrie
from bluffkit.policies.rows import FULL_WEIGHT, starts_of
from bluffkit.policies.solved import BY_PLAYERS, shipped_path
from bluffkit.policies.table import TABLE_FORMAT
from bluffkit.rules import dice
from bluffkit.rules.dice.hands import MAX_HANDS
from bluffkit.rules.dice.parameters import PERUDO
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules
from bluffkit.runtime.archive import write_archive
from bluffkit.runtime.networks.layers import own_threads
from bluffkit.runtime.threads import Workers
from bluffkit.solvers.engine import Engine, never
from bluffkit.solvers.search.shipped import networks_path, read_networks, write_layers
from bluffkit.solvers.self_play.dice.engine import DiceSelfPlayEngine
from bluffkit.solvers.self_play.dice.learner import DiceLearner, new_learner
from bluffkit.solvers.self_play.skull.distilling import Fit, distil
from bluffkit.solvers.self_play.skull.engine import USUAL_ITERATIONS, SkullSelfPlayEngine
from bluffkit.solvers.self_play.skull.learner import entropy_at

CURVES = Path(__file__).resolve().parent.parent / "results" / "curves"
WILDS = ("none", "ones")
# Heads-up tables come first, since the others hand over to them.
TARGETS: dict[Rules, float | None] = {
    **{DiceRules(wild=wild): 0.002 for wild in WILDS},
    SkullRules(players=2): 0.005,
    **{DiceRules(bidding="quantity_first", wild=wild): 0.007 for wild in WILDS},
    DiceRules(**PERUDO): 0.015,
    **dict(zip(HOUSE_RULES, (0.016, 0.012, 0.005), strict=True)),
    **{DiceRules(players=3, wild=wild): None for wild in WILDS},
}
PERUDO_TABLE = DiceRules(players=8, **PERUDO)
QUANTITY_FIRST = DiceRules(players=8, bidding="quantity_first")
# The updates of each network. One with a parent goes on from that, at the rate of its RESTART-th.
# Those that ship, but for face_first's, had less sparring and no penalty on jumps until their last
# 15,000 or more, so this makes others.
UPDATES_FROM: dict[DiceRules, tuple[int, DiceRules | None]] = {
    DiceRules(players=8): (100_000, None),
    DiceRules(players=8, wild="ones"): (80_000, None),
    QUANTITY_FIRST: (90_000, None),
    PERUDO_TABLE: (161_000, None),
    dataclasses.replace(PERUDO_TABLE, calza=True): (95_000, PERUDO_TABLE),
    dataclasses.replace(QUANTITY_FIRST, wild="ones"): (55_000, None),
}
RESTART = 20_000
# Each is grown to nearly 5 MB. Those that ship for four to six are fitted to networks with a lower
# entropy bonus, as docs/skull-solver.md says, so this makes others.
FITS = {
    SkullRules(players=3): Fit(60_000_000, 0.007, 0.15, 4),
    SkullRules(players=4): Fit(36_000_000, 0.016, 0.15, 4),
    SkullRules(players=5): Fit(36_000_000, 0.022, 0.15, 4),
    SkullRules(players=6): Fit(36_000_000, 0.026, 0.15, 4),
}
PATIENCE = 900  # seconds, for a heads-up table
UNIT = FULL_WEIGHT // 255  # weights that are multiples of this pack into a quarter of the room
# For a heads-up table where the quantity comes first, and for one of the house rules.
MOST_BYTES, MOST_HOUSE_BYTES = 4_000_000, 3_000_000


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


@functools.cache
def learned(rules: DiceRules) -> DiceLearner:
    duel, (updates, parent) = bluffkit.load_solved(rules.heads_up()), UPDATES_FROM[rules]
    learner = new_learner(rules, duel, 0, Workers(1), sparring_partners(rules)[0])
    if parent:
        own = {"duel": learner.save()["duel"], "updates": np.array([RESTART])}
        learner.restore(learned(parent).save() | own)
    with showing_progress() as progress:
        while learner.updates < updates:
            progress("Training", rules.command, learner.updates / updates)
            learner.train(learner.updates + 500, never)
    return learner


def make_network(rules: DiceRules) -> None:
    table = bluffkit.load_solved(rules.heads_up()).with_blueprint(rules, learned(rules).blueprint())
    table.abstraction, table.refers_to_shipped = DiceSelfPlayEngine.abstraction, True
    table.solved_with = solved_with(DiceSelfPlayEngine, UPDATES_FROM[rules][0])
    table.save(shipped_path(rules))
    found = {
        str(each.players): lower_bound(each, effort)
        for each, effort in DICE_ATTACKS
        if shipped_path(each) == shipped_path(rules)
    }
    table.solved_with[BY_PLAYERS] = {players: vars(each) for players, each in found.items()}
    table.exploitability = found.get(str(rules.players))
    table.save(shipped_path(rules))


def solved_with(engine: type[Engine], iterations: int) -> dict[str, Any]:
    return {
        "engine": engine.name,
        "algorithm": engine.default_algorithm,
        "abstraction": engine.abstraction,
        "trust": 1.0,
        "against": None,
        "iterations": iterations,
    }


def make_trees(rules: SkullRules) -> None:
    game, workers = rules.public_game(), Workers()
    with showing_progress() as progress, own_threads():
        if not networks_path(rules).exists():
            engine = SkullSelfPlayEngine(rules, 0, workers, progress)
            engine.train(USUAL_ITERATIONS, never)
            entropy = entropy_at(game, engine.learner.updates)
            write_layers(networks_path(rules), engine.learner.average, entropy=entropy)
        trees = distil(game, read_networks(rules)[0].policy, 3, FITS[rules], workers, progress)
    table = bluffkit.load_solved(rules.heads_up()).with_blueprint(rules, trees)
    table.abstraction = SkullSelfPlayEngine.abstraction
    table.solved_with = solved_with(SkullSelfPlayEngine, USUAL_ITERATIONS)
    table.exploitability = bluffkit.exploit(str(rules), table).exploitability
    ship(rules, table)


def ship(rules: Rules, table: bluffkit.Table) -> None:
    """A multiplayer table leaves out its heads-up part."""
    path, arrays = shipped_path(rules), table.to_arrays()
    if rules.players > 2:
        arrays = {name: array for name, array in arrays.items() if name.startswith("book/")}
    write_archive(path, TABLE_FORMAT, table.header(), arrays)
    print(path.name, f"{path.stat().st_size / 1e6:.1f} MB")


def make(rules: Rules, target: float | None) -> None:
    path, game = shipped_path(rules), str(rules)
    with tempfile.TemporaryDirectory() as folder, showing_progress() as progress:
        is_sampled = rules.players > 2
        run = bluffkit.solve(
            game,
            target=target,
            engine="monte_carlo" if is_sampled else None,
            time=target and PATIENCE,
            iterations=rules.spec.sampling.usual_matches(rules) if is_sampled else None,
            threads=1 if is_sampled else None,
            out=folder,
            progress=progress,
        )
        table = bluffkit.load_table(folder)
        if rules.players == 2:
            CURVES.mkdir(exist_ok=True)
            shutil.copy(Path(folder, CURVE_FILE), CURVES / f"{path.name.partition('.')[0]}.csv")
    if isinstance(table, DiceTable) and rules.players == 2:
        if not dice.resets_quantity(table.rules.start.ladder):
            most = MOST_HOUSE_BYTES if rules in HOUSE_RULES else MOST_BYTES
            packed = bluffkit.export(table, path, max_size=most, overwrite=True)
            print(path.name, f"{run.solve_seconds:.0f} s", table.exploitability, packed)
            return
        header, tries = table.header(), table.tries
        table = DiceTable(table.rules, {seat: rounded(trie) for seat, trie in tries.items()})
        table.describe_as(header)
        measured = bluffkit.exploit(game, table)
        table.exploitability, table.value = measured.exploitability, measured.value
    ship(rules, table)
    print(f"{run.solve_seconds:.0f} s", table.exploitability, run.deviator)


if __name__ == "__main__":
    makers = {rules: functools.partial(make, rules, target) for rules, target in TARGETS.items()}
    makers |= {rules: functools.partial(make_trees, rules) for rules in FITS}
    makers |= {rules: functools.partial(make_network, rules) for rules in UPDATES_FROM}
    by_path = {shipped_path(rules): maker for rules, maker in makers.items()}
    for path, maker in by_path.items():
        wanted = sys.argv[1:]
        if any(part in path.name for part in wanted) if wanted else not path.exists():
            maker()
