"""Reads a notebook without running it. Every stage of grading uses this."""

from cards.grading._notebook.code import (
    defined_in,
    definitions_in,
    imported_by,
    only_shows,
    statements_in,
)
from cards.grading._notebook.contents import (
    CHECK_CALL,
    PLACEHOLDER,
    identify,
    partners,
    setup_of,
    written_answer,
)
from cards.grading._notebook.reading import (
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
