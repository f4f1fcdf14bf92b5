"""What people read: the sheets of marks, feedback, the pages about the class, and notices."""
