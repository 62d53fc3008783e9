"""Our speed and memory beside other solvers."""
