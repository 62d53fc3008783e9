"""Strategies: the `Policy` interface, ranges, and tables. Reading one needs only NumPy."""
