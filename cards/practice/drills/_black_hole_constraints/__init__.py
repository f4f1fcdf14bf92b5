"""What the drills of 09_black_hole_constraints are made of."""
