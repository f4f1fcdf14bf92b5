"""Quiz papers: alike in what they test, unlike in what they show, and fit to print."""

import html
import re
from itertools import pairwise

import pytest
from classes import LISTS, read_csv, scoring
from click.testing import CliRunner
from helpers import in_process

from course_engine.cli.main import group
from course_engine.course import find_course
from course_engine.practice.problems import Choice, version_of
from course_engine.quiz.write_quiz import drills_for, make_quiz

ROSTER = 'Name,ID\nAda Quill,1\n"<b>Zoë</b> {{ 7*7 }}",2\n=Bo Fenwick,3\n'


def quiz_for(through=None, units=(), copies=12, count=None, seed=1):
    return make_quiz(drills_for(find_course(), units, through), [], copies, count, seed)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def refusal(*arguments):
    result = CliRunner().invoke(group, ["quiz", *map(str, arguments)])
    assert result.exit_code != 0
    return str(result.exception) + result.output


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("through", ["01", "06", "10"])
def test_papers_test_the_same_skills_in_about_the_same_time_and_neighbours_differ(through, seed):
    papers = quiz_for(through, seed=seed).papers
    skills = {tuple((each.drill.lesson, each.drill.skill) for each in paper) for paper in papers}
    assert len(skills) == 1
    assert max(lesson[:2] for lesson, _ in skills.pop()) == through
    minutes = [sum(each.drill.minutes for each in paper) for paper in papers]
    guessable = [sum(isinstance(each.problem, Choice) for each in paper) for paper in papers]
    assert max(minutes) - min(minutes) <= 1.5
    assert max(guessable) - min(guessable) <= 2
    for left, right in pairwise(papers):
        assert all(type(a.problem) is not type(b.problem) for a, b in zip(left, right, strict=True))
    versions = [version_of(each.problem) for paper in papers for each in paper]
    assert len(set(versions)) == len(versions)


def test_a_unit_has_only_its_own_lessons_and_each_of_them():
    [paper] = quiz_for(units=["Yukon"], through="06", copies=1, count=3).papers
    assert [each.drill.lesson[:2] for each in paper] == ["04", "05", "06"]


def test_the_same_seed_gives_the_same_files_and_one_that_is_drawn_is_printed(tmp_path):
    options = "quiz", "--through", "02", "--copies", 3, "--out"
    seed = re.search(r"seed (\d+)", in_process(*options, tmp_path / "a"))[1]
    in_process(*options, tmp_path / "b", "--seed", seed)
    in_process(*options, tmp_path / "c")
    first = files_in(tmp_path / "a")
    assert set(first) == {"papers.html", "key.html", "marks.csv"}
    assert first == files_in(tmp_path / "b") != files_in(tmp_path / "c")
    assert seed.encode() in first["key.html"]
    assert seed.encode() not in first["papers.html"]


def test_a_paper_gives_no_answer_away_and_has_no_color(tmp_path):
    in_process("quiz", "--copies", 4, "--seed", 5, "--questions", 16, "--out", tmp_path)
    papers, key = [(tmp_path / f"{name}.html").read_text("utf-8") for name in ("papers", "key")]

    def words(text):
        return re.sub(r"\W", "", html.unescape(re.sub(r"<[^>]*>", "", text)))

    reasons = [
        e.problem.why for paper in quiz_for(copies=4, count=16, seed=5).papers for e in paper
    ]
    reasons = [re.sub(r"\W", "", why) for why in reasons]
    key_words, paper_words = words(key), words(papers)
    assert all(why in key_words and why not in paper_words for why in reasons)
    paints = set(re.findall(r'(?:fill|stroke)="([^"]*)"', papers))
    assert paints <= {"black", "white", "none", "transparent", "#eee", "#ccc", "#999"}
    assert not re.search("[♥♦]|data-action|aria-label", papers)


def test_a_roster_names_the_papers_as_text_and_marks_come_back_as_a_sheet(results, tmp_path):
    (tmp_path / "roster.csv").write_text(ROSTER, encoding="utf-8")
    out = tmp_path / "quiz"
    options = "--roster", tmp_path / "roster.csv", "--copies", 4, "--out", out, "--seed", 1
    in_process("quiz", "--through", "01", *options)
    papers = (out / "papers.html").read_text("utf-8")
    assert "&lt;b&gt;Zoë&lt;/b&gt; {{ 7*7 }}" in papers
    assert papers.count("Name: <i>") == 1
    sheet = out / "marks.csv"
    assert [row["Name"] for row in read_csv(sheet)][2:] == ["'=Bo Fenwick", ""]
    sheet.write_bytes(re.sub(rb",([123]),\r", rb",\1,\1\r", sheet.read_bytes()))
    typed = sheet.read_bytes()
    in_process("quiz", "--through", "01", *options)
    assert sheet.read_bytes() == typed

    policy = f'[{LISTS}.sheets.quiz]\nfile = "quiz/marks.csv"\ncolumn = "Quiz"\npoints = 4\n'
    results.grade({"Ada Quill.ipynb": scoring(5)}, roster=ROSTER, policy=policy)
    rows = read_csv(tmp_path / "out/grades.csv")
    assert sorted(row["quiz"] for row in rows) == ["1", "2", "3"]
    assert not any(row.get("held") for row in rows)


def test_another_quiz_is_never_written_over(tmp_path):
    in_process("quiz", "--through", "01", "--copies", 1, "--seed", 1, "--out", tmp_path)
    before = files_in(tmp_path)
    assert "another quiz" in refusal("--through", "01", "--copies", 1, "--out", tmp_path)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--through", "42"], "no such lesson"),
        (["--unit", "bridge"], "no such unit"),
        (["--unit", "yukon", "--through", "02"], "none of the chosen lessons"),
        (["--through", "01", "--questions", "40"], "have only"),
        (["--copies", "0"], "--copies"),
        (["--roster", "absent.csv"], "absent.csv"),
        (["--roster", "roster.csv", "--copies", "2"], "lists 3 students"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(arguments, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roster.csv").write_text(ROSTER, encoding="utf-8")
    assert words in refusal(*arguments)
    assert not (tmp_path / "quiz").exists()


@pytest.mark.parametrize("size", ["A4", "Letter"])
def test_each_page_is_one_side_of_paper(size, browser, tmp_path):
    in_process("quiz", "--copies", 3, "--seed", 2, "--questions", 22, "--out", tmp_path)
    page = browser.new_page()
    page.goto((tmp_path / "papers.html").as_uri())
    sides = len(re.findall(rb"/Type /Page\b", page.pdf(format=size)))
    assert sides == page.locator(".page").count()
    assert sides % 2 == 0
