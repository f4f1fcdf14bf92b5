"""`cards update`, on small notebooks. test_weekly.py tries it on real releases."""

import copy
import json
from itertools import count
from pathlib import Path

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_engine.course import CourseError, find_course
from course_engine.notebook.handout_lines import line_marks
from course_engine.notebook.identify import partners
from course_engine.notebook.reading import parse_notebook
from course_engine.publish import update
from course_engine.publish.master import RECORD, dump, load, source_of, sources_of
from course_engine.publish.update import fresh_copy, update_copies
from course_engine.publish.weekly import _master

NAME = "exercises/01_small.ipynb"
STUB = "def f():\n    raise NotImplementedError"
WRITTEN = "**Your answer: why**\n\nType here."
WEEK_1 = {
    "title": "# Small\n\n**Partners:** none",
    "setup": "import math",
    "ask-f": "## Write f",
    "answer-f": STUB,
    "check-f": 'check("f")',
    "ask-why": "## Say why",
    "answer-why": WRITTEN,
    "end": "progress()",
}


def cell(id, source):
    if source.startswith(("#", "*")):
        return {"cell_type": "markdown", "id": id, "metadata": {}, "source": source}
    code = {"cell_type": "code", "execution_count": None, "outputs": []}
    return code | {"id": id, "metadata": {}, "source": source}


def master_of(texts):
    cells = [cell(*each) for each in texts.items()]
    stamp = {"format": 1, "exercise": "01_small"}
    return _master(NAME, dump({"cells": cells, "metadata": {"cards": stamp}}))


def without(texts, *ids):
    return {id: text for id, text in texts.items() if id not in ids}


class Term:
    """A student's folder, with the working copy as `cells` and `metadata` to edit."""

    def __init__(self, root):
        self.root, self.path = root, root / NAME
        (root / "masters/notebooks").mkdir(parents=True)
        (root / "masters/exercises").mkdir()
        self.said = self.release(WEEK_1)

    def __getitem__(self, id):
        return next(each for each in self.cells if each.get("id") == id)

    def save(self):
        self.path.write_bytes(dump(self.json))

    def update(self):
        said = list(update_copies(find_course(self.root), self.root))
        return "\n".join(outcome.message for outcome in said)

    def ship(self, texts):
        self.master = master_of(texts)
        (self.root / "masters" / NAME).write_bytes(dump(self.master))

    def release(self, texts):
        if self.path.exists():
            self.save()
        self.ship(texts)
        said = self.update()
        self.json = json.loads(self.path.read_bytes())
        self.cells, self.metadata = self.json["cells"], self.json["metadata"]
        self.read = parse_notebook(NAME, self.path.read_bytes())
        nbformat.validate(copy.deepcopy(self.json))
        assert self.update() == ""
        return said

    @property
    def ids(self):
        return [each["id"] for each in self.cells]


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


def test_a_new_working_copy_is_the_master(term):
    assert term.path.read_bytes() == (term.root / "masters" / NAME).read_bytes()
    assert term.metadata["cards"]["fingerprint"][:8] in term.said


def test_an_untouched_copy_becomes_the_new_master_and_the_old_one_is_kept(term):
    before, old = term.path.read_bytes(), term.metadata["cards"]
    week_2 = {"end": "progress()"} | without(WEEK_1, "ask-why") | {"answer-f": "f = ...", "x": "1"}
    said = term.release(week_2)
    new = term.master["metadata"]["cards"]
    assert term.cells == term.master["cells"] and term.read.untouched
    assert term.metadata["cards"] | {"lines": ""} == new | {"lines": ""}
    assert {*term.metadata["cards"]["lines"].split()} == {*f"{old['lines']} {new['lines']}".split()}
    assert f"version {new['fingerprint'][:8]}, from {old['fingerprint'][:8]}" in said
    assert all(f"1 cell {verb}" in said for verb in ["replaced", "added", "moved", "removed"])
    assert (term.root / "exercises/kept/01_small-1.ipynb").read_bytes() == before


def test_an_answer_keeps_its_id_outputs_and_attachments_and_the_new_stub_is_quoted(term):
    shown = [{"output_type": "stream", "name": "stdout", "text": "1"}]
    term["answer-f"].update(source="def f():\n    return 1", outputs=shown, execution_count=3)
    term["answer-why"].update(attachments={"a.png": {"image/png": "AAAA"}})
    term.cells.insert(-1, cell("more", "*And so on.*"))
    mine = copy.deepcopy([term["answer-f"], term["answer-why"]])
    term.release(WEEK_1 | {"answer-f": "def f(n): ...", "answer-why": WRITTEN + " Briefly."})
    assert [term["answer-f"], term["answer-why"]] == mine
    note = term.cells[term.ids.index("answer-f") + 1]
    assert note["cell_type"] == "markdown" and "def f(n): ..." in note["source"]
    assert term.ids[term.ids.index("answer-why") + 1] == "more"


def test_typing_in_the_instructors_cells_is_kept_above_their_new_text(term):
    term["title"]["source"] = "# Small\n\n**Partners:** Bo"
    term["setup"]["source"] += "\nimport os"
    term["ask-f"]["source"] += "\nA note to myself."
    term.release(WEEK_1 | {"title": "# Tiny\n\n**Partners:** none", "setup": "import cmath"})
    assert partners(term.read) == "Bo" and term["setup"]["source"] == "import cmath"
    assert sources_of(term.json)[term.ids.index("setup") - 2] == "import math\nimport os"
    assert term["ask-f"]["source"].endswith("myself.") and len(term.cells) == len(WEEK_1) + 4


def test_an_answer_outlives_its_question(term):
    term["answer-f"]["source"] = "def f(): return 1"
    term.release(without(WEEK_1, "ask-f", "answer-f", "check-f"))
    assert term["answer-f"]["source"] == "def f(): return 1" and "check-f" not in term.ids


def test_a_students_order_deletions_and_types_stand_where_nothing_changed(term):
    term.cells.remove(term["ask-why"])
    term.cells.reverse()
    term["ask-f"]["cell_type"] = "raw"
    order = term.ids
    term.release(WEEK_1 | {"setup": "import cmath"})
    assert term.ids == order and term["ask-f"]["cell_type"] == "raw"


def test_a_students_cell_moves_with_the_cell_above_it(term):
    term.cells.insert(2, cell("mine", "helper = 1"))
    term.release(without(WEEK_1, "setup") | {"setup": "import math"})
    assert term.ids[-2:] == ["setup", "mine"]


def test_a_deleted_stub_comes_back_above_the_answer_that_replaced_it(term):
    term["answer-f"].update(id="mine", source="def f(:")
    term.release(WEEK_1 | {"answer-f": "def f(n): ..."})
    assert term.ids[2:6] == ["ask-f", "answer-f", "mine", "check-f"]


def test_of_two_cells_with_one_id_the_answered_one_keeps_it(term):
    term.cells.insert(7, cell("answer-why", "**Your answer: why**\n\nBecause."))
    term.release(WEEK_1 | {"setup": "import cmath"})
    assert "Because." in term["answer-why"]["source"] and len({*term.ids}) == len(WEEK_1) + 1


@pytest.mark.parametrize("metadata", ["kept", "dropped"])
@pytest.mark.parametrize("ids", ["dropped", "in Colab", "renewed"])
def test_ids_and_metadata_come_back_after_an_editor_drops_them(term, ids, metadata):
    term["answer-f"]["source"] = "def f():\n    return 1"
    term["answer-why"]["source"] = "**Your answer: why**\n\nBecause."
    for number, each in enumerate(term.cells):
        id = each.pop("id")
        each |= {"in Colab": {"metadata": {"id": id}}, "renewed": {"id": f"n{number}"}}.get(ids, {})
    if metadata == "dropped":
        term.metadata.clear()
    term.release(WEEK_1 | {"ask-f": "## Write f well"})
    assert term.ids == list(WEEK_1) and term["ask-f"]["source"] == "## Write f well"
    assert "return 1" in term["answer-f"]["source"] and term.read.stamp["exercise"] == "01_small"


@pytest.mark.parametrize("answered", [False, True])
def test_a_copy_of_a_version_that_this_folder_never_saw_gets_every_change(term, answered):
    term.json = master_of(without(WEEK_1, "end") | {"ask-f": "## Wrote f"})
    term.cells = term.json["cells"]
    del term.json["metadata"][RECORD]
    term["answer-f"]["source"] += "\n    return 1" * answered
    term.release(WEEK_1)
    assert term["ask-f"]["source"] == "## Write f" and term.ids[-1] == "end"
    assert ("return 1" in term["answer-f"]["source"]) == answered != term.read.untouched


def test_an_update_that_jupyterlab_saves_over_is_made_again(term):
    still_open = copy.deepcopy(term.json)
    week_2 = WEEK_1 | {"ask-f": "## Write f well", "new": "## More"}
    term.release(week_2)
    still_open["cells"][3]["source"] = "def f(): return 1"
    term.json = still_open
    term.release(week_2)
    assert sources_of(term.json) == list((week_2 | {"answer-f": "def f(): return 1"}).values())


@pytest.mark.parametrize("writes", range(3))
def test_an_update_that_is_stopped_at_any_step_finishes_next_time(term, monkeypatch, writes):
    term["answer-f"]["source"] = "def f(): return 1"
    term.save()
    term.ship(WEEK_1 | {"setup": "import cmath"})
    replace, done = Path.replace, count()

    def stopped(part, path):
        if next(done) == writes:
            raise KeyboardInterrupt
        return replace(part, path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stopped)
        term.update()
    term.update()
    assert {"def f(): return 1", "import cmath"} < {*sources_of(load("", term.path.read_bytes()))}
    assert len(list((term.root / "exercises/kept").iterdir())) == 1


def test_a_save_during_the_update_is_not_overwritten(term, monkeypatch):
    term.ship(WEEK_1 | {"setup": "import cmath"})
    term["answer-f"]["source"] = "def f(): return 1"
    monkeypatch.setattr(update, "keep", lambda *_: term.save())
    assert "saved during the update" in term.update()
    assert term.path.read_bytes() == dump(term.json)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:200], "cut short"),
        (lambda text: "", "empty"),
        (lambda text: text.replace('"markdown"', "3"), "type"),
        (lambda text: text.replace("01_small", "02_other"), "another notebook"),
        (lambda text: text.replace('],\n   "format": 1', '], "format": 2'), "newer release"),
    ],
)
def test_a_copy_that_cannot_be_updated_is_left_and_the_rest_go_on(term, spoil, cause):
    spoilt = spoil(term.path.read_text())
    term.path.write_text(spoilt)
    term.ship(WEEK_1 | {"setup": "import cmath"})
    (term.root / "masters/exercises/02_next.ipynb").write_bytes(dump(term.master))
    bad, good = update_copies(find_course(term.root), term.root)
    assert bad.failed and cause in bad.message and not good.failed
    assert term.path.read_text() == spoilt and (term.root / "exercises/02_next.ipynb").exists()


def test_nobody_works_inside_the_masters(term):
    with pytest.raises(CourseError, match="next release overwrites"):
        list(update_copies(find_course(term.root), term.root / "masters"))


def test_a_fresh_copy_is_of_the_newest_master(term):
    term.ship(WEEK_1 | {"setup": "import cmath"})
    assert fresh_copy(find_course(term.root), term.path).read_bytes() == dump(term.master)


INSTRUCTOR = ["mend", "mend", "add", "add answer", "remove", "restore", "move"]
STUDENT = ["type", "type", "overwrite", "insert", "delete", "swap", "duplicate", "retype", "attach"]
EDITOR = ["drop ids", "colab", "drop metadata", "save over"]
STEPS = st.tuples(
    st.sampled_from([*INSTRUCTOR, *STUDENT, *EDITOR, *["update"] * 5]),
    st.integers(0, 20),
    st.integers(0, 20),
)


def teach(texts, step, here, there, word):
    items = list(texts.items())
    id = items[here % len(items)][0]
    if step == "mend":
        return texts | {id: f"{texts[id]}\n{word}"}
    if step == "restore":
        id = list(WEEK_1)[here % len(WEEK_1)]
        return texts | {id: f"{WEEK_1[id]}\n{word}"}
    if step == "remove":
        return without(texts, id) or texts
    new = (f"answer-{word}", f"{word} = ...") if step == "add answer" else (word, f"## {word}")
    moved = items.pop(here % len(items)) if step == "move" else new
    items.insert(there % (len(items) + 1), moved)
    return dict(items)


def study(work, step, here, there, word):
    cells = work["cells"]
    here, there = here % len(cells), there % len(cells)
    if step in ("type", "overwrite"):
        cells[here]["source"] = source_of(cells[here]) * (step == "type") + f"\n{word}"
    elif step == "insert":
        cells.insert(here, cell(word, word))
    elif step == "delete" and len(cells) > 1:
        del cells[here]
    elif step == "swap":
        cells[here], cells[there] = cells[there], cells[here]
    elif step == "duplicate":
        cells.insert(there, copy.deepcopy(cells[here]))
    elif step == "retype":
        cells[here]["cell_type"] = "raw"
    elif step == "attach":
        cells[here]["attachments"] = {word: {"image/png": "AAAA"}}
        cells[here]["source"] = source_of(cells[here]) + "\n![](attachment:picture)"
    elif step == "drop metadata":
        work["metadata"] = {}
    elif step in ("drop ids", "colab"):
        for each in cells:
            id = each.pop("id", None)
            each["metadata"] = {"id": id} if id and step == "colab" else {}


def typed_in(work):
    """Every cell that holds a word of the student's, with all its content."""
    held = [json.dumps([source_of(each), each.get("attachments")]) for each in work["cells"]]
    return sorted(each for each in held if "student" in each)


@settings(max_examples=150)
@given(st.lists(STEPS, min_size=8, max_size=30))
def test_no_edits_lose_what_the_student_typed_or_hold_back_what_the_instructor_changed(steps):
    texts = WEEK_1
    history, work, has = [master_of(texts)], master_of(texts), texts
    still_open, lost_stamp = (copy.deepcopy(work), has), False
    for number, (step, here, there) in enumerate([*steps, ("update", 0, 0)]):
        if step in INSTRUCTOR:
            texts = teach(texts, step, here, there, f"instructor{number}")
        elif step == "save over":
            work, has = copy.deepcopy(still_open)
        elif step != "update":
            study(work, step, here, there, f"student{number}")
            lost_stamp |= step == "drop metadata"
        else:
            still_open, master = (copy.deepcopy(work), has), master_of(texts)
            before = load(NAME, dump(work))
            work, summary = update.updated(NAME, before, master, history)
            work = load(NAME, dump(work))
            history.append(master)
            assert update.updated(NAME, work, master, history) == (work, "")
            assert typed_in(work) == typed_in(before)
            assert summary or texts == has

            by_id = {each.get("id"): source_of(each) for each in work["cells"]}
            assert len(by_id) == len(work["cells"]) or not summary
            for id, text in texts.items() - has.items():
                is_quoted = any(f"````\n{text}\n````" in each for each in sources_of(work))
                assert by_id[id] == text or (id.startswith("answer-") and is_quoted)
            if all(each[0] != "duplicate" for each in steps):
                assert all(has[id] not in sources_of(work) for id in has.keys() - texts.keys())

            stamp = work["metadata"]["cards"]
            assert stamp | {"lines": ""} == master["metadata"]["cards"] | {"lines": ""}
            inserted = {*sources_of(work)} - {*sources_of(before)}
            ours = {*before["metadata"]["cards"].get("lines", "").split(), *line_marks(inserted)}
            assert ours <= {*stamp["lines"].split()}
            assert not line_marks(f"student{n}" for n in range(number)) & {*stamp["lines"].split()}
            if not lost_stamp and parse_notebook(NAME, dump(before)).untouched:
                assert sources_of(work) == list(texts.values())
            has = texts
