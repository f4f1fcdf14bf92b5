"""Pictures of nodes and pairs, and the stepper that replays pointer changes."""
