"""Runs notebooks for a supervisor. Usage: python -m cards.grading._worker (fork | once)

For each notebook it reads two lines of JSON, the modules to load and the notebook. It writes
a line of JSON for each event.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from .server import Server

if __name__ == "__main__":
    server = Server()
    # jsonschema would spend a second on a grammar that notebooks never use, and nobody debugs.
    sys.modules["rfc3987_syntax"] = sys.modules["debugpy"] = None  # type: ignore[assignment]
    if sys.argv[1] == "fork":
        from .forking import serve  # which only Linux can import

        try:
            serve(server)
        finally:
            shutil.rmtree(os.environ["CARDS_SCRATCH"], ignore_errors=True)
    elif server.line():
        from .plugin import with_nbval

        folder = Path(tempfile.mkdtemp())
        server.enter(folder)
        with_nbval(lambda run: server.run_notebook(folder, run, None), server.tell)
