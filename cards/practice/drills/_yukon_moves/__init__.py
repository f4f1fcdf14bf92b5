"""What the drills of 05_yukon_moves are made from."""
