"""The tables that ship with bluffkit, which play as `solved`."""

import dataclasses
import functools
from importlib import resources
from pathlib import Path

from bluffkit.lookup.dice_table import DiceTable
from bluffkit.lookup.loading import table_from
from bluffkit.lookup.skull_table import SkullTable
from bluffkit.lookup.table import TABLE_FORMAT
from bluffkit.rules.parameters import DiceRules, Rules, SkullRules, parse_rules
from bluffkit.runtime.archive import PACKED, read_archive, reading
from bluffkit.runtime.errors import InputError

SOLVED = "solved"


def load_solved(game: object) -> DiceTable | SkullTable:
    """The shipped table for a game string, such as "dice(players=4,wild=ones)"."""
    rules = parse_rules(str(game))
    if rules is None or not is_shipped(rules):
        raise not_shipped(rules or game)
    return _load(rules)


def not_shipped(game: object) -> InputError:
    command = game.command if isinstance(game, Rules) else f'"{game}"'
    return InputError(
        f"no solved table ships for this game; make one with: bluffkit solve {command}"
    )


def is_shipped(rules: Rules) -> bool:
    if isinstance(rules, DiceRules) and rules.single_round and rules.players > 2:
        return False
    return shipped_path(rules).is_file() and shipped_path(heads_up(rules)).is_file()


def heads_up(rules: Rules) -> Rules:
    """The game that is left to the last two players."""
    if isinstance(rules, DiceRules) and rules.dice_by_seat != "even":
        largest = sorted(rules.starting_dice)[-2:]
        return dataclasses.replace(rules, dice_by_seat="{}v{}".format(*largest))
    return dataclasses.replace(rules, players=2)


def shipped_path(rules: Rules) -> Path:
    """A table for five dice each also plays any smaller start."""
    if isinstance(rules, DiceRules):
        details = [rules.bidding, rules.wild, *[f"{rules.sides}-sides"] * (rules.sides != 6)]
    else:
        assert isinstance(rules, SkullRules)
        details = [f"{rules.flowers}-flowers", f"{rules.wins}-wins"]
    name = "-".join([rules.nickname, str(rules.players), *details])
    return Path(str(resources.files("bluffkit.shipped")), f"{name}.safetensors{PACKED}")


@functools.lru_cache(8)
def _load(rules: Rules) -> DiceTable | SkullTable:
    """A full table's file holds its book alone, and shares the heads-up one with the others."""
    path = shipped_path(rules)
    header, arrays = read_archive(path, TABLE_FORMAT)
    if rules.players > 2:
        arrays |= read_archive(shipped_path(heads_up(rules)), TABLE_FORMAT)[1]
    with reading(path, TABLE_FORMAT):
        table = table_from(header | {"game": str(rules)}, arrays)
    assert isinstance(table, DiceTable | SkullTable)
    measured_for = parse_rules(header["game"])
    if measured_for is None or measured_for.essence != rules.essence:
        table.exploitability = table.value = None
    return table
