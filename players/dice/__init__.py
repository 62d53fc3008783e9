"""The hand-written opponents of Liar's Dice."""
