"""`train`: the student's practice matches, and its learning in JAX."""
