"""Takes notebooks from the supervisor, and tells it what happens to each."""

import json
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import psutil


class Server:
    def __init__(self) -> None:
        self.events = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    def tell(self, **event: object) -> None:
        data = (json.dumps(event) + "\n").encode()
        while data:
            data = data[os.write(self.events, data) :]

    def line(self) -> bytes:
        """Unbuffered, because the next line is for another process."""
        line = b""
        while (byte := os.read(0, 1)) not in (b"\n", b""):
            line += byte
        return line

    def enter(self, folder: Path) -> None:
        (folder / "work").mkdir()
        os.chdir(folder / "work")
        names = ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "IPYTHONDIR", "MPLCONFIGDIR"]
        os.environ.update(dict.fromkeys(names, str(folder)))
        tempfile.tempdir = None

    def run_notebook(
        self, folder: Path, run: Callable[[Path], None], begin: Callable[[list[str]], Any] | None
    ) -> NoReturn:
        """`begin` starts a kernel in place of Jupyter's own launcher."""
        from jupyter_client.provisioning import local_provisioner

        notebook = folder / "work" / "work.ipynb"
        notebook.write_bytes(sys.stdin.buffer.readline())
        threading.Thread(target=_leave_with_supervisor, daemon=True).start()
        provisioner: Any = local_provisioner
        usual = provisioner.launch_kernel

        def launch(command: list[str], **options: Any) -> Any:
            kernel = begin(command) if begin else usual(command, **options)
            threading.Thread(target=self._report_death, args=[kernel], daemon=True).start()
            return kernel

        provisioner.launch_kernel = launch
        run(notebook)
        os._exit(0)

    def _report_death(self, kernel: Any) -> None:
        """Nbval would notice only after a long timeout."""
        while kernel.poll() is None:
            time.sleep(0.05)
        self.tell(died=True)


def _leave_with_supervisor() -> None:
    """Standard input closes when the supervisor ends, however it ends."""
    os.read(0, 1)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os._exit(1)
