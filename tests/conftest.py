import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="module")
def browser():
    from lab import CHROMIUM, chromium

    if CHROMIUM is None:
        stop = pytest.fail if os.environ.get("CARDS_REQUIRE_BROWSER") else pytest.skip
        stop("Chromium is not installed, so nothing can be tried in a browser")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    from lab import jupyterlab

    with jupyterlab(tmp_path_factory.mktemp("lab"), browser) as running:
        yield running
