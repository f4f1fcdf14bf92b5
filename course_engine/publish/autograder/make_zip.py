"""Makes Gradescope's autograder zip. It holds no solution."""

import json
import re
import tomllib
from pathlib import Path

from course_engine.course import ENGINE, Course, CourseError, code_files, new_seed
from course_engine.gradebook.policy import read_policy
from course_engine.notebook.identify import exercise_named, exercises_in
from course_engine.publish.build import checkout_of
from course_engine.publish.materials import student_materials
from course_engine.support.files import decode, read_bytes, write_whole, zipped

_SCRIPTS = ["setup.sh", "run_autograder"]
_NOT_FOR_GRADING = re.compile(r"(jupyterlab|voila)(?![\w.-])")
_SPARE_SECONDS = 60  # to start, and to write the results before Gradescope gives up
_LARGEST = 10**6


def make_autograder(
    course: Course, out: Path, notebook: str | None, policy: Path | None, minutes: int
) -> tuple[str | None, int]:
    """Write the zip, and return the exercise's full name and the seed.

    `minutes` is Gradescope's time limit.
    """
    root = checkout_of(course, "autograder")
    if out.suffix.lower() != ".zip":
        raise CourseError(f"--out {out}: the name must end in .zip")
    exercise = None if notebook is None else exercise_named(notebook, exercises_in(course))
    seed = new_seed()
    settings = {"exercise": exercise, "seed": seed, "seconds": 60 * minutes - _SPARE_SECONDS}
    files: dict[str, str | bytes] = {
        **{name: Path(__file__).with_name(name).read_text(encoding="utf-8") for name in _SCRIPTS},
        **_requirements(root),
        **({"policy.toml": _policy_text(policy, course)} if policy else {}),
        "settings.json": json.dumps(settings, indent=1),
        **_course_files(course),
    }
    write_whole(out, zipped(files, executable=_SCRIPTS))
    return exercise, seed


def _policy_text(path: Path, course: Course) -> str:
    """Return the policy with its time zone spelt out, since Gradescope's is not this machine's."""
    policy = read_policy(path, exercises_in(course))
    if policy.names_zone:
        return policy.text
    if not policy.zone_name:
        raise CourseError(f'{path}: timezone is needed here; write timezone = "America/Toronto"')
    return f'timezone = "{policy.zone_name}"\n{policy.text}'


def _toml(path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(decode(read_bytes(path, _LARGEST)))
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path}: not valid TOML: {error}") from None


def _requirements(root: Path) -> dict[str, str]:
    """Return what grading needs, and the version of everything that this may bring with it."""
    home = root if (root / "pyproject.toml").is_file() else ENGINE.parent
    path = home / "pyproject.toml"
    match _toml(path):
        case {"project": {"dependencies": list(everything)}}:
            needed = [each for each in everything if not _NOT_FOR_GRADING.match(each)]
        case _:
            raise CourseError(f"{path}: lists no dependencies")
    lines = decode(read_bytes(home / "requirements.txt", _LARGEST)).splitlines()
    pins = [line for line in lines if "==" in line]
    return {"requirements.txt": "\n".join(needed), "constraints.txt": "\n".join(pins)}


def _course_files(course: Course) -> dict[str, bytes]:
    """Return the code, the exercises with their data, and the lessons.

    Every exercise goes, so that the wrong one is recognised. The lessons are for the paste check.
    """
    materials = student_materials(course)
    files = {name: path.read_bytes() for name, path in code_files(course).items()}
    files |= materials.notebooks | materials.exercise_data
    return {f"course/{name}": content for name, content in files.items()}
