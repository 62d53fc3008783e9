"""Tables as JSON, CSV and SQLite, in words, and back again."""
