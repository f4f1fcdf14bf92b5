"""The manual names only files, headings, modules and commands that exist."""

import pkgutil
import re
from pathlib import PurePosixPath

import pytest
from helpers import ROOT

from course_engine.cli.main import group

# The changelog is not here, because it also names what has gone.
PAGES = [ROOT / "README.md", ROOT / "cards/README.md", *sorted(ROOT.glob("docs/*.md"))]
FOLDERS = ("cards", "course_engine", "notebooks", "exercises", "solutions", "docs", "tests")
FOLDERS += ("benchmarks", ".ci", ".github")

# The manual's made-up examples, what commands write, and placeholders such as NAME.
NOT_IN_THE_REPOSITORY = re.compile(
    r"cutting|midterm|/02_extras/|/exams/|/kept/|/yukon\.py|/installed|[A-Z]{2}"
)


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def prose_of(page):
    return re.sub(r"(?ms)^(```+).*?^\1$", "", page.read_text(encoding="utf-8"))


def code_in(page):
    """Whatever is in backticks, and each line of the shell examples."""
    blocks = re.findall(r"(?ms)^```sh$(.*?)^```$", page.read_text(encoding="utf-8"))
    return re.findall(r"`([^`\n]+)`", prose_of(page)) + "".join(blocks).splitlines()


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_of([*PAGES, ROOT / "CHANGELOG.md"])
def test_each_link_leads_to_a_file_and_its_heading(page):
    prose = re.sub(r"`[^`\n]+`", "", prose_of(page))
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


@each_of(PAGES)
def test_each_path_exists(page):
    """A path from the top must be there. Any other path to code must be the end of one that is."""
    files = [PurePosixPath(path.as_posix()) for top in FOLDERS for path in ROOT.glob(f"{top}/**/*")]
    missing = []
    for word in " ".join(code_in(page)).split():
        is_path = "/" in word and re.fullmatch(r"[\w.*][\w./*-]+", word)
        if not is_path or NOT_IN_THE_REPOSITORY.search(word.replace("README", "")):
            continue
        if word.split("/")[0] in FOLDERS:
            exists = any(ROOT.glob(word.rstrip("/")))
        else:
            exists = not word.endswith(".py") or any(file.match(word) for file in files)
        if not exists:
            missing.append(word)
    assert missing == []


@each_of(PAGES)
def test_each_dotted_name_can_be_imported(page):
    text = page.read_text(encoding="utf-8")
    for name in re.findall(r"(?<=[` ])(?:cards|course_engine)(?:\.[a-zA-Z_]\w*)+", text):
        if not (name.endswith(".py") or NOT_IN_THE_REPOSITORY.search(name)):
            pkgutil.resolve_name(name)


@each_of([*PAGES, ROOT / "CHANGELOG.md"])
def test_each_command_and_flag_exists(page):
    unknown = []
    for code in code_in(page):
        if found := re.match(r"(?:cards|python3 start\.py) (?!test)([a-z-]+)([^#]*)", code):
            name, rest = found.groups()
            command = group if name.startswith("-") else group.commands[name]
            known = {flag for option in command.params for flag in option.opts}
            flags = [name] if command is group else re.findall(r" (--[a-z-]+)", rest)
            unknown += [f"{code}: {flag}" for flag in flags if flag not in known | {"--help"}]
    assert unknown == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    table = readme.partition("## Documentation")[2]
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in table] == []


def test_the_reading_order_names_every_module_that_a_student_meets():
    guide = (ROOT / "cards/README.md").read_text(encoding="utf-8")
    named = {ROOT / "cards" / path for path in re.findall(r"`([\w/]+\.py)`", guide)}
    patterns = [f"cards/{folder}[!_]*.py" for folder in ("", "yukon/", "blackhole/", "members/")]
    modules = {path for pattern in patterns for path in ROOT.glob(pattern)}
    assert named - {ROOT / "cards/files.py"} == {m for m in modules if m.name != "files.py"}
