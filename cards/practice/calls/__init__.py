"""Small calls for questions about a student's own code, in a module for each exercise."""
