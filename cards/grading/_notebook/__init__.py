"""Reads a notebook without running it. Every stage of grading uses this."""

from .code import defined_in, definitions_in, imported_by, only_shows, statements_in
from .contents import CHECK_CALL, PLACEHOLDER, identify, partners, setup_of, written_answer
from .lines import line_marks
from .reading import (
    FORMAT,
    LARGEST,
    Cell,
    Json,
    Notebook,
    fingerprint,
    parse_json,
    parse_notebook,
    read_notebook,
)
from .student_copy import METADATA, student_copy, tidy
