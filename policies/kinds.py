"""Which table is for which game."""

from bluffkit.policies.dice.table import DiceTable
from bluffkit.policies.game_table import GameTable
from bluffkit.policies.skull.table import SkullTable
from bluffkit.rules.dice.parameters import DiceRules
from bluffkit.rules.skull.parameters import SkullRules

TABLES: dict[type, type[GameTable]] = {DiceRules: DiceTable, SkullRules: SkullTable}
