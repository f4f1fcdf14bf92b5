"""What the drills of 06_yukon_updating are made from."""
