"""What the drills of 03_trick_proof are made of."""
