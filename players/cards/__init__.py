"""Strategy cards: a short list of rules that a person can play from, and the player `card`."""
