"""The member lists and their costs."""
