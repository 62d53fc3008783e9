"""Importing this package registers our games with OpenSpiel."""

from bluffkit.games import liars_dice

liars_dice.LiarsDiceGame.register()
