"""Three weeks of a term, through the commands alone. Each mark is worked out here as well.

After every command, no row of an earlier week may have moved, unless the command listed it.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
import time
import urllib.request
import zipfile

import psutil
import pytest
from authors_guide import add_question
from classes import LISTS, PROOF, TRICK, read_csv, written, zipped
from helpers import Work, copy_course, run_cards, unmarked
from lab import served

pytestmark = [pytest.mark.slow, pytest.mark.full]
STUDENTS = {"ada": "Quill, Ada", "bo": "Fenwick, Bo", "cy": "Oduya, Cy", "di": "Roy, Di"}
IDS = {student: str(number) for number, student in enumerate(STUDENTS, 101)}
GRADEBOOK = "\n".join(
    [
        "Student,ID,SIS User ID,Section,Notes,Lists (1),Trick (2),Proof (3)",
        "    Points Possible,,,,,100,100,100",
        *(f'"{name}",{IDS[student]},,A,private,,,' for student, name in STUDENTS.items()),
    ]
)
ASIDE = {"notes", "status", "held", "returned"}  # the columns that are no part of a mark
POLICY = """
stretch = "extra"
[late]
percent_a_day = 10
[01_linked_lists]
due = "2026-09-16 23:59"
handed_in = { "Bo Fenwick" = "2026-09-18 09:00" }
[02_card_trick]
due = "2026-09-23 23:59"
extensions = { "Ada Quill" = "2026-09-30" }
[03_trick_proof.sheets.checkoff]
file = "lab.csv"
points = 4
missing = 0
"""


class Term:
    def __init__(self, folder):
        self.folder, self.attachments = folder, 9000
        self.closed, self.rows = set(), {}  # the weeks that have been uploaded, and their rows
        parts = ["cards", "notebooks", "exercises", "solutions"]
        self.course = copy_course(folder / "course", *parts)
        lab = "Name,Checkoff\nAda Quill,-\n"
        written(folder, {"gradebook.csv": GRADEBOOK, "policy.toml": POLICY, "lab.csv": lab})
        for name in "start.py", "requirements.txt", "pyproject.toml", "LICENSE":
            copy_course(self.course, name)
        written(self.course, {"docs/students.md": "Welcome."})

    def cards(self, *arguments, **environment):
        result = run_cards(*arguments, cwd=self.folder, **environment)
        assert result.returncode == 0, result.stderr
        self.expect_no_silent_move(result.stdout)
        return result.stdout

    def expect_no_silent_move(self, said):
        path = self.folder / "results/grades.csv"
        rows = [row for row in (read_csv(path) if path.exists() else []) if row["notebook"]]
        now = {
            (row["student"], row["notebook"]): {
                k: v for k, v in row.items() if v and k not in ASIDE
            }
            for row in rows
        }
        for (student, week), before in self.rows.items():
            after = now.get((student, week))
            if week in self.closed and after != before and "total" in before:
                assert f"{student}, {week}: The " in said, (before, after, said)
                assert f"{after['total']} of {after['max']}" in said
        self.rows = now

    def follow(self, said, student, *more):
        """Runs the command on the student's line."""
        line = next(line for line in said.splitlines() if line.startswith(STUDENTS[student]))
        return self.cards(*shlex.split(re.search(r"`cards (accept [^`]*)`", line)[1]), *more)

    def results(self):
        return {path: path.read_bytes() for path in self.folder.glob("results/record/results/*")}

    def edit(self, name, old, new):
        text = (self.course / name).read_text(encoding="utf-8")
        assert old in text
        (self.course / name).write_text(text.replace(old, new), encoding="utf-8")

    def release(self, through, to=STUDENTS):
        self.cards("release", "--through", through, "--course", "course", "--out", "week.zip")
        for student in to:
            shutil.unpack_archive(self.folder / "week.zip", self.folder / student)
            self.cards("update", PYTHONPATH=str(self.folder / student / "cards-course"))

    def work(self, student, name, skipping=(), prose="Because.", partner=""):
        """Types the model answers into the student's own copy, except those to be skipped."""
        path, model = self.folder / student / f"cards-course/exercises/{name}.ipynb", Work(name)
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            kind, _, id = cell["id"].partition("-")
            if kind == "answer" and id not in skipping:
                code = unmarked("".join(model[cell["id"]]["source"]))
                cell["source"] = code if cell["cell_type"] == "code" else f"{prose} ({student})"
        if partner:
            notebook["cells"][0]["source"] += [f"\n\n**Partners:** {partner}"]
        path.write_text(json.dumps(notebook), encoding="utf-8")

    def handed_in(self, student, name, late=False):
        self.attachments += 1
        called = STUDENTS[student].lower().replace(", ", "") + "_LATE" * late
        content = (self.folder / student / f"cards-course/exercises/{name}.ipynb").read_bytes()
        return {f"{called}_{IDS[student]}_{self.attachments}_{name}.ipynb": content}

    def grade(self, download, files, *options):
        written(self.folder, {download: zipped(files)})
        return self.cards("grade", download, "--out", "results", *options)

    def mark(self, folder, marker, question, points, *options):
        """Does what the page does, for each answer on this marker's desk that has `points`."""
        direct, seen = urllib.request.build_opener(urllib.request.ProxyHandler({})), set()
        with served(self.folder, "mark", folder, "--as", marker, *options) as address:

            def ask(request):
                with direct.open(address, json.dumps(request).encode()) as response:
                    return json.load(response)

            shown = ask({"do": "show", "question": question})
            while shown["unit"] not in seen:
                seen.add(shown["unit"])
                student = re.search(r"\((\w+)\)", shown["answer"]["html"])
                if student and student[1] in points:
                    given = {"points": points[student[1]], "seen": shown["seenMarks"]}
                    assert "error" not in ask({**shown, "do": "mark", **given})
                shown = ask({**shown, "do": "show", "move": 1})
        self.expect_no_silent_move("")

    def upload(self, number, column):
        options = ["--notebook", number, "--canvas", "gradebook.csv", "--column", column]
        self.said = self.cards("export", "results", *options, "--out", "upload.csv")
        rows = read_csv(self.folder / "upload.csv")
        assert all(len(row) == 4 for row in rows)
        students = {id: student for student, id in IDS.items()}
        return {students[row["ID"]]: float(list(row.values())[-1]) for row in rows}


def percent(most, **totals):
    return {student: round(100 * total / most, 2) for student, total in totals.items()}


def test_a_term_of_three_weeks(tmp_path):
    term = Term(tmp_path)

    # Week 1 is out of 19, with 3 more for its stretch question. It is mended once it is out.
    term.release("01")
    assert not list(tmp_path.glob("ada/**/*card_trick*"))
    term.work("ada", LISTS)
    term.work("bo", LISTS, skipping=["reverse"])
    term.work("cy", LISTS, skipping=["deal_two", "sort_by_rank"])
    term.edit(f"solutions/{LISTS}.ipynb", "Explain why it cannot", "Say clearly why it cannot")
    term.release("01", to=["ada", "bo"])
    ada = term.handed_in("ada", LISTS)
    assert b"Say clearly" in b"".join(ada.values())
    setting = ["--course", "course", "--roster", "gradebook.csv", "--policy", "policy.toml"]
    said = term.grade("week1.zip", ada | term.handed_in("cy", LISTS), *setting)
    assert re.search("Oduya, Cy: .*earlier version", said) and "Quill" not in said
    assert "2 missing" in said

    for laptop in "ann", "ben":
        shutil.copytree(tmp_path / "results", tmp_path / laptop)
    term.mark("ann", "Ann", f"{LISTS}.last_card", {"ada": 3, "cy": 1})
    term.mark("ben", "Ben", f"{LISTS}.last_card", {"ada": 2, "cy": 0}, "--share", "1/2")
    said = term.cards("merge", "results", "ben", "ann/record/marks.jsonl")
    assert "1 disagreement." in said and "Ann says 3" in said and "Ben says 2" in said
    assert term.upload("01", "Lists") == percent(19, cy=16 - 3 + 1)

    term.work("cy", LISTS, skipping=["sort_by_rank"])  # and hands it in again, in time
    term.grade("late1.zip", term.handed_in("bo", LISTS, late=True) | term.handed_in("cy", LISTS))
    term.mark("results", "Head", f"{LISTS}.last_card", {"ada": 2.5, "bo": 2})
    week_1 = percent(19, ada=16 + 2.5 + 3, bo=16 - 3 + 2 + 3 - 2 * 1.9, cy=16 + 1)
    assert term.upload("01", "Lists") == week_1 and "late policy" in term.said
    term.closed.add(LISTS)

    # Week 2 is out of 24, with 3 more. First Ada hands in an old draft of week 1, and Bo his late
    # work again. Then Cy and Di are a pair, and the grader is killed.
    term.release("02")
    term.work("ada", TRICK, skipping=["read_mind"])
    term.work("bo", TRICK, skipping=["perform", "read_mind"])
    term.work("cy", TRICK, partner="Di Roy")
    draft = Work(folder="exercises").add("draft = 1").text()
    wrong = dict.fromkeys(term.handed_in("ada", LISTS), draft) | term.handed_in("bo", LISTS)
    said = term.grade("early2.zip", wrong | term.handed_in("cy", TRICK))
    assert f"early2.zip is taken to be for {TRICK}" in said and "2 wrong exercise" in said
    assert "from 21.5 of 19 to 0.6 of 19" in term.follow(said, "ada")
    assert "21.5 of 19 again" in term.follow(said, "ada", "--undo")
    term.work("cy", TRICK, prose="Then again.", partner="Di Roy")
    files = term.handed_in("ada", TRICK, late=True) | term.handed_in("bo", TRICK, late=True)
    files |= term.handed_in("cy", TRICK)
    written(tmp_path, {"week2.zip": zipped(files)})
    before = set(tmp_path.glob("results/record/results/*.json"))
    command = [sys.executable, "-m", "cards", "grade", "week2.zip", "--out", "results"]
    with psutil.Popen([*command, "--jobs", "1"], cwd=tmp_path, stderr=subprocess.DEVNULL) as run:
        while set(tmp_path.glob("results/record/results/*.json")) == before:
            assert run.poll() is None
            time.sleep(0.01)
        for process in [*run.children(recursive=True)[:1], run]:  # the course's own copy runs it
            process.kill()
    assert "not graded" in term.cards("report", "results").lower()
    term.grade("week2.zip", files)
    term.mark(
        "results", "Ann", f"{TRICK}.design", {"ada": 3, "bo": 1, "cy": 2}, "--question", "design"
    )
    term.mark(
        "results", "Ben", f"{TRICK}.costs", {"ada": 1.5, "bo": 0, "cy": 3}, "--question", "costs"
    )
    term.cards("override", "results", "Di Roy", "design", "1", "--reason", "Did not present")
    pair = {"cy": 18 + 2 + 3 + 3, "di": 18 + 1 + 3 + 3}
    week_2 = percent(24, ada=18 + 3 + 1.5, bo=18 - 3 + 1 - 2.4, **pair)
    assert term.upload("02", "Trick") == week_2
    term.closed.add(TRICK)

    # Week 3 is out of 21, with 4 from the lab, where Bo is checked off with no notebook. One file
    # has no name, and a question's points change. So does a check of week 1, which is left alone.
    term.release("03", to=["ada", "cy"])
    written(
        tmp_path, {"lab.csv": "Name,Checkoff\nAda Quill,4\nCy Oduya,2.5\nBo Fenwick,1\nDi Roy,-"}
    )
    term.edit("cards/checks/linked_lists.py", "if got != len(cards):", "if got == len(cards):")
    term.edit("cards/trick.py", '"""', '""" ')
    before = term.results()
    term.work("ada", PROOF)
    term.work("cy", PROOF, skipping=["flipped_gergonne"])
    files = term.handed_in("ada", PROOF) | {
        "proof.ipynb": b"".join(term.handed_in("cy", PROOF).values())
    }
    said = term.grade("week3.zip", files)
    assert before.items() <= term.results().items() and LISTS not in said and TRICK not in said
    term.mark("results", "Ann", f"{PROOF}.flipped_proof", {"ada": 3, "cy": 6})
    assert term.upload("03", "Proof") == percent(25, ada=15 + 3 + 3 + 4)
    term.cards(*shlex.split(re.search(r"`cards (assign .*) STUDENT`", said)[1]), "Cy Oduya")
    assert term.upload("03", "Proof") == percent(25, ada=25, bo=1, cy=15 + 6 + 2.5)
    term.edit(
        "cards/checks/trick_proof.py", '"flipped_proof",\n    6,', '"flipped_proof",\n    12,'
    )
    assert "cards rescale" in term.grade("week3.zip", files) and term.upload("03", "Proof") == {}
    term.cards("rescale", "results", "flipped_proof")
    week_3 = percent(31, ada=15 + 6 + 3 + 4, bo=1, cy=15 + 12 + 2.5)
    assert "bo" not in term.upload("03", "Proof")  # whose 1 is now a smaller share
    term.cards("accept", "results", "Bo Fenwick")
    assert term.upload("03", "Proof") == week_3
    term.closed.add(PROOF)

    assert (term.upload("01", "Lists"), term.upload("02", "Trick")) == (week_1, week_2)

    # A docstring runs nothing again, but a check does, and the marks that fall then wait.
    before = term.results()
    term.cards("grade", "--out", "results", "--notebook", "02")
    assert term.results() == before
    said = term.cards("grade", "--out", "results", "--notebook", "01")
    assert said.count("length went from 1 to 0") == 3 and term.upload("01", "Lists") == {}
    term.follow(said, "bo")
    assert term.upload("01", "Lists") == percent(19, bo=16 - 4 + 2 + 3 - 2 * 1.9)

    # The check is put right, and a question is added. Only Di, who is late, has ever seen it.
    term.edit("cards/checks/linked_lists.py", "if got == len(cards):", "if got != len(cards):")
    term.edit(
        "cards/checks/trick_proof.py", '"flipped_proof",\n    12,', '"flipped_proof",\n    6,'
    )
    add_question(term.course)
    term.release("02", to=["di"])
    term.work("di", LISTS, skipping=["bottom_card"])
    term.grade("late1.zip", term.handed_in("di", LISTS, late=True))
    term.mark("results", "Ann", f"{LISTS}.last_card", {"di": 3})
    most = float(term.rows["Roy, Di", LISTS]["max"])
    assert most > 19 and term.upload("01", "Lists") == week_1 | percent(most, di=22 - most / 10)

    term.cards("override", "results", "Di Roy", "03", "20", "--reason", "An oral exam")
    totals = {row["id"]: float(row["total"]) for row in read_csv(tmp_path / "results/term.csv")}
    weeks = {"ada": [21.5, 22.5, 28], "bo": [14.2, 13.6, 1], "cy": [17, 26, 29.5]}
    weeks["di"] = [22 - most / 10, 25, 20]
    assert totals == pytest.approx({IDS[student]: sum(each) for student, each in weeks.items()})
    term.cards("export", "results", "--notebook", "02", "--feedback", "--out", "feedback.zip")
    assert len(zipfile.ZipFile(tmp_path / "feedback.zip").namelist()) == 3
    term.course.rename(tmp_path / "moved")
    refusal = run_cards("grade", "week3.zip", "--out", "results", cwd=tmp_path)
    assert refusal.returncode == 2 and "--course" in refusal.stderr
