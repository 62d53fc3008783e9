"""An approximate best response for Skull: a value network over public states and ranges."""
