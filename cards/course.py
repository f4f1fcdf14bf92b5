"""Finds the course's notebooks, in a checkout, in a release or in an installed package."""

import shutil
from dataclasses import dataclass
from pathlib import Path

__all__ = ["Course", "CourseError", "find_course"]

# Raise this if a change to cards/grading could change a mark. Later releases read this line.
GRADER = 2
_PACKAGE = Path(__file__).resolve().parent


class CourseError(Exception):
    """Bad input. The message is one line that names the file, the place and the cause."""


@dataclass(frozen=True)
class Course:
    """Where the notebooks are. An installed course has no `root` to work in, and no solutions.

    In a weekly release, `notebooks` and `exercises` are the masters, not the working copies.
    """

    notebooks: Path
    exercises: Path
    root: Path | None

    def copy_to(self, folder: Path) -> list[Path]:
        """Copy the lessons and exercises into `folder`, overwriting nothing. Returns new files."""
        lessons = [*self.notebooks.glob("*.ipynb"), *self.notebooks.glob("primers/*.ipynb")]
        places = {path: folder / "notebooks" / path.relative_to(self.notebooks) for path in lessons}
        places |= {
            path: folder / "exercises" / path.name for path in self.exercises.glob("*.ipynb")
        }
        missing = {source: target for source, target in places.items() if not target.exists()}
        for source, target in missing.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            # An interrupted copy must not leave half a file that later copies would respect.
            shutil.copyfile(source, target.with_suffix(".part")).replace(target)
        return sorted(missing.values())


def find_course(folder: Path | None = None) -> Course:
    """The course in `folder`, or else the one that came with this library."""
    if folder is None and (_PACKAGE / "_notebooks").is_dir():
        return Course(_PACKAGE / "_notebooks", _PACKAGE / "_exercises", root=None)
    root = _PACKAGE.parent if folder is None else folder.resolve()
    if (root / "masters/notebooks").is_dir():
        return Course(root / "masters/notebooks", root / "masters/exercises", root)
    if not (root / "notebooks").is_dir():
        raise CourseError(f"{folder or root}: not a course, because it has no notebooks folder")
    return Course(root / "notebooks", root / "exercises", root)
