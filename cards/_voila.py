"""Serves some code's widgets as a page, to this machine alone."""

import os
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from voila.app import Voila


class _ThisPython(KernelSpecManager):
    """With no folders to search, the only kernel is this very Python."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


def serve(title: str, code: str, port: int | None, browser: bool, query: str = "") -> None:
    """Until Ctrl-C. The address holds a token, and `query` is added to it."""

    class Server(Voila):  # type: ignore[misc]
        def launch_browser(self) -> None:
            address = f"{self.connection_url}?token={self.identity_provider.token}{query}"
            print(f"Serving at {address}\nPress Ctrl-C to stop.", flush=True)
            if browser:
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata = {"title": title, "kernelspec": kernel}
    os.environ["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    with tempfile.TemporaryDirectory(prefix="cards-", ignore_cleanup_errors=True) as folder:
        path = Path(folder) / "cards.ipynb"
        nbformat.write(notebook, path)
        options = [str(path), "--Voila.ip=127.0.0.1", "--Voila.auto_token=True"]
        options += ["--Voila.log_level=ERROR", "--show_tracebacks=True"]
        options += [f"--VoilaConfiguration.kernel_spec_manager_class={__name__}._ThisPython"]
        options += [] if port is None else [f"--port={port}", "--Voila.port_retries=0"]
        Server.launch_instance(options)
