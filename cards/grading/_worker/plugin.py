"""Runs notebooks under pytest and nbval, and tells the supervisor about each cell."""

import json
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import psutil
import pytest
from jupyter_client.provisioning.factory import KernelProvisionerFactory

from .haste import hasten
from .protocol import is_worth_repeating

Tell = Callable[..., None]
RunNbval = Callable[[Path], None]
_MOST_EVIDENCE = 10**6
_UNUSED = """
    cacheprovider capture debugging doctest faulthandler junitxml logging monkeypatch
    pastebin recwarn setuponly setupplan stepwise subtests threadexception tmpdir unittest
    unraisableexception warnings
"""  # of pytest's plugins, each of which would cost time in every notebook


class _Reporter:
    def __init__(self, tell: Tell) -> None:
        self._tell = tell
        self._worth_repeating: set[int] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> bool | None:
        """True passes over a cell."""
        first = item.cell.metadata.get("again")
        return None if first is None or first in self._worth_repeating else True

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, None, None]:
        item.options = defaultdict(bool)  # whatever markers the student's code holds
        item.repr_failure = lambda *_, **__: ""
        self._tell(started=item.cell_num)
        try:
            return (yield)
        finally:
            if item.test_outputs is not None and item.parent.kernel.is_alive():
                self._finished(item)

    def _finished(self, item: Any) -> None:
        number, is_check, outputs = item.cell_num, item.cell.metadata["check"], item.test_outputs
        errors = [output for output in outputs if output.output_type == "error"]
        data = [output.data for output in outputs if output.output_type == "display_data"][-1:]
        error = (errors[0].ename[:80], errors[0].evalue[:200]) if errors else None
        if is_worth_repeating(is_check, data, error[0] if error else ""):
            self._worth_repeating.add(number)
        small = len(json.dumps(data)) < _MOST_EVIDENCE
        memory = _memory(item.parent.kernel.km.provisioner.pid)
        self._tell(finished=number, error=error, data=data if small else [], memory=memory)


def _memory(pid: int) -> int:
    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.Error:  # the kernel has died, which is reported apart
        return 0


class _Host:
    """Takes over once pytest has started, so that its work can fork and need not start it again."""

    def __init__(self, work: Callable[[RunNbval], None]) -> None:
        self._work = work

    def pytest_collection(self, session: pytest.Session) -> bool:
        def run(notebook: Path) -> None:
            session.perform_collect([str(notebook)])
            session.config.hook.pytest_runtestloop(session=session)

        session.config.pluginmanager.unregister(name="terminalreporter")
        self._work(run)
        return True

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        print(excinfo.exconly(), file=sys.stderr)  # where the supervisor looks for a cause


def rehearse(run: RunNbval) -> None:
    """Goes through the motions with an empty notebook, so that forks find every cache filled."""
    with tempfile.TemporaryDirectory() as folder:
        notebook = Path(folder) / "empty.ipynb"
        notebook.write_text('{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}')
        run(notebook)
    KernelProvisionerFactory.instance()


def with_nbval(work: Callable[[RunNbval], None], tell: Tell) -> None:
    """Gives `work` a way to run a notebook that is anywhere in the scratch folder."""
    hasten()
    options = ["--nbval-lax", "--nbval-current-env", "--noconftest", "--assert=plain", "--tb=no"]
    options += ["-p", "nbval.plugin", *(f"-pno:{name}" for name in _UNUSED.split())]
    # With no --confcutdir, pytest lists each folder above the notebook, which Windows may refuse.
    folder = tempfile.gettempdir()
    options += ["-c", os.devnull, "--rootdir", folder, "--confcutdir", folder]
    pytest.main(options, plugins=[_Reporter(tell), _Host(work)])
