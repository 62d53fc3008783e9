"""What only maintainers run: fitting the cards and the levels."""
