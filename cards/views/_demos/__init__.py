"""The pages for the projector."""
