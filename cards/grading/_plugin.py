"""Runs one notebook under pytest and nbval, and logs each cell for the process that supervises it.

Usage: python -m cards.grading._plugin NOTEBOOK LOG
"""

import json
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import pytest


class _Logger:
    def __init__(self, log: Path) -> None:
        self._log = log.open("a", encoding="ascii", buffering=1)
        self._name_errors: set[int] = set()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, None, None]:
        # A second chance is for a cell that needed a name which a later cell defines.
        first = item.cell.metadata.get("again")
        skip = first is not None and first not in self._name_errors
        item.options = defaultdict(bool, skip=skip)  # whatever markers the student's code holds
        if skip:
            return (yield)
        kernel = item.parent.kernel.km.provisioner.pid
        self._write(started=item.cell_num, kernel=kernel)
        try:
            return (yield)
        finally:
            if item.test_outputs is not None and item.parent.kernel.is_alive():
                self._finished(item.cell_num, item.test_outputs)

    def _finished(self, number: int, outputs: list[Any]) -> None:
        errors = [output for output in outputs if output.output_type == "error"]
        if errors and errors[0].ename == "NameError":
            self._name_errors.add(number)
        self._write(
            finished=number,
            error=f"{errors[0].ename}: {errors[0].evalue[:200]}" if errors else "",
            data=[output.data for output in outputs if output.output_type == "display_data"][-1:],
        )

    def _write(self, **event: object) -> None:
        self._log.write(json.dumps(event) + "\n")


def _leave_with_parent() -> None:
    """Standard input closes when the supervisor ends, however it ends."""
    os.read(0, 1)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os._exit(1)


def main(notebook: str, log: str) -> None:
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    # jsonschema would spend a second building a grammar for a format that notebooks never use.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    options = ["--nbval-lax", "--nbval-current-env", "--noconftest", "--capture=no", "--tb=no"]
    options += ["-p", "nbval.plugin", "-p", "no:cacheprovider", "--assert=plain"]
    options += ["-c", os.devnull, "--rootdir", str(Path(notebook).parent)]
    pytest.main([*options, notebook], plugins=[_Logger(Path(log))])


if __name__ == "__main__":
    main(*sys.argv[1:])
