"""Practice tasks: small questions in a lesson that answer at once, and are never marked."""
