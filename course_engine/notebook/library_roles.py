"""Which parts of the course's library grading can do without, and which hold no answer."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from course_engine.course import from_plugin


@dataclass(frozen=True)
class LibraryRoles:
    """A course gives these as `ROLES`, in its plugin/grading.py. Modules are named in full."""

    showing_modules: Collection[str] = ()  # only draw or save, and so do nothing in grading
    showing_calls: Collection[str] = ()  # a cell that only calls these is not run
    calls_on_answers: Collection[str] = ()  # these look at a student's answers, as `check` does
    program_loaders: Collection[str] = ()  # read a program, which a graded notebook has not got
    without_answers: Collection[str] = ()  # modules in which no pasted answer is looked for


@cache
def library_roles() -> LibraryRoles:
    return from_plugin("grading", "ROLES", LibraryRoles())


def calls_on_answers() -> set[str]:
    """Return the names of the functions that check or export a student's answers."""
    return {"check", "hint", "progress", *library_roles().calls_on_answers}


def is_within(module: str, packages: Collection[str]) -> bool:
    """Whether `module` is one of `packages`, or inside one."""
    return any(module == each or module.startswith(f"{each}.") for each in packages)
