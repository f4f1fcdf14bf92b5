"""What the drills of 08_black_hole_search are made of."""
