"""Heads-up Skull, solved a subgame at a time on a grid of beliefs about who holds a skull."""
