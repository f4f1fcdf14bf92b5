"""What the drills of 01_linked_lists are made from."""
