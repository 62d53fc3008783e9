"""Smaller tables that give away as little as they can."""
