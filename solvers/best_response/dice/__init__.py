"""Best responses in Liar's Dice at any table: an attacker, and bounds by a walk."""
