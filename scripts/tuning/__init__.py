"""What only maintainers run: fitting the cards, the levels, and the naive network of `search`."""
