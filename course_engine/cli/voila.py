"""Serves some code's widgets as a page, to this machine alone."""

import os
import re
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import run_sync
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.ioloop import IOLoop
from voila.app import Voila

_SECONDS_TO_RECONNECT = 3
_SECONDS_TO_LOAD = 60
_EXTENSIONS = [
    "anywidget",
    "@jupyter-widgets/jupyterlab-manager",
    "@voila-dashboards/widgets-manager8",
]


class _ThisPython(KernelSpecManager):
    """Offers only this Python as a kernel, by having no folders to search."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


class _OneForEachPage(AsyncMappingKernelManager):
    """Ends a kernel once its page has gone. A page that is closed may have no time to say so."""

    def notify_disconnect(self, kernel_id: str) -> None:
        super().notify_disconnect(kernel_id)  # type: ignore[no-untyped-call]
        IOLoop.current().call_later(_SECONDS_TO_RECONNECT, self._end_if_alone, kernel_id)

    async def _end_if_alone(self, kernel_id: str) -> None:
        if kernel_id in self and not self._kernel_connections.get(kernel_id):
            await self.shutdown_kernel(kernel_id, now=True)  # type: ignore[no-untyped-call]


def serve(title: str, code: str, port: int | None, open_browser: bool) -> None:
    """Serve the widgets of `code` until Ctrl-C. A token in the address keeps others out."""

    class Server(Voila):  # type: ignore[misc]
        def setup_template_dirs(self) -> None:
            """Voilà's own page would fetch icon fonts, so a copy without them comes first."""
            super().setup_template_dirs()
            for name in "index.html.j2", "page.html":
                own = next(p for d in self.template_paths if (p := Path(d) / name).is_file())
                text = re.sub(r'<link [^>]*"https://[^>]*>', "", own.read_text(encoding="utf-8"))
                (Path(folder) / name).write_text(text, encoding="utf-8")
            self.template_paths.insert(0, folder)

        def stop(self) -> None:
            """Kill the kernels, which have nothing to save, so that each page knows at once."""
            run_sync(self.kernel_manager.shutdown_all)(now=True)
            super().stop()

        def launch_browser(self) -> None:
            address = f"{self.connection_url}?token={self.identity_provider.token}"
            print(f"Serving at {address}\nPress Ctrl-C to stop.", flush=True)
            if open_browser:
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
        options += [f"--VoilaConfiguration.multi_kernel_manager_class={__name__}._OneForEachPage"]
        options += [f"--MappingKernelManager.cull_idle_timeout={_SECONDS_TO_LOAD}"]
        options += ["--MappingKernelManager.cull_interval=10"]
        options += [f"--VoilaConfiguration.extension_allowlist={name}" for name in _EXTENSIONS]
        options += [] if port is None else [f"--port={port}", "--Voila.port_retries=0"]
        Server.launch_instance(options)
