"""The jobs that the page has Python do apart from any notebook: update, load and check."""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from course_engine.checking.check_button import verdict_on
from course_engine.course import CourseError, find_course, new_seed
from course_engine.guard import SLOWER_IN_WEBASSEMBLY, Guard, TooLong
from course_engine.notebook.identify import identify, parse_work
from course_engine.notebook.programs import program_in, program_text
from course_engine.notebook.reading import Json, parse_notebook
from course_engine.notebook.student_copy import METADATA
from course_engine.publish.build import lessons_of
from course_engine.publish.master import as_master, dump, load
from course_engine.publish.update import updated
from course_engine.runner.jobs import Breach, Job, JobResult, KernelLoss
from course_engine.runner.marks import Marks, check_work
from course_engine.support.practice_record import RECORD_NAME, PracticeRecord, parse_record
from course_engine.support.text import printable
from course_engine.worker.serving import start_kernel


def check(name: str, data: bytes) -> Marks:
    return check_work(parse_work(name, data), find_course(), new_seed(), _run)


def _run(jobs: Sequence[Job], *_: object) -> JobResult:
    run = JobResult()
    handle = start_kernel(lambda message: run.messages[-1].append(message))
    for index, job in enumerate(jobs):
        run.messages.append([])
        try:
            with Guard(job.seconds) as guard:
                guard.run(handle, job.request)
        except TooLong:
            run.loss = KernelLoss(index, Breach.TIME, SLOWER_IN_WEBASSEMBLY * job.seconds)
            break
    return run


def answer(request: dict[str, Any]) -> str:
    """Return JSON with a reply for each file. One that is at fault does not stop the rest."""
    jobs: dict[str, Callable[[str, bytes], Json]] = {
        "update": _update,
        "load": partial(_load, PracticeRecord()),
        "check": _check,
    }
    replies = []
    for file in request["files"]:
        try:
            replies.append(jobs[request["job"]](file["name"], bytes(file["data"])))
        except CourseError as error:
            replies.append({"error": printable(str(error))})
    return json.dumps(replies)


def _masters() -> dict[str, Path]:
    """Return each master's file, by the path of its working copy."""
    course = find_course()
    paths = [*lessons_of(course), *course.exercises.glob("*.ipynb")]
    return {p.relative_to(course.notebooks.parent).as_posix(): p for p in paths}


def _update(path: str, data: bytes) -> Json:
    master = as_master(load(path, _masters()[path].read_bytes()))
    notebook, summary = updated(path, load(path, data), master, [])
    return {"path": path, "text": dump(notebook).decode(), "summary": summary}


def _load(practice: PracticeRecord, name: str, data: bytes) -> Json:
    """Say where a loaded file belongs. A notebook that is not ours goes beside the exercises.

    A record of practice is merged into `practice`, which has those that came before it.
    """
    if name.lower().endswith(".json") and b'"cells"' not in data:
        practice.merge(parse_record(name, data))
        return {"path": RECORD_NAME, "text": practice.as_json(), "summary": ""}
    if program := program_in(name, data):
        return {
            "path": f"exercises/{program.file}",
            "text": program_text(name, data),
            "summary": "",
        }
    notebook = parse_notebook(name, data)
    title = notebook.stamp.get("lesson") or notebook.stamp.get("exercise")
    with suppress(CourseError):
        title = title or identify(notebook, find_course()).name
    home = "notebooks/" if "lesson" in notebook.stamp else "exercises/"
    for path in _masters():
        if path.startswith(home) and Path(path).stem == title:
            return _update(path, data)
    stem = Path(name).stem
    path = f"exercises/{stem}{'-loaded' * (f'exercises/{stem}.ipynb' in _masters())}.ipynb"
    other = load(name, data)
    other["metadata"] = METADATA | other["metadata"]  # or the page would ask which kernel to use
    summary = "not one of the notebooks that this course has now."
    return {"path": path, "text": dump(other).decode(), "summary": summary}


def _check(name: str, data: bytes) -> Json:
    saved = time.time()
    try:
        marks = check(name, data)
    except CourseError as error:
        return {"html": verdict_on(name, None, str(error), saved).html}
    return {"html": verdict_on(name, marks.exit_status, marks.report(), saved).html}
