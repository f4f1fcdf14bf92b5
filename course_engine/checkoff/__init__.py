"""The pages on which staff ask each student about their own code, and give a mark."""
