"""Makes what students get: the exercises, the release, the book and working copies."""
