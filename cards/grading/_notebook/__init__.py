"""Reads a notebook without running it. Every stage of grading uses this."""

from .code import (
    ON_ANSWERS,
    as_python,
    defined_in,
    definitions_in,
    imported_by,
    only_shows,
    statements_in,
)
from .contents import (
    CHECK_CALL,
    PLACEHOLDER,
    exercise_named,
    exercises_in,
    identify,
    parse_work,
    partners,
    read_work,
    setup_of,
)
from .lines import COLAB_NOTE, NOTEBOOK_LINK, line_marks, without_links
from .masters import guides_of, master_of
from .newer import needs_newer_python
from .pictures import PICTURE
from .programs import LARGEST_PROGRAM, failure_in, is_program, pieces_of, program_text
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
from .rubric import rubric_items, rubric_remarks
from .stripping import METADATA, solution_mark, student_copy, tidy
from .unseen import unseen_questions
from .written import Place, Written, written_in
