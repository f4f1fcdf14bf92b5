"""Makes the students' zip, and says what it holds and what was left out."""

import re
import textwrap
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from course_engine.course import ENGINE, LIBRARY, Course, CourseError, code_files
from course_engine.publish.build import checkout_of
from course_engine.publish.colab import colab_copies
from course_engine.publish.library_files import without_unused_files
from course_engine.publish.master import ORIGINALS, Files
from course_engine.publish.materials import Materials, refuse_solution_text, student_materials
from course_engine.publish.weekly import weekly_files
from course_engine.support.files import UNDATED, write_whole, zipped
from course_engine.support.text import counted, printable

# Each goes at the top of a release, if the course has its source.
_TOP = {
    "start.py": "start.py",
    "requirements.txt": "requirements.txt",
    "pyproject.toml": "pyproject.toml",
    "LICENSE": "LICENSE",
    "README.md": "docs/students.md",
}
_RELEASED_KINDS = {
    ".py", ".js", ".mjs", ".css", ".html", ".md", ".typed",
    ".json", ".toml", ".npy", ".csv", ".tsv", ".txt", ".svg", ".png",
}  # fmt: skip
_IN_A_DRILLS_FOLDER = re.compile(r"(/practice/drills/\w+/).*")  # which is listed as one


@dataclass(frozen=True)
class Release:
    files: Files  # by their paths in the student's folder
    materials: Materials
    code_left_out: dict[str, str]  # the library's files, with the reason

    def listing(self) -> str:
        """Return lines that say what the release holds, and what was left out and why."""
        lines = ["It holds:"]
        lines += [f"  {name}" for name in sorted([*self.materials.notebooks, *self.materials.data])]
        for folder in LIBRARY, ENGINE.name, "colab":
            if size := sum(name.startswith(f"{folder}/") for name in self.files):
                lines.append(f"  {folder}/ ({counted(size, 'file')})")
        lines += _wrapped(name for name in self.files if "/" not in name)
        is_data = re.compile(rf"{LIBRARY}/(?!practice/.*\.toml$).*\.(?!py$|typed$)\w+").fullmatch
        lines += _wrapped(filter(is_data, self.files))
        by_reason = defaultdict(list)
        for name, reason in (self.materials.left_out | self.code_left_out).items():
            by_reason[reason].append(self.materials.sources.get(name, name))
        for reason, names in by_reason.items():
            short = dict.fromkeys(_IN_A_DRILLS_FOLDER.sub(r"\1", name) for name in names)
            lines += [f"Left out, because {reason}:", *_wrapped(short)]
        if not by_reason:
            lines.append("Nothing was left out but the solutions.")
        return printable("\n".join(lines))


def make_release(
    course: Course,
    out: Path,
    units: Collection[str],
    through: int | str | None = None,
    colab: str | None = None,
) -> Release:
    """Write the zip. With `through` it is a weekly release, which ends there and holds masters.

    `colab` is the address where the zip will be published, for copies that install it from there.
    """
    if out.suffix.lower() != ".zip":
        raise CourseError(f"--out {out}: the name must end in .zip")
    release = gather_release(course, units, through, weekly=through is not None)
    if colab is not None:
        if "pyproject.toml" not in release.files:
            raise CourseError(f"{course.root}: --colab needs a pyproject.toml, for pip to install")
        release.files.update(colab_copies(release.materials, colab))
    # Python would go on using last week's compiled copy of a file with the same date and size.
    date = UNDATED if through is None else time.localtime()[:6]
    files = {f"{LIBRARY}-course/{name}": content for name, content in release.files.items()}
    write_whole(out, zipped(files, date))
    return release


def gather_release(
    course: Course, units: Collection[str], through: int | str | None, weekly: bool
) -> Release:
    """Return what students get. Nothing is written."""
    root = checkout_of(course, "making the students' copy")
    materials = student_materials(course, units, through)
    others = _top_files(root)
    left_out = {}
    for name, path in code_files(course).items():
        if path.suffix in _RELEASED_KINDS:
            others[name] = path.read_bytes()
        elif name.startswith(f"{LIBRARY}/"):
            left_out[name] = "the package's files of this kind are never released"
    if weekly:
        files = weekly_files(materials.notebooks, others, materials.withheld)
        files |= {f"masters/{name}": content for name, content in materials.data.items()}
    else:
        files = without_unused_files(materials.notebooks, others, materials.withheld)
        for name, content in (materials.notebooks | materials.data).items():
            files[name] = content
            files[f"{ORIGINALS}/{name}"] = content
    unused = [name for name in others if name not in files]
    left_out |= dict.fromkeys(unused, "no released notebook or check uses it")
    for name in others.keys() - unused:
        if name.startswith(f"{LIBRARY}/"):
            refuse_solution_text(ENGINE.parent / name, others[name])
    return Release(files, materials, left_out)


def _top_files(root: Path) -> Files:
    files = {}
    for name, source in _TOP.items():
        for home in ENGINE.parent, root:  # the instructor's own comes last, and so is kept
            if (home / source).is_file():
                files[name] = (home / source).read_bytes()
    for needed in "requirements.txt", "pyproject.toml":
        if "start.py" in files and needed not in files:
            raise CourseError(f"{root}: {needed} is missing, and start.py cannot do without it")
    return files


def _wrapped(names: Iterable[str]) -> list[str]:
    text = ", ".join(sorted(names))
    return textwrap.wrap(
        text,
        100,
        initial_indent="  ",
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
