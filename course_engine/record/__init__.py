"""What a results folder remembers: the work, the results, and what people decided."""
