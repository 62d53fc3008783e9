"""Matches and exploitability."""
