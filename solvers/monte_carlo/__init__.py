"""Multiplayer play: Monte Carlo CFR on the real rules, a round at a time, over features."""
