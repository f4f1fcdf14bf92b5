"""The program that students gather from their Yukon exercises, and hand in."""

from course_engine.program_files import ProgramFile

YUKON = ProgramFile(
    exercise="07c_yukon_program",
    file="yukon.py",
    sources=("04_yukon_boards", "05_yukon_moves", "06_yukon_updating", "07_yukon_strategy"),
    notebook="07b_yukon_project",
    procedures=("possible_moves", "choice_from", "updated"),
    first_line='"""Plays Yukon. Exported from a notebook. Usage: python yukon.py [DEAL]"""',
)
