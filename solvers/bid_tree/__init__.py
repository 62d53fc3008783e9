"""Heads-up Liar's Dice, solved on a tree of bids that grows where it is needed."""
