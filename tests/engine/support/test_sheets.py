import csv
import io

import pytest

from course_engine.course import CourseError
from course_engine.support.sheets import read_sheet


def read(tmp_path, text):
    (tmp_path / "a.csv").write_text(text, encoding="utf-8", newline="")
    return list(
        read_sheet(
            tmp_path / "a.csv", 10**6, lambda cells: len({"a", "b"} & set(map(str.strip, cells)))
        )
    )


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(
    "heading",
    ["c", "Quiz | week 1", "Total (CAD, all)", "x; y", "c\nd", "1, 2, 3, 4, 5", "A, 'b', \"c\""],
)
def test_other_separators_in_titles_headings_and_cells_are_text(
    tmp_path, separator, quoting, heading
):
    text, table = io.StringIO(), [["a", "b", heading], ["1,5", "2,5", "x;y|z"]]
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([["A, B; C"], [], *table])
    assert read(tmp_path, text.getvalue()) == list(enumerate(table, 3))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n,,,\n", "the file is empty"),
        ("a b\n1 2", "no row of known headings"),
        ('a,b\n1,"2\n3,4', "row 2: a quotation mark is never closed"),
    ],
)
def test_what_is_not_a_sheet_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(CourseError, match=message):
        read(tmp_path, text)
