"""Seat a person at a table: advice on a position, and whole matches against our players."""
