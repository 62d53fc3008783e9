"""Importing this package registers our games with OpenSpiel."""

from bluffkit.games import liars_dice, skull

liars_dice.LiarsDiceGame.register()
skull.SkullGame.register()
