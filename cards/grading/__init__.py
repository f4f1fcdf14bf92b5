"""Makes exercises from solutions, and marks worked ones through nbval. Used through `cards`."""
