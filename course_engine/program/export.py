"""Exports a student's answers as one program, from saved notebooks or from the running one.

The two differ only in where the code is read. Both then go through `assemble` and `write_program`.
"""

import ast
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_engine.checking.exercise import exercise_called
from course_engine.checking.feedback import BAD, GOOD, LOOK, Code, Panel, Part
from course_engine.checking.run_all import FriendlyError
from course_engine.course import CourseError
from course_engine.notebook.programs import LARGEST_PROGRAM, failure_in, program_text
from course_engine.program.assemble import Draft, assemble
from course_engine.program.running_notebook import read_running_notebook
from course_engine.program.saved_notebooks import read_saved_notebooks
from course_engine.program.write_program import write_program
from course_engine.program_files import ProgramFile, is_main_block
from course_engine.support.failures import FAILURES
from course_engine.support.files import decode, read_bytes
from course_engine.support.text import table


@dataclass(frozen=True, kw_only=True)
class Exporter:
    """How a course's program is exported."""

    program: ProgramFile
    main_block: str  # ends the file, so that it runs by itself
    # The answers of which a later exercise has its own versions, until the student's are written.
    stand_ins: Sequence[str] = ()
    about_stand_ins: str = ""  # what to tell a student whose program has taken one
    # Where to look for a value that no cell defines, if its own module does not have it.
    modules: Sequence[str] = ()

    def export_saved(self, path: Path, folder: Path) -> Panel:
        """Write the answers that are saved in `folder` to `path`, and return a report."""
        answers = self._answers()
        saved = read_saved_notebooks(folder, answers, exported_by=self.program.notebook)
        draft = assemble(saved.sources, self.stand_ins)
        remarks = [*saved.remarks, *draft.remarks]
        remarks += [f"{remark} {self.about_stand_ins}".strip() for remark in draft.stand_ins]
        remarks += draft.undefined_names(expected=_flattened(answers))
        summary = Code(table(saved.summary))
        parts: list[Part] = [summary, *remarks]

        not_written = f"{path} was not written"
        if not any(source.wanted for source in saved.sources):
            advice = (
                "No answer was found. Save your exercises, in the same folder as this notebook."
            )
            return Panel(not_written, (summary, advice), BAD)
        if draft.clashes:
            return Panel(not_written, (*parts, *draft.clashes), BAD)
        try:
            kept = self._write(path, draft, saved.partners)
        except FileExistsError:
            advice = "A file of that name is there already, and it is not an export. Rename it."
            return Panel(not_written, (advice,), BAD)
        if kept:
            parts.append(f"You had edited {path}, so that version is kept as {kept}.")
        color = GOOD if saved.is_complete and not remarks else LOOK
        return Panel(f"Wrote {path}", tuple(parts), color)

    def is_current(self, program: bytes, folder: Path) -> bool:
        """Whether `program` is what exporting the notebooks in `folder` would write now."""
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, self.program.file)
            self.export_saved(path, folder)
            lines = decode(program).splitlines()
            return path.exists() and decode(path.read_bytes()).splitlines() == lines

    def export_running(
        self, path: Path, procedures: Mapping[str, object], variables: Mapping[str, Any]
    ) -> None:
        """Write `procedures` to `path` under those names, with any other answers in `variables`.

        `variables` are the notebook's globals. Raises ValueError if a value cannot be written as
        code, and FileExistsError if `path` is there and is not an export.
        """
        answers = _flattened(self._answers())
        source = read_running_notebook(procedures, variables, answers, self.modules)
        self._write(path, assemble([source], self.stand_ins))

    def _answers(self) -> dict[str, list[str]]:
        """Return the names that each source exercise asks for: its checked questions' ids.

        An exercise that is not released yet has none.
        """
        answers = {}
        for name in self.program.sources:
            exercise = exercise_called(name)
            questions = exercise.questions.values() if exercise else ()
            answers[name] = [question.id for question in questions if question.check]
        return answers

    def _write(self, path: Path, draft: Draft, partners: str = "") -> Path | None:
        return write_program(
            path,
            draft.statements(),
            first_line=self.program.first_line,
            main_block=self.main_block,
            partners=partners,
        )


def _flattened(answers: Mapping[str, Sequence[str]]) -> list[str]:
    return [name for names in answers.values() for name in names]


class CannotRun(FriendlyError, CourseError):
    """The program cannot be used. This shows as one line, in a notebook as in a terminal."""


def load_program(path: str | Path) -> dict[str, Any]:
    """Run the file afresh, unconfined and without its main block, and return its globals."""
    names: dict[str, Any] = {"__name__": "__main__", "__file__": str(path)}
    try:
        tree = ast.parse(program_text(str(path), read_bytes(Path(path), LARGEST_PROGRAM)), path)
        tree.body = [each for each in tree.body if not is_main_block(each)]
        exec(compile(tree, path, "exec", dont_inherit=True), names)
    except CourseError as error:
        raise CannotRun(error) from None
    except FAILURES as error:
        raise CannotRun(failure_in(path, error)) from None
    return names
