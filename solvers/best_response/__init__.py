"""What the best opponent wins against a policy: exactly, bounded, or by an attack."""
