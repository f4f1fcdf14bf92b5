"""The jobs that the page has Python do apart from any notebook: update, load, compare, check."""

import base64
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from course_engine.browser.backups import MARK, files_in_backup
from course_engine.browser.change_summary import change_summary
from course_engine.checking.check_button import verdict_on
from course_engine.course import CourseError, find_course, from_plugin, new_seed
from course_engine.guard import SLOWER_IN_WEBASSEMBLY, Guard, TooLong
from course_engine.notebook.identify import identify, parse_work
from course_engine.notebook.programs import program_in, program_text
from course_engine.notebook.reading import Json, parse_notebook
from course_engine.notebook.student_copy import METADATA
from course_engine.program.export import Exporter
from course_engine.publish.build import lessons_of
from course_engine.publish.master import as_master, dump, load, recorded
from course_engine.publish.match_cells import is_typed_in
from course_engine.publish.update import updated
from course_engine.runner.jobs import Breach, Job, JobResult, KernelLoss
from course_engine.runner.marks import Marks, check_work
from course_engine.submissions.archives import is_zip
from course_engine.support.practice_record import RECORD_NAME, parse_record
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
    """Return JSON with a reply for each file. One that is at fault does not stop the rest.

    The job "compare" has one reply, for all of its files together.
    """
    if request["job"] == "compare":
        return json.dumps({"is_current": _is_current(request["program"], request["files"])})
    jobs: dict[str, Callable[[str, bytes], Json]] = {
        "update": _update,
        "load": _load,
        "check": _check,
    }
    job = jobs[request["job"]]
    return json.dumps([_reply(job, file["name"], bytes(file["data"])) for file in request["files"]])


def _reply(job: Callable[[str, bytes], Json], name: str, data: bytes) -> Json:
    try:
        return job(name, data)
    except CourseError as error:
        return {"error": printable(str(error))}


def _masters() -> dict[str, Path]:
    """Return each master's file, by the path of its working copy."""
    course = find_course()
    paths = [*lessons_of(course), *course.exercises.glob("*.ipynb")]
    return {p.relative_to(course.notebooks.parent).as_posix(): p for p in paths}


def _master(path: str) -> Json:
    return as_master(load(path, _masters()[path].read_bytes()))


def _update(path: str, data: bytes) -> Json:
    """Return the notebook brought up to date, what that changed, and whether it holds any work."""
    copy = load(path, data)
    notebook, _ = updated(path, copy, _master(path), [])
    given = {entry.text for entry in recorded(path, copy) or []}
    return {
        "path": path,
        "text": dump(notebook).decode(),
        "summary": change_summary(copy, notebook),
        "is_typed_in": any(is_typed_in(cell, given) for cell in copy["cells"]),
    }


def _load_copy(path: str, data: bytes) -> Json:
    """Update a copy of one of the course's notebooks. The page merges it by way of its master."""
    reply = _update(path, data)
    summary = reply["summary"] and f"It has been brought up to date: {reply['summary']}"
    return reply | {"summary": summary, "master": _master(path)}


def _load_backup(name: str, data: bytes) -> Json:
    """Return each file of a backup. One with an `error` must not take the place of a sound one."""
    masters = _masters()
    members = []
    for path, content in files_in_backup(name, data).items():
        member = {}
        if path in masters:
            member = _reply(_load_copy, path, content)
        elif path == RECORD_NAME:
            member = _reply(_load_practice, path, content)
        if "text" not in member:
            member["base64"] = base64.b64encode(content).decode()
        members.append(member | {"path": path})
    return {"members": members}


def _load_practice(name: str, data: bytes) -> Json:
    return {"path": RECORD_NAME, "text": parse_record(name, data).as_json(), "summary": ""}


def _load(name: str, data: bytes) -> Json:
    """Say where a loaded file belongs. A notebook that is not ours goes beside the exercises."""
    if name.lower().endswith(".zip") or is_zip(name, data):
        return _load_backup(name, data)
    if name == MARK:
        raise CourseError(f"{name}: this is part of a backup; zip its whole folder, and load that")
    if name.lower().endswith(".json") and b'"cells"' not in data:
        return _load_practice(name, data)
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
            return _load_copy(path, data)
    stem = Path(name).stem
    path = f"exercises/{stem}{'-loaded' * (f'exercises/{stem}.ipynb' in _masters())}.ipynb"
    other = load(name, data)
    other["metadata"] = METADATA | other["metadata"]  # or the page would ask which kernel to use
    summary = "It is not one of the notebooks that this course has now."
    return {"path": path, "text": dump(other).decode(), "summary": summary}


def _is_current(program: str, files: list[Json]) -> bool:
    """Whether a program is what its folder's notebooks would export. `files` are those stored."""
    home = PurePosixPath(program)
    exporters: list[Exporter] = from_plugin("exporters", "EXPORTERS", [])
    exporter = next(each for each in exporters if each.program.file == home.name)
    with tempfile.TemporaryDirectory() as scratch:
        for path, master in _masters().items():
            if PurePosixPath(path).parent == home.parent:
                shutil.copy(master, scratch)
        for file in files:
            copy = Path(scratch, file["name"])
            copy.write_bytes(bytes(file["data"]))
            os.utime(copy, (file["modified"], file["modified"]))  # the newest of two copies counts
        return exporter.is_current(Path(scratch, home.name).read_bytes(), Path(scratch))


def _check(name: str, data: bytes) -> Json:
    saved = time.time()
    try:
        marks = check(name, data)
    except CourseError as error:
        return {"html": verdict_on(name, None, str(error), saved).html}
    return {"html": verdict_on(name, marks.exit_status, marks.report(), saved).html}
