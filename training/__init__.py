"""Teach the student. Only `model.py` needs JAX."""
