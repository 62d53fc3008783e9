"""numba, less the work that kernels do not need. What they compute is the same."""
