"""Solving on from a position, in play."""
