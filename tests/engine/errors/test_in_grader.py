import pytest
from grading_runs import grade
from helpers import Work


@pytest.mark.slow
def test_a_crash_is_explained_in_each_sandbox_and_raises_no_doubt(sandbox):
    work = Work().set("answer-push", "def push(head, new_card):\n    new_card.next = head")
    work.set("answer-length", "def length(head):\n    return [len(each) for each in [head]][0]")
    marks = grade(work, sandbox)
    report = " ".join(repr([each.panel for each in marks.feedback.values()]).split())
    assert "`Node(new_card)` makes one" in report
    assert "`each` is one node, and not a Python list" in report
    assert marks.doubts == []
