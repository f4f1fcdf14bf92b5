"""The targets for feedback hold on a sample of beginners' answers."""

import sys

import pytest
from helpers import ROOT, rows

sys.path.append(str(ROOT / "benchmarks"))
import feedback as benchmark

_SLOW = {"choice_from", "test_winning_game", "hopeless", "read_mind", "twin_rule"}


@pytest.fixture(scope="module")
def results():
    answers = rows(benchmark.ANSWERS / "beginners_tuning.jsonl")
    return [benchmark.tried(each) for each in answers[::6] if each["question"] not in _SLOW]


def test_marked_lines_are_faulty_and_most_wrong_answers_have_one(results):
    wrong = [each for each in results if not each.answer["right"]]
    marks = [is_faulty for each in wrong for _, is_faulty in each.marks]
    assert len(wrong) > 35
    assert sum(marks) >= 0.85 * len(marks)
    assert sum(each.marks_only_faulty_lines for each in wrong) >= 0.65 * len(wrong)
    assert sum(each.shows_faulty_line for each in wrong) >= 0.75 * len(wrong)


def test_just_the_right_answers_are_accepted(results):
    assert [each.accepted for each in results] == [each.answer["right"] for each in results]


def test_the_table_counts_verdicts_only_on_feedback_that_was_judged(results, tmp_path, monkeypatch):
    crash = next(each for each in results if each.crashed)
    verdicts = f'{{"{crash.digest}": {{"helps": true, "misleads": false}}, "other": {{}}}}'
    (tmp_path / "verdicts.json").write_text(verdicts)
    monkeypatch.setattr(benchmark, "ANSWERS", tmp_path)
    assert ["1 of 1 " in line for line in benchmark.summary(results).splitlines()[:3]] == [1, 1, 0]
