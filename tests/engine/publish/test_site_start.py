"""How the site starts: what it fetches, how it does without the network, and its kernels."""

import gzip
import json

import pytest
from helpers import Work, copy_course, in_process
from lite import CELL, Computer, static_host
from playwright.sync_api import expect

from course_engine.publish.site.packing import pack

pytestmark = [pytest.mark.slow, pytest.mark.full]
LISTS = "01_linked_lists"
EXERCISE = f"exercises/{LISTS}.ipynb"
SPARE = "9efe6eb0"  # a cell of that exercise
MINE = "def length(head):\n    return 0 if head is None else 1 + length(head.next)"
FETCH_NO_MORE = """{
    const plain = fetch;
    const isRest = url => String(url).endsWith("keep-everything");
    window.fetch = (url, ...rest) => (isRest(url) ? new Promise(() => {}) : plain(url, ...rest));
}"""
KEEP_EVERYTHING = "fetch('../api/keep-everything?now').then(response => response.json())"
# JupyterLab's own validator is used for any settings that are not blank, as a comment makes them.
DEFAULTS_BOTH_WAYS = """async () => {
    const tokens = [...jupyterapp.pluginRegistry._services.keys()];
    const token = tokens.find(each => each.name.endsWith(":ISettingRegistry"));
    const { plugins, validator } = await jupyterapp.resolveRequiredService(token);
    const defaults = ({ id, schema }, raw) => {
        const plugin = { id: `test ${id}`, schema, raw };
        const errors = validator.validateData(plugin);
        return { errors, data: plugin.data };
    };
    return Object.values(plugins).map(each => [defaults(each, "{}"), defaults(each, "{} // .")]);
}"""


def test_a_packed_file_is_named_for_its_content(tmp_path):
    files = {"a b.js": "same", "lab/c.js": "same", "d.js": "other", "python/files/e.zip": "zip"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    listed = pack(tmp_path)
    assert listed["a b.js"] == listed["lab/c.js"] != listed["d.js"]
    source, kind, size = listed["d.js"].values()
    assert (gzip.decompress((tmp_path / source).read_bytes()), kind, size) == (
        b"other", "text/javascript", 5
    )  # fmt: skip
    assert next(iter(listed.values()))["source"] == "python/files/e.zip"


def test_a_first_click_takes_under_20_mb_and_settings_have_their_defaults(computer, host):
    page = computer.page
    page.add_init_script(FETCH_NO_MORE)
    host.sent = []
    computer.visit("cs 101/cards/")
    computer.run("c130eeb7")
    page.locator(".cards-board [data-action]").first.click()
    expect(page.locator(".cards-board")).to_contain_text("Round 2 of 3", timeout=60_000)
    assert 10e6 < sum(size for _, size in host.sent) < 20e6

    pairs = page.evaluate(DEFAULTS_BOTH_WAYS)
    assert len(pairs) > 25
    for ours, theirs in pairs:
        assert ours == theirs


def start(computer, source, words):
    """Runs a cell that does not end, until it has shown `words`."""
    computer.type(SPARE, source)
    computer.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    wait_until_shown(computer, words)


def wait_until_shown(computer, words):
    outputs = f"JSON.stringify(({CELL})('{SPARE}').model.toJSON().outputs)"
    computer.page.wait_for_function(f"words => {outputs}.includes(words)", arg=words, polling=200)


def test_a_sleeping_loop_is_stopped_and_a_deaf_one_is_offered_a_restart(computer):
    computer.visit(f"cs 101/cards/lab/index.html?path={EXERCISE}")
    chance = "import random, time\nprint(random.random())"
    first = computer.run(SPARE, chance)
    timed = "began = time.time()\ntime.sleep(0.35)\ntime.time() - began >= 0.34"
    assert computer.run(SPARE, timed) == "True"
    start(computer, "kept = 7\nprint('begun')\nwhile True: time.sleep(1000)", "begun")
    computer.command("notebook:interrupt-kernel")
    wait_until_shown(computer, "Interrupt")
    computer.wait()
    assert computer.run(SPARE, "kept") == "7"

    start(computer, "print('deaf')\nsum(range(10**15))", "deaf")
    computer.command("notebook:interrupt-kernel")
    computer.page.get_by_role("button", name="Restart Python").click()
    computer.wait()
    assert "NameError" in computer.run(SPARE, "kept")
    assert float(computer.run(SPARE, chance)) != float(first)
    assert ".interrupt" not in json.dumps(computer.stored(""))


def test_a_python_that_does_not_arrive_is_reported_and_a_reload_mends_it(browser, www):
    files = json.loads((www / "cs 101/cards/cards.json").read_bytes())["files"]
    (code,) = (file["source"] for name, file in files.items() if name.endswith(".asm.wasm"))
    with static_host(www) as host:
        host.drops = lambda path: path.endswith(code)
        computer = Computer(browser, host)
        computer.page.goto(f"{host.url}/cs 101/cards/")
        expect(computer.page.get_by_text("Python could not be started")).to_be_visible(
            timeout=60_000
        )
        host.drops = lambda path: False
        with computer.page.expect_navigation():
            computer.page.get_by_role("button", name="Reload").click()
        computer.wait()
        computer.context.close()


def test_the_site_runs_where_there_is_no_service_worker(browser, host):
    computer = Computer(browser, host)
    computer.page.add_init_script("delete Navigator.prototype.serviceWorker")  # as over plain HTTP
    computer.visit(f"cs 101/cards/lab/index.html?path={EXERCISE}")
    computer.run("setup")
    computer.run("answer-length", MINE)
    assert "1 of 1 point" in computer.run("check-length")
    computer.context.close()


@pytest.fixture(scope="module")
def weeks(tmp_path_factory):
    """Two weeks of a site. The second corrects the first exercise."""
    folder = tmp_path_factory.mktemp("weeks")
    course = copy_course(folder / "course")
    in_process("site", "--course", course, "--out", folder / "1", "--through", "01")
    corrected = Work(is_authors=True).add("A correction.", before="answer-length", kind="markdown")
    corrected.save(course / "solutions" / f"{LISTS}.ipynb")
    in_process("site", "--course", course, "--out", folder / "2", "--through", "02")
    return folder


def test_after_one_visit_the_course_needs_no_network_and_a_new_week_still_arrives(
    browser, weeks, tmp_path
):
    (site := tmp_path / "site").symlink_to(weeks / "1")
    with static_host(tmp_path) as host:
        computer = Computer(browser, host)
        page = computer.page
        computer.visit("site/")
        expect(page.locator("#cards-bar")).to_contain_text("Ready offline", timeout=120_000)

        host.drops = lambda path: True
        page.add_init_script(FETCH_NO_MORE)
        computer.visit("site/")
        assert page.evaluate(KEEP_EVERYTHING)["hasRoom"]  # so the bar says so again
        computer.open(EXERCISE)
        computer.run("setup")
        computer.run("answer-length", MINE)
        assert "1 of 1 point" in computer.run("check-length")
        assert computer.run(SPARE, "import numpy, csv, z3\nint(numpy.arange(4).sum())") == "6"
        computer.saved()

        # The next week arrives, but the network goes again before all of it has been fetched.
        site.unlink()
        site.symlink_to(weeks / "2")
        host.drops, host.sent = lambda path: False, []
        computer.visit("site/")
        assert "New lesson" in computer.news()
        host.drops = lambda path: True
        computer.visit(f"site/lab/index.html?path={EXERCISE}")
        assert "A correction." in json.dumps(computer.stored(EXERCISE))
        assert computer.run(SPARE, "1 + 1") == "2"

        host.drops = lambda path: False
        computer.browse("site")
        assert page.evaluate(KEEP_EVERYTHING)["hasRoom"]
        assert sum(size for _, size in host.sent) < 20e6  # only what has changed
        host.drops = lambda path: True
        computer.visit("site/lab/index.html?path=notebooks/02_card_trick.ipynb")
        assert MINE in ["".join(cell["source"]) for cell in computer.stored(EXERCISE)["cells"]]
        held = f"caches.open('cards {host.url}/site/').then(cache => cache.keys())"
        sources = page.evaluate(f"{held}.then(keys => keys.map(key => key.url))")
        old_image = json.loads((weeks / "1/cards.json").read_bytes())["files"]["python/image"]
        assert len(sources) > 100 and not [url for url in sources if old_image["source"] in url]

        (tmp_path / "login.html").write_text("Who are you?")
        host.drops, host.login = lambda path: False, "/login.html"
        page.goto(f"{host.url}/site/lab/index.html")
        assert page.inner_text("body") == "Who are you?"
        host.login = None
        computer.browse("site")
        computer.context.close()
        assert computer.faults == []
