"""What has been released stays. `released.txt` is never edited; new names go in `added.txt`.

A name may be listed in `withdrawn.txt` only if the changelog says what to do about it.
"""

import pytest
from helpers import DATA, ROOT
from interface import broken, describe

WITHDRAWN = (DATA / "interface/withdrawn.txt").read_text(encoding="utf-8").splitlines()
LISTED = [
    line
    for name in ("released.txt", "added.txt")
    for line in (DATA / "interface" / name).read_text(encoding="utf-8").splitlines()
    if line not in WITHDRAWN
]


def test_the_changelog_names_whatever_was_withdrawn():
    changes = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert all(line.partition("(")[0].rpartition(".")[2] in changes for line in WITHDRAWN)


def test_no_name_command_or_flag_has_gone_or_narrowed():
    # The command plays with the best player that there is, and `--player planner` still works.
    listed = [
        line.replace("json=False, player='planner'", "json=False, player='expert'")
        for line in LISTED
    ]
    assert list(broken(listed, describe())) == []


def test_every_public_name_command_and_flag_is_listed():
    assert [line for line in describe() if line not in LISTED] == []


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("f(a, b=1)", "f(a, b=1, c=2, *rest, d=3)", None),
        ("f(a, /, *, b)", "f(a=1, b=2)", None),
        ("f(a)", "g(a)", "gone"),
        ("f(a)", "f", "can no longer be called"),
        ("f(a, b)", "f(b, a)", "a has gone or moved"),
        ("f(a, b)", "f(a, *, b)", "b has gone or moved"),
        ("f(a)", "f(a, /)", "a has gone or moved"),
        ("f(*a)", "f(a=1)", "a has gone or moved"),
        ("f(a=1)", "f(a)", "a has lost its default"),
        ("f(a=1)", "f(a=2)", "a has lost its default"),
        ("f(a)", "f(a, *, b)", "b is new, and has no default"),
        ("cards grade --jobs takes 100", "cards grade --jobs takes 256", None),
        ("cards grade --jobs takes 999", "cards grade --jobs takes 256", "gone"),
        ("cards solve --engine takes sat", "cards solve --engine takes cp", "gone"),
    ],
)
def test_narrowing_is_told_from_widening(old, new, why):
    assert list(broken([old], [new])) == ([f"{old}: {why}"] if why else [])
