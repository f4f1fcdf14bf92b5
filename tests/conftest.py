import os
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

# No deadline and no check of speed, because a busy machine is not a fault in the code.
untimed = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("seeded", derandomize=True, max_examples=60, database=None, **untimed)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out notebooks and slow tests")
    parser.addoption("--all", action="store_true", help="add the tests that are marked `full`")


@pytest.hookimpl(tryfirst=True)  # so that `-m full` sees the marks
def pytest_collection_modifyitems(config, items):
    for item in items:
        if {"browser", "webassembly"} & set(getattr(item, "fixturenames", ())):
            item.add_marker("full")

    def is_slow(item):
        marks = {mark.name for mark in item.iter_markers()}
        return item.path.suffix == ".ipynb" or bool(marks & {"slow", "full"})

    def is_wanted(item):
        if config.getoption("--quick"):
            return not is_slow(item)
        return config.getoption("--all") or not item.get_closest_marker("full")

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)

    # Files with slow tests go first, so that the cores finish together.
    slow = {item.path for item in items if is_slow(item)}
    items.sort(key=lambda item: item.path not in slow)


@pytest.fixture
def results(tmp_path):
    from classes import Results

    return Results(tmp_path)


@pytest.fixture
def student(tmp_path, monkeypatch):
    """A student's folder, with a person at a notebook in it."""
    from course_engine.widgets import on_page

    shell = SimpleNamespace(parent_header={"content": {"allow_stdin": True}})
    monkeypatch.setattr(on_page, "get_ipython", lambda: shell)
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    return tmp_path


@pytest.fixture(scope="session")
def webassembly():
    from course_engine.course import CourseError
    from course_engine.sandbox.webassembly import prepare_webassembly

    try:
        prepare_webassembly()
    except CourseError as error:
        (pytest.fail if os.environ.get("CARDS_REQUIRE_NETWORK") else pytest.skip)(str(error))


@pytest.fixture(params=["bubblewrap", pytest.param("WebAssembly", marks=pytest.mark.full)])
def sandbox(request):
    from course_engine.sandbox import bubblewrap
    from course_engine.sandbox.process import Sandbox

    if request.param == Sandbox.WEBASSEMBLY:
        request.getfixturevalue("webassembly")
    elif reason := bubblewrap.why_no_bubblewrap():
        (pytest.fail if os.environ.get("CARDS_REQUIRE_SANDBOX") else pytest.skip)(reason)
    return Sandbox(request.param)


@pytest.fixture(scope="module")
def browser(request):
    """Chromium, unless a test is parametrized with another's name and `indirect=True`."""
    from lab import CHROMIUM, FIREFOX, chromium, firefox

    name = getattr(request, "param", "Chromium")
    program, launch = {"Chromium": (CHROMIUM, chromium), "Firefox": (FIREFOX, firefox)}[name]
    if program is None:
        stop = pytest.fail if os.environ.get("CARDS_REQUIRE_BROWSER") else pytest.skip
        stop(f"{name} is not installed, so nothing can be tried in it")
    with launch() as launched:
        yield launched


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    from lab import jupyterlab

    with jupyterlab(tmp_path_factory.mktemp("lab"), browser) as running:
        yield running
