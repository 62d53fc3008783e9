"""Heads-up Skull, solved a page at a time on a grid of beliefs about who holds a skull."""
