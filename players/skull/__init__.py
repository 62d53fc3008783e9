"""The hand-written opponents of Skull."""
