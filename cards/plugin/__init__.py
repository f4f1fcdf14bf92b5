"""What this course tells `course_engine` about its subject. The engine finds each by name."""
