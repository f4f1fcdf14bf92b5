"""A site from `cards site` in Chromium or Firefox, on a static host with no special headers."""

import json
import shutil
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from lab import IDLE
from playwright.sync_api import Error

FILES = "jupyterapp.serviceManager.contents"
CELL = """id => {
    const book = jupyterapp.shell.currentWidget.content;
    const index = typeof id == "number" ? id : book.widgets.findIndex(c => c.model.id == id);
    book.activeCellIndex = index;
    return book.widgets[index];
}"""


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        if self.server.login and self.path != self.server.login:
            self.send_response(302)
            self.send_header("Location", self.server.login)
            self.end_headers()
        elif not self.server.drops(self.path):
            super().do_GET()

    def copyfile(self, source, output):
        with suppress(ConnectionError):  # the page has gone
            while piece := source.read(2**16):
                self.server.wait_to_send(len(piece))
                output.write(piece)
        self.server.sent.append((self.path, source.tell()))


class _Host(ThreadingHTTPServer):
    """`sent` lists the path and the size of each file that it has sent.

    It hangs up on each path that `drops` picks, and all of its connections share `bits_a_second`.
    If `login` is a path, it sends every request there.
    """

    request_queue_size = 64  # or a page's burst of requests would wait for a second

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.sent, self.drops, self.bits_a_second = [], lambda path: False, None
        self.login = None
        self._line, self._free_at = threading.Lock(), 0

    def wait_to_send(self, size):
        if self.bits_a_second:
            with self._line:
                until = max(self._free_at, time.monotonic()) + 8 * size / self.bits_a_second
                self._free_at = until
            time.sleep(max(0, until - time.monotonic()))


@contextmanager
def static_host(folder):
    with _Host(folder) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield host
        host.shutdown()


class Computer:
    """A browser with storage of its own. `faults` gathers errors, and requests for other hosts."""

    def __init__(self, browser, host, width=1280, height=900, **options):
        self.browser = browser
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.set_default_timeout(120_000)
        self.host, self.faults, self.page = host, [], self.context.new_page()
        ours = (host.url, "blob:", "data:")
        self.context.on("request", lambda r: r.url.startswith(ours) or self.faults.append(r.url))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("dialog", lambda dialog: dialog.accept())

    def visit(self, path):
        """Each look is a new one, as the link's own page gives way to JupyterLab's at once."""
        self.page.goto(f"{self.host.url}/{path}")
        deadline, state = time.monotonic() + 120, None
        while time.monotonic() < deadline:
            with suppress(Error):  # from a look at the page that was going
                if self.page.evaluate(IDLE):
                    return
                state = self.page.evaluate("[location.href, document.body.innerText.slice(-300)]")
            time.sleep(0.1)
        raise TimeoutError(f"no notebook became ready: {state}, {self.faults}")

    def browse(self, site):
        """Opens a site at a page that needs no kernel, which takes half the time."""
        self.page.goto(f"{self.host.url}/{site}/lab/index.html?path=cards/README.md")
        self.page.locator(".lm-DockPanel-tabBar").get_by_text("README.md").wait_for()

    def wait(self):
        self.page.wait_for_function(IDLE)

    def command(self, name, **arguments):
        """Playwright would wait for ever for a promise, so this waits for a flag."""
        code = """([name, given]) => {
            window.done = false;
            jupyterapp.commands.execute(name, given).finally(() => (window.done = true));
        }"""
        self.page.evaluate(code, [name, arguments])
        self.page.wait_for_function("window.done")

    def open(self, path):
        self.command("docmanager:open", path=path)
        self.page.wait_for_function(
            "path => jupyterapp.shell.currentWidget?.context?.path == path", arg=path
        )
        self.wait()

    def cell(self, id, code):
        """`code` is JavaScript about `cell`, which is chosen by its id or its index."""
        return self.page.evaluate(f"id => {{ const cell = ({CELL})(id); return {code} }}", id)

    def type(self, id, source):
        self.cell(id, f"cell.model.sharedModel.setSource({json.dumps(source)})")

    def run(self, id, source=None):
        """Returns what the cell then shows, as text."""
        self.type(id, source) if source is not None else self.cell(id, "0")
        self.command("notebook:run-cell")
        return self.shown(id)

    def shown(self, id):
        return text_of(self.cell(id, "cell.model.toJSON()"))

    def notebook(self):
        return self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON()")

    def saved(self):
        """Waits for the page to save the notebook by itself."""
        self.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")

    def stored(self, path):
        code = f"async path => (await {FILES}.get(path, {{content: true}})).content"
        return self.page.evaluate(code, path)

    def store(self, path, notebook):
        code = f"([path, content]) => {FILES}.save(path, {{format: 'json', content}})"
        self.page.evaluate(code, [path, notebook])

    def close_all(self):
        self.page.evaluate("[...jupyterapp.shell.widgets('main')].forEach(each => each.dispose())")
        self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")

    def download(self, folder):
        """Presses Download, and returns the notebook's file, which it puts in `folder`."""
        button = self.page.locator("#cards-bar").get_by_role("button", name="Download", exact=True)
        if self.browser.browser_type.name == "firefox":
            button.click()
            file = self._arrival(self.browser.downloads)
            Path(folder).mkdir(parents=True, exist_ok=True)
            return Path(shutil.move(file, Path(folder, file.name)))
        with self.page.expect_download() as download:
            button.click()
        download.value.save_as(path := Path(folder, download.value.suggested_filename))
        return path

    def _arrival(self, downloads):
        """Waits for a notebook. Firefox keeps its name with an empty file until it is whole."""
        for _ in range(600):
            for file in downloads.glob("*.ipynb"):
                if not any(downloads.glob("*.part")) and file.stat().st_size:
                    return file
            self.page.wait_for_timeout(100)
        raise TimeoutError(f"no notebook was downloaded to {downloads}")

    def load(self, *paths):
        with self.page.expect_file_chooser() as chooser:
            self.page.locator("#cards-bar").get_by_role("button", name="Load", exact=True).click()
        chooser.value.set_files(paths)
        return self.news()

    def news(self):
        """Reads the dialog, and closes it."""
        words = self.page.locator(".cards-news").inner_text()
        self.page.locator(".jp-Dialog").get_by_role("button", name="Ok").click()
        return words


def text_of(cell):
    return "\n".join(
        "".join(each.get("text") or each.get("data", {}).get("text/plain") or "")
        + "\n".join(each.get("traceback", []))
        for each in cell.get("outputs", [])
    )
