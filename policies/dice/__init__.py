"""Liar's Dice tables, and how they play."""
