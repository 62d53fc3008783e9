"""Any OpenSpiel game that fits in memory, compiled to flat arrays over sequences of moves."""
