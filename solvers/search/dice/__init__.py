"""Search from any position of Liar's Dice."""
