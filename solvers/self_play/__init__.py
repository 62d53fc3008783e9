"""Policy gradient by self-play, for three or more. Each game has a package for its gradient."""
