"""Real JupyterLab in a real browser, started the way a student starts it."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
FIREFOX_SETTINGS = {
    "browser.download.alwaysOpenPanel": False,  # which would take the focus from the page
    # Playwright turns off updates and reports. With no names looked up, nothing else gets out.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
}
SETTINGS = {
    # Playwright cannot see cells that JupyterLab has left undrawn because they are off screen.
    "notebook-extension/tracker": {"windowingMode": "none"},
}
IDLE = """() => {
    const panel = window.jupyterapp?.shell.currentWidget;
    const kernel = panel?.sessionContext?.session?.kernel;
    return panel?.context.isReady && kernel?.status === "idle";
}"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(url, process, seconds=300):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), direct.open(url, timeout=2):
            return
        time.sleep(0.2)
    raise RuntimeError(f"nothing answered at {url}")


@contextmanager
def running(command, **options):
    """A process that is ended afterwards, with all that it started."""
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.Error):
                for each in [*psutil.Process(process.pid).children(recursive=True), process]:
                    with suppress(psutil.Error):
                        each.kill()


def private_environment(home):
    """Keeps Jupyter's settings, workspaces and signatures out of the real home folder."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST", "JUPYTER"))}
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    return {**kept, **{name: str(home / name) for name in folders}, "JUPYTER_TOKEN": "test"}


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)


@contextmanager
def firefox():
    """The machine's own Firefox, which Playwright drives over WebDriver BiDi.

    Playwright misses a download that a link starts there. It arrives in the folder `downloads`.
    """
    with tempfile.TemporaryDirectory() as downloads, sync_playwright() as playwright:
        browser = playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=FIREFOX,
            firefox_user_prefs=FIREFOX_SETTINGS,
            downloads_path=downloads,
        )
        browser.downloads = Path(downloads)
        yield browser


@contextmanager
def jupyterlab(home, browser, dark=False):
    """Runs `cards lab` on a copy of the course in `home`/course."""
    environment, port = private_environment(home), free_port()
    config = home / "JUPYTER_CONFIG_DIR"
    theme = {"apputils-extension/themes": {"theme": "JupyterLab Dark"}} if dark else {}
    for name, values in {**SETTINGS, **theme}.items():
        path = config / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    (config / "jupyter_lab_config.json").write_text('{"LabApp": {"expose_app_in_browser": true}}')
    command = [sys.executable, "-m", "cards", "lab", str(home / "course")]
    command += ["--no-browser", "--port", str(port)]
    with (
        (home / "lab.log").open("w") as log,
        running(command, env=environment, stdout=log, stderr=log) as server,
    ):
        wait_for(f"http://localhost:{port}/api", server)
        yield Lab(browser, f"http://localhost:{port}", home / "course")


@contextmanager
def served(home, *arguments, port=None, **environment):
    """Runs `cards demo` or `cards mark`, and gives the address that it prints."""
    command = [sys.executable, "-P", "-m", "cards", *map(str, arguments)]
    command += ["--no-browser", "--port", str(port or free_port())]
    options = {"env": private_environment(home) | environment, "cwd": home, "text": True}
    with running(command, stdout=subprocess.PIPE, **options) as server:
        yield server.stdout.readline().removeprefix("Serving at ").strip()


def watched_page(browser, address, width=1280, height=720):
    """A page, and a list that collects its errors and any request for another host."""
    page, faults = browser.new_page(viewport={"width": width, "height": height}), []
    page.set_default_timeout(120_000)
    local = (address.partition("/?")[0], "data:", "blob:", "file:")
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda said: said.type == "error" and faults.append(said.text))
    page.route(
        lambda url: not url.startswith(local),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    page.goto(address)
    return page, faults


class Lab:
    def __init__(self, browser, url, folder):
        self.browser, self.url, self.folder = browser, url, folder
        self.page, self.errors, self.requests = None, [], []

    def open(self, notebook=None, width=1280, height=1000):
        """Opens a notebook by itself, or with no name whatever the front page leads to."""
        if self.page:
            self.command("kernelmenu:shutdown")
            self.page.context.close()
        self.page = self.browser.new_page(viewport={"width": width, "height": height})
        self.page.set_default_timeout(120_000)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        workspace = f"w{time.monotonic_ns()}"
        path = f"/lab/workspaces/{workspace}/tree/{notebook}" if notebook else "/"
        self.page.goto(f"{self.url}{path}?token=test")
        self.page.wait_for_function(IDLE)
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        return self.page

    def open_code(self, *sources, **size):
        """Runs these cells in a new notebook."""
        blank = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [{**blank, "source": source} for source in sources]
        name = f"scratch{time.monotonic_ns()}.ipynb"
        notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
        (self.folder / name).write_text(json.dumps(notebook))
        self.open(name, **size)
        self.run_all()
        return self.page

    def command(self, name):
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.page.wait_for_function(IDLE)

    def restart(self):
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.page.wait_for_function(IDLE)

    def save_and_reload(self):
        self.command("docmanager:save")
        self.page.reload()
        self.page.wait_for_function(IDLE)

    def run_each(self):
        """Runs every cell, even after one has raised."""
        cells = self.page.evaluate("jupyterapp.shell.currentWidget.content.widgets.length")
        for index in range(cells):
            select = "n => { jupyterapp.shell.currentWidget.content.activeCellIndex = n }"
            self.page.evaluate(select, index)
            self.command("notebook:run-cell")

    def board(self, index=0):
        board = self.page.locator(".cards-board").nth(index)
        board.locator("svg").wait_for()
        return board
