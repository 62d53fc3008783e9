"""Monte Carlo CFR on any OpenSpiel game, with a row for each information state that it meets."""
