"""A cell that Python cannot read is explained at its faulty line, on any version of Python."""

import textwrap
import warnings

import pytest
from helpers import NAMES, ROOT
from hypothesis import given
from hypothesis import strategies as st

from course_engine.errors.syntax import explain_syntax, find_fault
from course_engine.errors.tokens import logical_lines, parses_alone
from course_engine.notebook.reading import read_notebook


def fault_in(source):
    with pytest.raises(SyntaxError) as raised, warnings.catch_warnings(action="ignore"):
        compile(source, "<cell>", "exec")
    return find_fault(source, raised.value.lineno)


# A function's body, with ¶ for each new line; the faulty line of the body; and what is said.
@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("a = 1¶return a && b", 2, "Write `and`"),
        ("return (a¶    || b)", 2, "Write `or`"),
        ("if !done:¶    pass", 1, "Write `not`"),
        ("deck = 5C 6D", 1, 'in quotes: `"5C 6D"`'),
        ("deck = AS KH 10D", 1, 'in quotes: `"AS KH 10D"`'),
        ("return make_board(9C 2S | - | TH)", 1, 'in quotes: `"9C 2S | - | TH"`'),
        ("deck = [5C, 6D]", 1, "between quotes"),
        ("count++", 1, "`+= 1`"),
        ("n = new Node(card)", 1, "no `new`"),
        ("while (x != y) {¶    x = y;¶}", 1, "braces"),
        ("if x:¶    pass¶else if y:¶    pass", 3, "`elif`"),
        ("if x:¶    pass¶else x > 1:¶    pass", 3, "takes no condition"),
        ("while (x is not None)¶    pass", 1, "must end with a colon"),
        ("if x = 1:¶    pass", 1, "write `==`"),
        ("if x = 1¶    pass", 1, "write `==`. The line must also end with a colon"),
        ("if len(x) = 0¶    pass", 1, "write `==`. The line must also end with a colon"),
        ("int count = 0;", 1, "Leave out `int`"),
        ("for (int i = 0; i < n; i++):¶    pass", 1, "range(n)"),
        ("for each card in cards:¶    pass", 1, "`for item in items:`"),
        ("for c in cards if c:¶    pass", 1, "an `if` under it"),
        ("return x > 0 ? 1 : 2", 1, "`a if condition else b`"),
        ("// count the nodes¶return 1", 1, "begins with `#`"),
        ("count the nodes here¶return 1", 1, "begin it with `#`"),
        ('print "a && b"', 1, "goes in brackets"),
        ("print('it's')", 1, "never ends"),
        ("x = “a”", 1, "curly quote"),
        ("x = f(1, g(2)¶y = 3¶return y", 1, "never closed"),
        ("x = f(1, 2))", 1, "closes nothing"),
        ("x = [1, 2)", 1, "needs a `]`"),
        ("x = [1,¶     2 3]", 2, "comma missing after `2`"),
        ("return (cons (car x) (cdr x))", 1, "`f(a, b)`"),
        ("return move.from", 1, "`from` is one of Python's own words"),
        ("retrun x", 1, "Did you mean `return`"),
        ("car(x) = 1", 1, "the result of a call"),
        ("return 4rate(1 - rate)", 1, "multiplying needs a `*`"),
        ("return [f(m) if g(m) for m in x]", 1, "last any `if`"),
        ("return lambda m: return m", 1, "with no `return`"),
        ("return x += 1", 1, "a line of its own"),
        ("return a mod b", 1, "`%`"),
        ("def g(card.rank):¶    pass", 1, "plain name"),
        ("if x:¶return 1", 2, "under the `if` on line 2"),
        ("a = 1¶  b = 2", 2, "indented more than line 2"),
        ("if x:¶    a = 1¶  b = 2", 3, "by 4 or 8 spaces"),
        ("if x:¶    a = 1¶    else:¶    b = 2", 3, "belongs to no `if`"),
        ("if x:¶    # to do¶else:¶    pass", 1, "a comment does not count"),
        ("try:¶    a = 1¶return a", 1, "needs an `except`"),
        ("break", 1, "outside any loop"),
    ],
)
def test_a_beginners_mistake_is_named_at_its_line(body, line, words):
    fault = fault_in("def f(x):\n" + textwrap.indent(body.replace("¶", "\n"), "    "))
    assert fault.line == line + 1 and words in fault.words


def test_a_comment_or_a_string_is_not_taken_for_the_fault():
    fault = fault_in('x = "a && b"  # not i++\nif x == "||"  # new Node\n    pass')
    assert fault == (2, "A line that begins with `if` must end with a colon, `:`.")


def test_code_that_is_evaluated_is_explained_too():
    with pytest.raises(SyntaxError) as raised:
        eval("1 && 2")
    assert "Write `and`" in explain_syntax(raised.value)


@pytest.mark.parametrize("name", NAMES)
def test_no_line_of_a_model_answer_would_be_blamed(name):
    cells = read_notebook(ROOT / f"solutions/{name}.ipynb").cells
    lines = [line for cell in cells if cell.is_code for line in logical_lines(cell.source)]
    assert lines and [line.text for line in lines if not parses_alone(line.text)] == []


PIECES = "if else for def try return lambda in x 1 = : , ( ) [ ] { } ' \" # \\ ! ? + .".split()  # noqa: SIM905


@given(st.lists(st.sampled_from([*PIECES, " ", "    ", "\t", "\n"])), st.integers(0, 9))
def test_any_text_gets_words_and_one_of_its_own_lines(pieces, reported):
    source = "".join(pieces)
    fault = find_fault(source, reported)
    assert fault.words and 1 <= fault.line <= source.count("\n") + 1
