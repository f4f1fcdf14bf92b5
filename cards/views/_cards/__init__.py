"""Cards, alone and in piles."""
