"""Small networks, in NumPy alone."""
