"""Finds people's names in a path that was made by hand. A word is never cut from a name."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from course_engine.program_files import programs

# The ending that a browser, Jupyter or `cards update` gives to a second copy of a file.
COPY_SUFFIX = re.compile(r"(?: ?\(|-Copy|-fresh)(\d{1,4})\)?(?=(\.\w+)?$)")
# These are nobody's name, if there is nothing else in the part.
_WORK = (
    r"(?:(?:hw|homework|assignment|lab|project|exercise|notebook|primer|submission|download"
    r"|solution|answer|note)s?|untitled|late|old|new|final|copy|draft|mended|fixed|data|work|cards"
    r"|course|version|attempt|e-?mail(?:s|ed)?|inbox|uploads?|hand(?:ed)?[ _-]?ins?"
    r"|(?:v|week[ _-]?)(?=\d))"
)
_NOBODY = re.compile(rf"(?!.*\d{{5}})(?:{_WORK}[\W_\d]*+)+", re.IGNORECASE)
# And these are no part of a name, even beside one.
_LABEL = r"(?:(?:hw|homework|assignment)\d{0,2}|(?:lab|project|exercise|week|attempt|v)\d{1,2})"
_LABELS = re.compile(rf"^copy of |^{_LABEL}[ _-]+|[ _-]+{_LABEL}$", re.IGNORECASE)
_GROUP = re.compile(
    r"section[ _-]?\w{1,4}|(?=.*\d)(.*[\W_\d])?(fall|autumn|spring|summer|winter|term|semester)"
    r"[\W_\d]*",
    re.IGNORECASE,
)


def is_name_of_work(text: str) -> bool:
    """Whether `text` names a piece of work or a place for it, as "HW 1" and "late" do."""
    return bool(_NOBODY.fullmatch(text))


def is_section_or_term(name: str) -> bool:
    """Whether a folder is named for a section or a term."""
    return bool(_GROUP.fullmatch(name))


def names_in(parts: Sequence[str], exercises: Collection[str], is_file: bool) -> tuple[str, ...]:
    """Return the parts of a path that could be somebody's name."""
    names = [re.sub(r"(?i)( ?\(\d+\))?\.zip$", "", part[:300]) for part in parts]
    if is_file and names:
        names[-1] = COPY_SUFFIX.sub(
            "", re.sub(r"\.ipynb\b.*|\.[A-Za-z]{1,4}$", "", parts[-1][:300])
        )
        if parts[-1].lower().endswith(".py"):
            names[-1] = _without_programs(names[-1])
    titles = _titles(tuple(exercises))
    names = [titles.sub("", name).strip(" _-./\\") for name in names]
    names = [_LABELS.sub("", name) for name in names if not is_name_of_work(name)]
    return tuple(dict.fromkeys(name for name in names if name.lower() not in ("", "copy of")))


def _without_programs(name: str) -> str:
    """Take a program's own name out of a file's. Within an exercise's title, it is left whole."""
    for program in programs().values():
        title = program.exercise.partition("_")[2].replace("_", ".")
        pattern = rf"(?<![^\W_])(?!{title}){re.escape(program.stem)}(-\d\d?$|(?![^\W_]))"
        name = re.sub(pattern, "", name, flags=re.IGNORECASE)
    return name


@cache
def _titles(exercises: tuple[str, ...]) -> re.Pattern[str]:
    """Return a pattern for the exercises' names, with or without their numbers."""
    halves = (name.partition("_") for name in exercises)
    spelt = (rf"(?:{number}.)?{words.replace('_', '.?')}" for number, _, words in halves)
    return re.compile("|".join(spelt) or "$^", re.IGNORECASE)
