"""The tables that ship as the player `solved`. `scripts/make_tables.py` makes them."""
