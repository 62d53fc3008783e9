"""What a solver sees of a game: features, abstract actions and belief grids."""
