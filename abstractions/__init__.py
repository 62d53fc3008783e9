"""What a solver sees of a game, and the keys that tables share with it."""
