"""One built site for all of the site's tests. Each xdist worker builds it at most once."""

import pytest
from helpers import if_online, run_cards


@pytest.fixture(scope="session")
def www(tmp_path_factory):
    """The host's folder. The site is in `cs 101/cards`: a test that changes one builds its own."""
    folder = tmp_path_factory.mktemp("www")
    if_online(run_cards("site", "--out", folder / "cs 101/cards"))
    return folder


@pytest.fixture(scope="module")
def host(www):
    from lite import static_host

    with static_host(www) as running:
        yield running


@pytest.fixture
def computer(browser, host):
    from lite import Computer

    made = Computer(browser, host)
    yield made
    made.context.close()
    assert made.faults == []
