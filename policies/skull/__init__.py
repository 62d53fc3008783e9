"""Skull tables, and how they play."""
