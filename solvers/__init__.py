"""Regret rules, the engines, their best responses and the run loop."""
