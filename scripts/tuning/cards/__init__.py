"""Fit a strategy card to the strongest player, and tune it by play."""
