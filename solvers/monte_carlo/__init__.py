"""Full tables: Monte Carlo CFR on the real rules, a round at a time, over summaries."""
