"""What the drills of 10_tradeoffs are made of."""
