"""Grades one submission on Gradescope. `run_autograder` starts this in the autograder's folder.

If this fails or is killed, `run_autograder` writes the results instead.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from course_engine.course import CourseError, find_course
from course_engine.notebook.identify import identify, read_work
from course_engine.notebook.reading import Json
from course_engine.program_files import programs
from course_engine.support.files import write_whole

_TOO_SLOW = (
    "Grading was stopped after {} seconds. Look for code that is very slow or never ends, and "
    "submit again. If there is none, tell your instructor."
)


def _main(root: Path) -> None:
    settings = json.loads((root / "source" / "settings.json").read_bytes())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            results = _grade(root, Path(scratch), **settings)
        except subprocess.TimeoutExpired:
            results = {"score": 0, "output": _TOO_SLOW.format(settings["seconds"])}
        except CourseError as error:
            wanted = f"{settings['exercise']}.ipynb" if settings["exercise"] else "one exercise"
            advice = f"This assignment takes {wanted}, as a Jupyter notebook."
            if program := programs().get(settings["exercise"]):
                advice = f"This assignment takes {program.file}."
            results = {"score": 0, "output": f"Nothing was graded. {advice}\n\n{error}"}
    results |= {"output_format": "text", "test_output_format": "text"}
    write_whole(root / "results" / "results.json", json.dumps(results, indent=1))


def _grade(root: Path, scratch: Path, exercise: str | None, seed: int, seconds: int) -> Json:
    deadline = time.monotonic() + seconds
    _copy_attempt(root, scratch / "attempt", exercise)
    grade = ["grade", "attempt", "--out", "marks", "--seed", str(seed), "--jobs", "1"]
    export = ["export", "marks", "--gradescope", "--automatic", "--out", "results.json"]
    if (policy := root / "source" / "policy.toml").exists():
        grade += ["--policy", str(policy)]
    if exercise:
        export += ["--notebook", exercise]
    for arguments in grade, export:
        _run_cards(arguments, scratch, deadline - time.monotonic())
    return dict(json.loads((scratch / "results.json").read_bytes()))


def _copy_attempt(root: Path, attempt: Path, exercise: str | None) -> None:
    """Apart from the autograder's own notebooks, which would be taken for the student's."""
    if not any(path.is_file() for path in (root / "submission").rglob("*")):
        raise CourseError("The submission holds no files.")
    shutil.copytree(root / "submission", attempt / "submission", symlinks=True)
    shutil.copy(root / "submission_metadata.json", attempt)
    found = {}
    for path in [*attempt.rglob("*.ipynb"), *attempt.rglob("*.py")]:
        if path.is_file() and not path.is_symlink():
            with suppress(CourseError):  # `cards grade` says what is wrong with it
                found[path] = identify(read_work(path), find_course()).name
    if exercise in found.values():
        # Other weeks' work, in a whole course folder, must not use up this exercise's time.
        for path in [path for path, name in found.items() if name != exercise]:
            path.unlink()


def _run_cards(arguments: list[str], folder: Path, seconds: float) -> None:
    """What it prints goes to the autograder's output, which only the instructor sees."""
    command = [sys.executable, "-P", "-m", "course_engine", *arguments]
    done = subprocess.run(command, cwd=folder, stderr=subprocess.PIPE, timeout=seconds)
    said = done.stderr.decode(errors="replace")
    sys.stderr.write(said)
    if done.returncode == 2:  # bad input, whose reason follows any warnings
        raise CourseError(said.strip().rpartition("\n")[2])
    if done.returncode:
        sys.exit(done.returncode if done.returncode > 0 else 128 - done.returncode)  # as in a shell


if __name__ == "__main__":
    _main(Path.cwd())
