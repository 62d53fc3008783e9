"""Each game's rules as pure functions, which Python and the kernels both run."""
