"""What the drills of 04_yukon_boards are made from."""
