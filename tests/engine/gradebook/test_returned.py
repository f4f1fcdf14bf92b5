"""A mark that an export has sent never moves unannounced, and never falls by itself."""

import re
import shutil
from unittest.mock import patch

import classes
import pytest
from classes import LISTS, TRICK, read_csv, scoring, written
from hypothesis import given, settings
from hypothesis import strategies as st

from course_engine.course import CourseError

POLICY = """
[late]
percent_a_day = 10
[01]
due = "2026-09-16"
[01.sheets.lab]
file = "lab.csv"
points = 3
missing = 0
"""


@pytest.fixture
def returned(results):
    """Out of 22, Al has 22, and Bo has 13 less a day's penalty. Both have been uploaded."""
    written(results.folder, {"lab.csv": "Name,Lab\nal,3\nbo,3"})
    results.grade(results.canvas(al=scoring(19), bo=scoring(10), late=["bo"]), policy=POLICY)
    results.cards("weight", "last_card", "0")
    assert marks(results) == {"al": "22", "bo": "11.1"}
    return results


def marks(results, *options):
    return results.upload(*options, sheet=results.GRADEBOOK.replace(",19", ",22"))


def regrade(results, version="stricter", failing="length"):
    def stricter(task, real=classes._without_a_kernel):
        result = real(task)
        if failing in result.feedback:
            result.feedback[failing].points = 0
        return result

    with (
        patch("classes._without_a_kernel", stricter),
        patch("course_engine.grading.handouts.check_version", lambda *_: version),
    ):
        return results.grade(None, "--notebook", "01")


def test_until_a_mark_is_returned_the_latest_attempt_counts(results):
    for points in 19, 3:
        said = results.grade(results.canvas(al=scoring(points)))
    assert "returned mark" not in said and results.upload("--automatic") == {"al": "3"}


def test_a_fall_is_listed_once_and_held_until_it_is_accepted(returned):
    said = regrade(returned)
    assert "al: The returned mark moves from 22 of 22 to 21 of 22: it was run with other" in said
    assert "length went from 1 to 0" in said and "from 11.1 of 22 to 10.1 of 22" in said
    assert returned.column("held") == {"al": "fall", "bo": "fall"} and marks(returned) == {}
    assert returned.column("returned") == {"al": "22", "bo": "11.1"}
    assert "not final" in returned.page("al")
    assert read_csv(returned.out / "term.csv")[0][LISTS] == "22"
    with pytest.raises(CourseError, match="Left out: al"):
        returned.cards("export", "--feedback", "--out", returned.folder / "back.zip")
    assert "returned mark" not in returned.grade(returned.canvas(al=scoring(1, name=TRICK)))
    returned.follow(said)
    assert marks(returned) == {"al": "21"}
    returned.follow(said, which=2)  # all at once
    assert marks(returned) == {"al": "21", "bo": "10.1"}
    assert "returned" not in read_csv(returned.out / "grades.csv")[0]
    assert "returned mark" not in returned.cards("report", "--notebook", "01")


def test_an_accepted_fall_does_not_cover_a_further_one(returned):
    regrade(returned)
    returned.cards("accept", "--all")
    regrade(returned, "stricter still", failing="card_at")
    assert marks(returned) == {}
    assert "is 22 of 22 again" in regrade(returned, "as it was", failing="")
    assert marks(returned) == {"al": "22", "bo": "11.1"}


def test_the_returned_mark_can_be_kept_instead(returned):
    said = regrade(returned)
    returned.follow(said, "--keep")
    assert marks(returned) == {"al": "22"} and "kept as it was returned" in returned.page("al")
    assert "stays until" in returned.cards("override", "al", "push", "0", "--reason", "So")
    returned.cards("override", "al", "01", "none")
    assert marks(returned) == {"al": "20"}


def test_keeping_an_automatic_mark_leaves_room_for_the_written_ones(results):
    results.grade(results.canvas(al=scoring(19)))
    results.upload("--automatic")
    results.follow(regrade(results), "--keep")
    results.cards("override", "al", "last_card", "2", "--reason", "So")
    assert results.column("total") == {"al": "21"} and results.upload("--automatic") == {"al": "19"}


def test_a_worse_attempt_is_held_and_a_better_one_is_listed(returned):
    said = returned.grade(returned.canvas(al=scoring(2), bo=scoring(19), late=["bo"]))
    assert "to 5 of 22: other work counts" in said and "to 20.1 of 22: other work counts" in said
    assert marks(returned) == {"bo": "20.1"}


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"policy.toml": POLICY.replace("= 10", "= 20")}, "late penalty went from 10% to 20%"),
        ({"lab.csv": "Name,Lab\nal,3\nbo,1"}, "the sheet lab went from 3 to 1"),
    ],
)
@pytest.mark.parametrize("command", ["report", "export", "override", "merge", "mend", "grade"])
def test_an_edit_between_commands_is_listed_by_whichever_comes_next(returned, files, why, command):
    written(returned.folder, files)
    said = {
        "export": lambda: marks(returned) and returned.said,
        "override": lambda: returned.cards("override", "al", "push", "1", "--reason", "So"),
        "merge": lambda: returned.cards("merge", returned.out),
        "grade": lambda: returned.grade(returned.canvas(al=scoring(1, name=TRICK))),
    }.get(command, lambda: returned.cards(command))()
    assert "from 11.1 of 22 to 9." in said and why in said
    assert returned.column("held")["bo"] == "fall" and "not final" in returned.page("bo")
    assert marks(returned) == {"al": "22"}


@pytest.mark.parametrize(
    ("command", "why", "mark"),
    [
        ("override bo reverse 0 --reason Copied", "from 1 to 0 (overridden by Ann)", "10.1"),
        ("override bo 01 5 --reason Copied", "Ann set the total", "5"),
        ("weight length 0", "length is not counted now (weighted by Ann)", "10.69"),
        ("weight remove 9", "from 0 of 2 to 0 of 9 (weighted by Ann)", "7.89"),
    ],
)
def test_a_fall_that_a_person_decided_is_listed_but_not_held(returned, command, why, mark):
    assert why in returned.cards(*command.split(), "--as", "Ann")
    assert marks(returned)["bo"] == mark


@pytest.mark.parametrize("command", ["override bo reverse 0 --reason So", "weight length 2"])
def test_a_decision_does_not_release_a_fall_that_it_had_no_part_in(returned, command):
    regrade(returned)
    returned.cards(*command.split())
    assert marks(returned) == {}


def test_a_mended_copy_is_a_persons_decision(returned):
    said = returned.grade({"m.ipynb": scoring(9)}, "--student", "al", name="mended.zip")
    assert "from 22 of 22 to 12 of 22" in said and marks(returned)["al"] == "12"


@pytest.mark.parametrize(
    "edit", [{"policy.toml": POLICY.replace("= 10", "= 20")}, {"lab.csv": "Name,Lab\nal,3\nbo,1"}]
)
def test_a_mended_copy_does_not_release_a_fall_that_it_had_no_part_in(returned, edit):
    returned.grade({"m.ipynb": scoring(9)}, "--student", "bo", name="mended.zip")
    assert (
        returned.column("total")["bo"] == "10.1"
        and "held" not in read_csv(returned.out / "grades.csv")[0]
    )
    written(returned.folder, edit)
    assert marks(returned) == {"al": "22"}
    returned.cards("accept", "bo")
    assert float(marks(returned)["bo"]) < 10


def test_a_returned_mark_follows_its_student_onto_a_roster(returned):
    assert "moves" not in returned.grade(None, "--notebook", "01", roster="Name,ID\nal,1\nbo,2")
    assert "from 22 of 22 to 21 of 22" in regrade(returned) and marks(returned) == {}


def test_a_mark_whose_work_goes_to_somebody_else_is_listed(results):
    results.grade(results.canvas(al=scoring(19)))
    results.upload("--automatic")
    assert "al, 01_linked_lists: The returned mark moves from 19 of 19 to no mark" in results.cards(
        "assign", "al", "cy"
    )


@pytest.mark.parametrize("export", ["--feedback", "--gradescope"])
def test_feedback_returns_a_mark_too_and_code_does_not(results, export):
    results.grade(results.canvas(al=scoring(19)))
    results.cards("export", "--code", "--out", results.folder / "code")
    assert "moves" not in results.grade(results.canvas(al=scoring(18)))
    results.cards("export", export, "--out", results.folder / "back.zip")
    assert "automatic mark moves from 18 of 19 to 3" in results.grade(results.canvas(al=scoring(3)))


def test_a_markers_decision_from_before_the_export_is_still_a_decision(returned):
    laptop = classes.Results(returned.folder / "laptop")
    shutil.copytree(returned.out, laptop.out)
    laptop.cards("override", "al", "reverse", "0", "--reason", "Copied", "--as", "Ben")
    marks(returned)
    assert "to 19 of 22: reverse went from 3 to 0" in returned.cards("merge", laptop.out)
    assert marks(returned)["al"] == "19"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["0000"], "not the code or the student"),
        (["al"], "not the code or the student"),
        ([], "give a CODE"),
        (["0000", "--undo"], "not the code of something"),
    ],
)
def test_what_cannot_be_accepted_is_refused(returned, arguments, cause):
    with pytest.raises(CourseError, match=cause):
        returned.cards("accept", *arguments)


WHO = st.sampled_from(["al", "bo", "cy"])
EVENTS = st.one_of(
    st.tuples(st.just("hand in"), WHO, st.sampled_from([3, 10, 19]), st.booleans()),
    st.tuples(st.just("check"), st.sampled_from(["", "length", "card_at"])),
    st.tuples(st.just("penalty"), st.sampled_from([0, 10, 30])),
    st.tuples(st.just("lab"), WHO, st.sampled_from([0, 1, 3])),
    st.tuples(st.just("groups"), st.sampled_from(["T,T,", "T,,T", ",,"])),
    st.tuples(
        st.just("override"), WHO, st.sampled_from(["push", "01"]), st.sampled_from(["0", "none"])
    ),
    st.tuples(st.just("weight"), st.sampled_from(["0", "5"])),
    st.tuples(st.just("accept"), st.booleans()),
    st.just(("export",)),
)


def happen(results, kind, *details):
    """What the command that follows an event prints."""
    match kind, *details:
        case "hand in", who, points, is_late:
            return results.grade(results.canvas(**{who: scoring(points)}, late=[who] * is_late))
        case "check", failing:
            return regrade(results, f"fails {failing}", failing)
        case "penalty", percent:
            written(results.folder, {"policy.toml": POLICY.replace("= 10", f"= {percent}")})
        case "lab", who, points:
            written(results.folder, {"lab.csv": f"Name,Lab\n{who},{points}"})
        case "groups", groups:
            rows = map(",".join, zip(results.NAMES, "123", groups.split(","), strict=False))
            path = written(results.folder, {"r.csv": "\n".join(["Name,ID,Group", *rows])}) / "r.csv"
            return results.cards("report", "--roster", path)
        case "override", *which:
            return results.cards("override", *which, "--reason", "So")
        case "weight", points:
            return results.cards("weight", "length", points)
        case "accept", keep:
            return results.cards("accept", "--all", *["--keep"] * keep)
    return results.cards("merge", results.out)


@settings(max_examples=20)
@given(events=st.lists(EVENTS, min_size=4, max_size=8))
def test_whatever_happens_a_move_is_listed_and_only_people_lower_a_mark(tmp_path_factory, events):
    results = classes.Results(
        written(tmp_path_factory.mktemp("term"), {"lab.csv": "Name,Lab\nal,3"})
    )
    files = results.canvas(al=scoring(19), bo=scoring(10), late=["bo"])
    results.grade(files, policy=POLICY, roster="Name,ID\nal,1\nbo,2\ncy,3")
    results.cards("weight", "last_card", "0")
    platform, decided = marks(results), set()
    for event in [*events, ("export",)]:
        before = results.column("total")
        said = happen(results, *event)
        for who in (who for who in platform if results.column("total")[who] != before[who]):
            assert re.search(f"^{who}: .*(returned mark moves|as it was returned)", said, re.M)
        if event[0] in ("override", "weight", "accept"):
            decided |= {event[1]} if event[0] == "override" else set(results.NAMES)
        if event[0] == "export":
            sent = marks(results)
            assert {w for w in sent if float(sent[w]) < float(platform.get(w, 0))} <= decided
            platform |= sent
            decided -= sent.keys()
