"""The pages of results/, one module each."""
