"""Makes the site from a weekly release, so it holds just what such a release would."""

import importlib.metadata
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection
from pathlib import Path
from subprocess import DEVNULL, PIPE
from urllib.parse import quote

from course_engine.course import Course, CourseError, first_lesson_in
from course_engine.notebook.reading import Json
from course_engine.program_files import programs
from course_engine.publish.release import Release, gather_release
from course_engine.publish.site.contents import (
    library_zip,
    readable_files,
    site_notebooks,
    versions_of,
)
from course_engine.publish.site.image import add_python
from course_engine.publish.site.packing import pack
from course_engine.support.files import write_whole
from course_engine.wasm.libraries import GROUPS, START
from course_engine.wasm.runtime import Runtime

_KERNEL = Path(sys.prefix, "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension")
_MARK = "cards.json"  # which the page reads, and by which a folder is known as one of our sites
_HERE = Path(__file__).parent
_EXTENSION = "extensions/cards-course"
_TO_THE_LAB = "location.replace(`lab/index.html${location.search}${location.hash}`);"
_STILL_LOGO = ".jupyterlite-moon { display: none }"
_EXTENSIONS = ["@jupyter-widgets/jupyterlab-manager", "anywidget"]
_UNUSED = [  # each would add to the wait
    "@jupyterlab/apputils-extension:splash",
    "@jupyterlab/terminal-extension",
    "@jupyterlab/workspaces-extension",
]
# JupyterLite would ask a package index for any of these that it was not told it had.
_KERNEL_NEEDS = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]


def make_site(
    course: Course, out: Path, units: Collection[str], through: int | str | None
) -> tuple[Release, int]:
    """Write the site, and return what it holds and its size in bytes.

    `out` is not touched until the new site is whole.
    """
    if out.exists() and not (out / _MARK).is_file() and (out.is_file() or any(out.iterdir())):
        raise CourseError(f"--out {out}: this holds something other than a site; choose another")
    release = gather_release(course, units, through, weekly=True)
    if not importlib.util.find_spec("jupyterlite_core") or not _KERNEL.is_dir():
        raise CourseError(f'cards: site needs more: {sys.executable} -m pip install -e ".[site]"')
    python = _runtime(release.files.get("requirements.txt", b"").decode())
    with tempfile.TemporaryDirectory() as scratch:
        site = _build(course, release, python, Path(scratch))
        size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
        _publish(site, out)
    return release, size


def _runtime(requirements: str) -> Path:
    """Return a folder with Pyodide's files, its lock file, and a zip for each of the groups."""
    pins = dict(re.findall(r"(?m)^([\w-]+)==(\S+)", requirements))

    def pinned(name: str) -> str:
        if "==" in name:
            return name
        return f"{name}=={pins.get(name) or importlib.metadata.version(name)}"

    groups = {name: [*map(pinned, group.requirements)] for name, group in GROUPS.items()}
    kernels = [*_KERNEL.glob("static/pypi/*kernel*.whl")]
    try:
        return Runtime(groups, {START: kernels}).folder()
    except CourseError as error:
        raise CourseError(f"cards: the first site needs the network, and {error}") from None


def _build(course: Course, release: Release, python: Path, work: Path) -> Path:
    """Build the site in the folder `work`, and return where it is."""
    notebooks = site_notebooks(release)
    files = notebooks | release.materials.data
    built = int(time.time())
    for name, content in (files | readable_files(release, course.settings)).items():
        write_whole(work / "files" / name, content)
        os.utime(work / "files" / name, (built, built))  # a stored copy has any other date
    settings = _settings(built)
    settings["jupyter-config-data"]["appName"] = course.title
    settings["jupyter-config-data"]["cardsFirstLesson"] = first_lesson_in(notebooks)
    write_whole(work / "jupyter-lite.json", json.dumps(settings))
    _copy_extensions(work / "extensions")
    site = work / "_output"
    # JupyterLite would leave out a data file in a folder called build, lib, dist or the like.
    write_whole(work / "jupyter_lite_config.json", '{"LiteBuildConfig": {"ignore_contents": []}}')
    options = ["--apps=lab", "--no-sourcemaps", "--no-unused-shared-packages"]
    options += [f"--FederatedExtensionAddon.extra_labextensions_path={work / 'extensions'}"]
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--ignore-sys-prefix", *options]
    with subprocess.Popen(command, cwd=work, stdout=DEVNULL, stderr=PIPE) as lite:
        add_python(work / "python", python, library_zip(release, notebooks), notebooks)  # meanwhile
        errors = lite.communicate()[1]
    if lite.returncode:
        said = " ".join(errors.decode(errors="replace").split())[-400:]
        raise CourseError(f"cards: JupyterLite could not build the site. {said}")
    (work / "python").rename(site / "python")
    _adapt_pages(site, python.name)
    changing = [site / "python/image", site / "jupyter-lite.json", site / "lab/index.html"]
    changing += [*site.glob("api/contents/**/all.json"), *site.glob(f"{_EXTENSION}/*")]
    changing += [site / "files" / name for name in files]
    names = [quote(path.relative_to(site).as_posix()) for path in changing]
    facts = {"built": built, "notebooks": versions_of(notebooks), "changing": names}
    write_whole(site / _MARK, json.dumps(facts | {"files": pack(site)}))
    write_whole(site / ".nojekyll", "")  # or GitHub Pages drops each name that starts with _
    return site


def _copy_extensions(folder: Path) -> None:
    """Copy those that the course needs, and none that the instructor happens to have installed."""
    installed = _KERNEL.parents[1]
    for source in _KERNEL, *(installed / name for name in _EXTENSIONS):
        shutil.copytree(source, folder / source.relative_to(installed))
    shutil.copytree(_HERE / "page", folder / "cards-course")


def _settings(built: int) -> Json:
    kernel = {
        "pyodideUrl": f"./{_EXTENSION}/python.js",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": _KERNEL_NEEDS},
    }
    return {
        "jupyter-lite-schema-version": 0,
        "jupyter-config-data": {
            "cardsBuilt": str(built),
            "cardsPrograms": json.dumps({each.notebook: each.file for each in programs().values()}),
            "disabledExtensions": _UNUSED,
            "exposeAppInBrowser": True,
            "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
            "settingsOverrides": {
                "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 1},
                "@jupyterlab/filebrowser-extension:browser": {"navigateToCurrentDirectory": True},
                # Each kernel takes over 100 MB, which a Chromebook will want back.
                "@jupyterlab/notebook-extension:tracker": {"kernelShutdown": True},
            },
        },
    }


def _adapt_pages(site: Path, python: str) -> None:
    """Have the front page lead straight to the course, which page/boot.js then starts."""
    _replace_in(site / "index.html", "await import('./config-utils.js');", _TO_THE_LAB)
    version = importlib.metadata.version("jupyterlite-core")
    boot = f"await (await import('../{_EXTENSION}/boot.js')).boot('{python}', '{version}');"
    _replace_in(site / "lab/index.html", "await import(", f"{boot}\n        await import(")
    # This would fetch the first script before the service worker was there to answer for it.
    _replace_in(site / "lab/index.html", 'rel="preload"', 'rel="help"')
    # Its moving logo would take the processor from the work that it waits for.
    _replace_in(site / "lab/index.html", "</head>", f"<style>{_STILL_LOGO}</style></head>")
    (site / "service-worker.js").rename(site / "drive-worker.js")
    (site / _EXTENSION / "service-worker.js").rename(site / "service-worker.js")


def _replace_in(page: Path, old: str, new: str) -> None:
    html = page.read_text(encoding="utf-8")
    if html.count(old) != 1:
        raise CourseError("cards: site needs the version of JupyterLite in requirements.txt")
    write_whole(page, html.replace(old, new))


def _publish(site: Path, out: Path) -> None:
    """Copy the site to `out`. What the host keeps beside it, such as .git or CNAME, stays."""
    out.mkdir(parents=True, exist_ok=True)
    shutil.copy2(site / _MARK, out)  # first, so that a build which is cut short can be repeated
    for old in out.iterdir():
        if old.is_dir() and (site / old.name).is_dir():
            shutil.rmtree(old)
    shutil.copytree(site, out, dirs_exist_ok=True)
