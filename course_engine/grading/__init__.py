"""The jobs that change a results folder: grading into it, merging into it and mending it."""
