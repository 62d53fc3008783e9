"""Turn what an earlier release stored into today's, as it is read. Nothing else knows of versions.

Only checkpoints need that so far. Each version of tables and of exports holds all of those before
it, so their readers take any. `games/pickles.py` does the same job for pickles.
"""
