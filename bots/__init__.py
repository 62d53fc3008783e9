"""Everything that can take a seat: hand-written bots and tables."""
