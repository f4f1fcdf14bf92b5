"""Charts. Each is laid out once, as plain marks, which matplotlib paints, or else SVG does."""
