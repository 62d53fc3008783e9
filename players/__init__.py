"""Whatever takes a seat and is not a table: the bots, the student, the cards and the levels."""
