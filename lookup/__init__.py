"""The table format and its readers, which need nothing heavier than NumPy."""
