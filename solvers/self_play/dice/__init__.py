"""Multiplayer Liar's Dice, by self-play on public states and ranges."""
