"""Exact play against one known opponent in heads-up Liar's Dice, in float64."""
