"""Runs jobs as a notebook, under pytest and nbval, with a thin kernel in front of the worker.

No student's code runs in this process: a cell of the notebook is only a request to the worker.
"""

import json
import os
import sys
import tempfile
from collections import deque
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pytest

from course_engine.runner.jobs import Job, JobResult
from course_engine.sandbox.watcher import Watcher
from course_engine.worker.protocol import Message

# jsonschema would spend a second on a grammar that notebooks never use.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
from nbval import plugin as nbval  # noqa: E402

_MESSAGE = "application/vnd.cards.message+json"
_UNUSED = """
    cacheprovider capture debugging doctest faulthandler junitxml logging monkeypatch
    pastebin recwarn setuponly setupplan stepwise subtests terminal threadexception tmpdir unittest
    unraisableexception warnings
"""  # of pytest's plugins, each of which would cost time in every notebook


class _ThinKernel:
    """What nbval needs of a kernel. It puts the worker's messages in Jupyter's form."""

    def __init__(self, jobs: Sequence[Job], watcher: Watcher) -> None:
        self._jobs = jobs
        self._watcher = watcher
        self._waiting: deque[dict[str, Any]] = deque()

    def is_alive(self) -> bool:
        return self._watcher.loss is None

    def execute_cell_input(self, source: str, allow_stdin: bool) -> int:
        return int(source)

    def await_reply(self, index: int, timeout: float) -> None:
        """Do one job, and queue its outputs.

        Nbval stops reading a cell's output at an error, so that comes last.
        """
        messages = list(self._watcher.messages(index, self._jobs[index]))
        outputs = [
            ("display_data", {"data": {_MESSAGE: m}, "metadata": {}})
            for m in messages
            if "raised" not in m
        ]
        outputs += [("error", _as_error(m["raised"])) for m in messages if "raised" in m][:1]
        self._waiting = deque(
            {"msg_type": kind, "content": content, "parent_header": {"msg_id": index}}
            for kind, content in [*outputs, ("status", {"execution_state": "idle"})]
        )

    def get_message(self, stream: str, timeout: float) -> dict[str, Any]:
        return self._waiting.popleft()

    def await_idle(self, index: int, timeout: float) -> None:
        self._waiting.clear()

    def stop(self) -> None:
        """Do nothing. The worker is not nbval's to end."""


def _as_error(raised: object) -> dict[str, Any]:
    name, text = raised if isinstance(raised, list) and len(raised) == 2 else ("Error", "")
    return {"ename": str(name)[:80], "evalue": str(text)[:200], "traceback": []}


class _Notebook(nbval.IPyNbFile):  # type: ignore[misc]
    def setup(self) -> None:
        """Do nothing. Its kernel is running already."""


class _Plugin:
    """Gives nbval the kernel, and keeps what each cell showed."""

    def __init__(self, kernel: _ThinKernel) -> None:
        self.messages: list[list[Message]] = []
        self.fault: BaseException | None = None  # of ours, which pytest would take for a failure
        self._kernel = kernel

    def pytest_addoption(self, parser: pytest.Parser) -> None:
        nbval.pytest_addoption(parser)
        parser.addoption("--color", default="no")  # which nbval expects of the terminal's plugin

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector:
        notebook: Any = _Notebook.from_parent(parent, path=file_path)
        notebook.kernel = self._kernel
        collector: pytest.Collector = notebook
        return collector

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.fault = RuntimeError(
                f"nbval could not read the plan: {report.longreprtext[-500:]}"
            )

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self) -> bool | None:
        """Return True, which passes over a cell, once the kernel is lost."""
        return None if self._kernel.is_alive() and not self.fault else True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, None, None]:
        try:
            yield
        except nbval.NbCellError:
            pass  # the error is among the outputs
        except BaseException as error:
            self.fault = error
            return
        self.messages.append(list(map(_as_message, item.test_outputs)))


def _as_message(output: Any) -> Message:
    if output.output_type == "error":
        return {"raised": (output.ename, output.evalue)}
    message: Message = output.data[_MESSAGE]
    return message


def run_through_nbval(jobs: Sequence[Job], watcher: Watcher) -> JobResult:
    blank: Message = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    cells = [blank | {"source": str(index)} for index in range(len(jobs))]
    plugin = _Plugin(_ThinKernel(jobs, watcher))
    settings = {"PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, settings):
        notebook = Path(folder, "plan.ipynb")
        notebook.write_text(
            json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
        )
        options = ["--nbval-lax", "--noconftest", "--assert=plain", "-c", os.devnull]
        # With no --confcutdir, pytest lists each folder above this, which Windows may refuse.
        options += ["--rootdir", folder, "--confcutdir", folder]
        options += [f"-pno:{name}" for name in _UNUSED.split()]
        status = pytest.main([*options, str(notebook)], plugins=[plugin])
    if plugin.fault:
        raise plugin.fault
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if status != pytest.ExitCode.OK:
        raise RuntimeError(f"pytest ended with status {status}")
    return JobResult(plugin.messages, watcher.loss)
