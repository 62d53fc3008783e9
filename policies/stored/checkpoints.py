"""Read a checkpoint of any version. Each step says what was so then, whatever engines do now."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from bluffkit.abstractions.rounds import rounds_of, start_of
from bluffkit.rules import dice
from bluffkit.rules.parameters import DiceRules, parse_rules
from bluffkit.runtime.archive import Arrays, Format, read_archive, reading, require, under, within

CHECKPOINT_FORMAT = Format("checkpoint", 4)
Header = dict[str, Any]
_ONCE_SHARED = 12  # bids
_LAST_ROWS = 3, 65  # the dice network's layers after the first, and the rows of each


def read_checkpoint(path: Path) -> tuple[Header, Arrays]:
    header, arrays = read_archive(path, CHECKPOINT_FORMAT)
    with reading(path, CHECKPOINT_FORMAT):
        # A multiplayer solve may have been at its heads-up game.
        duel = within("duel_engine", arrays)
        own = duel or arrays
        for version, upgrade in _UPGRADES:
            own = upgrade(header, own) if header["version"] < version else own
    return header, under("duel_engine", own) if duel else own


def _add_least_gain(header: Header, arrays: Arrays) -> Arrays:
    """At first a belief grid solved every subgame of a sweep."""
    if len(arrays.get("fineness", ())) == 3:
        return arrays | {"fineness": np.append(arrays["fineness"], 0.0)}
    return arrays


def _part_the_roles(header: Header, arrays: Arrays) -> Arrays:
    """A bid tree's two roles shared one tree in more rounds, and a limit stood for the floor."""
    if "wave" not in arrays:
        return arrays
    arrays = {"loosening": np.zeros(len(arrays["wave"]), np.bool_)} | arrays
    rules = parse_rules(header["game"])
    if header["against"] is not None or not isinstance(rules, DiceRules):
        return arrays  # a counter-strategy always had a tree for each
    rules, count, trees = rules.heads_up(), 0, list[tuple[int, dice.Ladder]]()
    for round_ in rounds_of(rules):
        ladder = start_of(rules, round_).ladder
        was_shared = dice.resets_quantity(ladder) or dice.bid_count(ladder) <= _ONCE_SHARED
        is_shared = ladder.dice == 2 and not dice.resets_quantity(ladder)
        trees += [(count, ladder), (count + (not was_shared), ladder)][: 2 - is_shared]
        count += 2 - was_shared
    require(count == len(arrays["wave"]))
    places = [place for place, _ in trees]
    parted = {name: array for name, array in arrays.items() if not name.startswith("tree")}
    parted |= {name: arrays[name][places] for name in ("wave", "loosening")}
    for index, (place, ladder) in enumerate(trees):
        tree = within(f"tree{place}", arrays)
        is_allowed = np.array(dice.chances_of_bids(ladder)) <= tree.pop("limit", np.ones(1))[0]
        floor = {"floor": np.array([is_allowed.argmax()]), "before_loosening": np.ones(1)}
        parted |= under(f"tree{index}", floor | tree)
    return parted


def _split_the_network(header: Header, arrays: Arrays) -> Arrays:
    """The dice network was one array, where Skull's had one for each layer."""
    if "learner/network" not in arrays:
        return arrays
    arrays, (layers, rows) = dict(arrays), _LAST_ROWS
    arrays["learner/updates"] = arrays.pop("learner/iterations")
    for old, new in (("network", "current"), ("average", "average")):
        parts = np.split(arrays.pop(f"learner/{old}"), range(-layers * rows, 0, rows))
        arrays |= {f"learner/layer{index}/{new}": part for index, part in enumerate(parts)}
    return arrays


# Each with the first version that does not need it.
_UPGRADES: tuple[tuple[int, Callable[[Header, Arrays], Arrays]], ...] = (
    (3, _add_least_gain),
    (3, _part_the_roles),
    (4, _split_the_network),
)
