"""The student: a recurrent network that plays Liar's Dice. docs/players.md describes it."""
