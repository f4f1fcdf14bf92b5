"""Reads an author's text, in which blank lines part the paragraphs."""

import re
import textwrap

from course_engine.checking.feedback import Code, Part


def paragraphs_of(text: str) -> list[str]:
    return re.split(r"\n\s*\n", text.strip("\n"))


def as_part(paragraph: str) -> Part:
    """Return a paragraph as prose on one line, or as code if it is indented."""
    if paragraph.startswith(" "):
        return Code(textwrap.dedent(paragraph))
    return " ".join(paragraph.split())
