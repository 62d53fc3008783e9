"""How each of our games' tables is put into words."""

from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, NamedTuple

from bluffkit.abstractions import dice_features, skull_features
from bluffkit.policies.export import subgames, tries
from bluffkit.policies.export.records import Batch, Filter, Record
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.rules.skull.parameters import SkullRules


class GameWords(NamedTuple):
    features: ModuleType  # with its FEATURES, LABELS and SLOTS
    write_heads_up: Callable[[Any, Filter], Iterator[Batch]]  # from a table
    read_heads_up: Callable[[Any, list[Record]], Any]  # from the rules, what its table is made of


WORDS: dict[type, GameWords] = {
    DiceRules: GameWords(
        dice_features,
        lambda table, wanted: tries.trie_batches(table.rules, table.tries, wanted),
        tries.read_tries,
    ),
    SkullRules: GameWords(
        skull_features,
        lambda table, wanted: subgames.subgame_batches(table.rules, table.subgames, wanted),
        subgames.read_subgames,
    ),
}
