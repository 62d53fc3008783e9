"""Multiplayer Skull, solved on public states and ranges with two small networks."""
