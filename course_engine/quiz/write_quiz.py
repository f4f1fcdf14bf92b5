"""Writes a quiz: the papers, their key, and a sheet for the marks."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from course_engine.checking.feedback import as_html
from course_engine.course import Course, CourseError, from_plugin
from course_engine.platforms.identity import Person
from course_engine.practice.drills import Drill, course_drills
from course_engine.publish.selection import notebooks_left_out
from course_engine.quiz.ink import LETTERS
from course_engine.quiz.layout import block_for, key_to, pages_of
from course_engine.quiz.papers import PaperQuestion, choose_skills, make_papers
from course_engine.support.files import write_whole
from course_engine.support.sheets import write_sheet
from course_engine.support.templates import templates_beside
from course_engine.support.text import printable

_TEMPLATES = templates_beside(__file__)
_TEMPLATES.filters |= {"prose": as_html, "key": key_to}
_NOBODY = Person(key="", name="")


@dataclass(frozen=True)
class Quiz:
    """Each paper's questions, and whom it is for. A spare paper's person has no name."""

    seed: int
    papers: Sequence[Sequence[PaperQuestion]]
    people: Sequence[Person]

    @property
    def minutes(self) -> float:
        """The time that the longest paper takes."""
        return max(sum(each.drill.minutes for each in paper) for paper in self.papers)

    @property
    def code(self) -> str:
        """What is printed on the papers and the key, to match them up. It hides the seed."""
        drills = [each.drill.name for each in self.papers[0]]
        answers = [key_to(each.problem) for each in self.papers[0]]
        return hashlib.sha256(repr([drills, answers]).encode()).hexdigest()[:4].upper()


def drills_for(course: Course, units: Collection[str], through: str | None) -> list[Drill]:
    """Return the drills of the chosen lessons. Unlike a release, a unit has no introduction."""
    lessons = [f"notebooks/{path.name}" for path in course.notebooks.glob("*.ipynb")]
    settings = replace(course.settings, introduction=[])
    chosen = set(lessons) - set(notebooks_left_out(lessons, settings, units, through))
    drills = [drill for drill in course_drills() if f"notebooks/{drill.lesson}.ipynb" in chosen]
    if not drills:
        raise CourseError(f"{course.notebooks}: none of the chosen lessons has a drill")
    return drills


def make_quiz(
    drills: Sequence[Drill], people: Sequence[Person], copies: int, count: int | None, seed: int
) -> Quiz:
    """Return `copies` papers of `count` questions. The first are for `people`."""
    skills = choose_skills(drills, count, Random(f"{seed} skills"))
    spares = [_NOBODY] * (copies - len(people))
    return Quiz(seed, make_papers(skills, copies, seed), [*people, *spares])


def write_quiz(quiz: Quiz, title: str, out: Path) -> None:
    """Write the three files. Another quiz's are never replaced, and nor is a sheet of marks."""
    if out.exists() and not out.is_dir():
        raise CourseError(f"{out}: this is a file, not a folder")
    files = {out / "key.html": _key(quiz, title), out / "papers.html": _papers(quiz, title)}
    for path, text in files.items():
        if path.exists() and path.read_bytes() != text.encode():
            raise CourseError(
                f"{path}: this is of another quiz, which may have been sat; "
                "give another --out, or delete the folder"
            )
    for path, text in files.items():
        write_whole(path, text)
    if not (out / "marks.csv").exists():
        rows = [[person.name, person.id, n, ""] for n, person in enumerate(quiz.people, 1)]
        write_sheet(out / "marks.csv", [["Name", "ID", "Paper", "Quiz"], *rows])


def _papers(quiz: Quiz, title: str) -> str:
    papers = [
        pages_of([block_for(number, each.problem) for number, each in enumerate(paper, 1)])
        for paper in quiz.papers
    ]
    note = from_plugin("printing", "NOTE", "")
    return _render("papers.html", quiz=quiz, title=title, papers=papers, note=note)


def _key(quiz: Quiz, title: str) -> str:
    return _render("key.html", quiz=quiz, title=title)


def _render(template: str, **values: object) -> str:
    return printable(_TEMPLATES.get_template(template).render(values)).translate(LETTERS)
