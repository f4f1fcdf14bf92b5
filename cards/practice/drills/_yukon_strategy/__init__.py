"""What the drills of 07_yukon_strategy are made of."""
