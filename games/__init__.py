"""Importing this package registers our games with OpenSpiel."""

import sys

from bluffkit.games import liars_dice, skull
from bluffkit.rules.dice import match as dice_match
from bluffkit.rules.skull import match as skull_match

liars_dice.LiarsDiceGame.register()
skull.SkullGame.register()

# Pickled states of version 1 look for their classes under these names.
sys.modules["bluffkit.rules.dice_match"] = dice_match
sys.modules["bluffkit.rules.skull_match"] = skull_match
