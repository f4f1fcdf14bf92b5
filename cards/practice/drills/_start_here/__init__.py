"""What the drills of 00_start_here are made from."""
