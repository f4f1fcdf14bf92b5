import csv
import gc
import os
import tracemalloc
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from helpers import DATA
from hypothesis import given
from hypothesis import strategies as st

from cards.members import Member, export_mailing_list, load, sample, save
from cards.members._reading.values import amount_in
from course_engine.course import CourseError

HEADER = "Last name;First name;Address;Town;Prov.;Postcode;Date of last fee;Total ($);Last gift"
text = st.text(st.sampled_from("=+-@'\",; \n\té#a1\ufeff"), max_size=5)
money = st.decimals(0, 10**9, places=2)
anyone = st.builds(
    Member, text.map("{}x".format), *[text] * 5, st.none() | st.dates(), money, money
)


def typed(tmp_path, *rows, header=HEADER, encoding="utf-8", **options):
    """Each row gives the last three cells."""
    lines = [header, *(f"Bélanger;Zoë;1 Row;Gaspé;QC;G0F 1F1;{row}" for row in rows)]
    (tmp_path / "m.csv").write_bytes("\r\n".join(lines).encode(encoding))
    return load(tmp_path / "m.csv", **options)


@given(members=st.lists(anyone, max_size=4))
def test_a_backup_restores_exactly_and_holds_no_formula(tmp_path_factory, members):
    path = tmp_path_factory.getbasetemp() / "backup.csv"
    members = [Member(**{**vars(member), "number": n}) for n, member in enumerate(members, 1)]
    for write in export_mailing_list, save:
        path.unlink(missing_ok=True)
        write(members, path)
        with path.open(encoding="utf-8-sig", newline="") as file:
            assert not any(cell[:1] in set("=+-@") for row in csv.reader(file) for cell in row)
    assert load(path) == members


@pytest.mark.parametrize("mark", ".,")
def test_plain_amounts_mean_what_the_library_would_say(tmp_path, mark):
    texts = [
        f"{whole}{mark}{cents}" for whole in ("0", "07", "1250", "9" * 15) for cents in ("00", "50")
    ]
    members = typed(tmp_path, *(f";{text};0" for text in texts))
    assert [member.total_donations for member in members] == [amount_in(t, mark) for t in texts]
    assert all(vars(member) == vars(replace(member)) for member in members) and gc.isenabled()
    with pytest.raises(CourseError, match=r"row 2.*is not written with"):
        typed(tmp_path, f";{texts[-1]};0", decimal=".,".replace(mark, ""))


def test_a_small_file_is_loaded_in_little_memory():
    tracemalloc.start()
    load(DATA / "members_format_1.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6


def test_a_format_1_backup_still_opens():
    roy, formula = load(DATA / "members_format_1.csv")
    day, total = date(1996, 7, 18), Decimal("1234.50")
    assert roy == Member("Roy", "Zoë", "1, rue X", "Gaspé", "QC", "G0F 1F1", day, total, 20, 7)
    assert (formula.surname, formula.last_fee) == ("=1+1", None)


def test_a_failed_save_or_a_mailing_list_leaves_the_backup_whole(tmp_path, monkeypatch):
    path = tmp_path / "backup.csv"
    save(sample(3), path)
    with pytest.raises(CourseError, match="this is a backup"):
        export_mailing_list(sample(1), path)
    with pytest.raises(TypeError):
        save([*sample(9), "nobody"], path)
    monkeypatch.setattr(os, "fsync", lambda _: os.write(-1, b""))
    with pytest.raises(CourseError, match="not saved"):
        save(sample(9), path)
    assert load(path) == sample(3) and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ";,\t|")
def test_a_spreadsheets_file_reads_the_same(tmp_path, encoding, separator):
    save(sample(30), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = [row[::-1] for row in csv.reader(file)]
    header = [name.replace("_", " ").upper() for name in header]
    with (tmp_path / "b.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(
            [["Members, 1996"], [], header, [""] * 11, *rows, []]
        )
    assert load(tmp_path / "b.csv") == sample(30)


@pytest.mark.parametrize(
    "day",
    [
        *("1996/7/18", "18.07.1996", "7/18/96", "18-Jul-96", "July 18th, 1996", "18 juil. 1996"),
        *("Thursday, 18 July 1996", "35264", "19960718", "1996-07-18 00:00", "7/18/1996 1:00 AM"),
        *("1996-07-18T10:00:00Z", "1996-07-18t10:00:00z"),
    ],
)
def test_spellings_of_a_date(tmp_path, day):
    assert typed(tmp_path, f"{day};0;0")[0].last_fee == date(1996, 7, 18)


@pytest.mark.parametrize(
    "amount",
    [
        "1234.5",
        "$1,234.50",
        "1 234,50 $",
        "1.234,50",
        "CAD 1234,5",
        "1.2345E+03",
        "1234.4999999999998",
    ],
)
def test_spellings_of_an_amount(tmp_path, amount):
    (member,) = typed(tmp_path, f";{amount};$ -")
    assert (str(member.total_donations), member.last_donation) == ("1234.50", 0)


def test_the_rest_of_the_column_settles_what_one_cell_leaves_open(tmp_path):
    first, _ = typed(tmp_path, "3/4/1996;1,250;0", "25/4/1996;0;2,50")
    assert (first.last_fee, first.total_donations) == (date(1996, 4, 3), Decimal("1.25"))
    first, _ = typed(tmp_path, "3/4/1996;1,250;0", "4/25/1996;0;2.50")
    assert (first.last_fee, first.total_donations) == (date(1996, 3, 4), 1250)
    assert typed(tmp_path, "3/4/1996;0;0", dates="dmy")[0].last_fee == date(1996, 4, 3)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["3/4/1996;0;0"], "row 2, column 'Date of last fee'.*day first.*does not settle.*dates="),
        (["3/4/96;0;0", "25/4/96;0;0", "4/25/96;0;0"], "row 2.*mixes the styles"),
        ([";1,250;0"], "column 'Total.*1250.00.*1.25.*decimal="),
        ([";0;0", "30/2/1996;0;0"], "row 3, column 'Date of last fee'.* is not a date"),
        (["#####;0;0"], "is not a date"),
        ([";0;-5"], "column 'Last gift': '-5' is not an amount"),
        ([";0"], "row 2: 8 cells under 9 headings"),
        ([';0;"0', ";0;0"], "row 2: a quotation mark is never closed"),
    ],
)
def test_an_error_names_its_place_and_its_cause(tmp_path, rows, message):
    with pytest.raises(CourseError, match=message):
        typed(tmp_path, *rows)


def test_columns_that_are_missing_unknown_or_from_a_later_release(tmp_path):
    with pytest.raises(CourseError, match="no column for city"):
        typed(tmp_path, header=HEADER.replace("Town", "Planet"))
    with pytest.warns(UserWarning, match="left out 'Hat size'"):
        typed(tmp_path, ";0;0;7", header=HEADER + ";Hat size")
    with pytest.raises(CourseError, match="newer release"):
        typed(tmp_path, ";0;0;2", header=HEADER + ";backup_format")
    with pytest.raises(CourseError, match=r"row 3, column 'No\.': 4 is also on row 2"):
        typed(tmp_path, ";0;0;4", ";0;0;4", header=HEADER + ";No.")


@pytest.mark.parametrize(
    ("amount", "decimal", "dollars"),
    [
        ("2.000", ",", 2000),
        ("$2.000", ",", 2000),
        ("$ 2,000", ",", 2),
        ("2.000 $", ".", 2),
        ("$2,000", ".", 2000),
        ("$2,000", None, 2000),
        ("5,000.", None, 5000),
    ],
)
def test_the_stated_decimal_mark_outranks_any_other_sign(tmp_path, amount, decimal, dollars):
    assert typed(tmp_path, f";{amount};0", decimal=decimal)[0].total_donations == dollars


def test_a_dollar_sign_in_front_yields_to_a_plain_decimal_comma(tmp_path):
    (member,) = typed(tmp_path, ";$2.000;$2,50")
    assert (member.total_donations, member.last_donation) == (2000, Decimal("2.50"))
    assert typed(tmp_path, ";$1,250;$2,50")[0].total_donations == 1250


@pytest.mark.parametrize("amount", ["1,250,", "5.0.", "++5", "1_000", "12,34,56"])
def test_a_mistyped_amount_is_refused(tmp_path, amount):
    with pytest.raises(CourseError, match="is not an amount"):
        typed(tmp_path, f";{amount};0")


def test_a_members_number_is_read_as_the_money_is_written(tmp_path):
    def number(row, **options):
        return typed(tmp_path, row, header=HEADER + ";No.", **options)[0].number

    assert number(";0;0;2.000", decimal=",") == number(";2,50;0;2.000") == 2000
    assert (number(";2.50;0;2.000"), number(";5,50;0;2,000"), number(";0;0;#7.0")) == (2, 2000, 7)
    with pytest.raises(CourseError, match="could be 2 or 2000"):
        number(";0;0;2.000")


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        ("7/18/1996;0;0", {"dates": "dmy"}, "'7/18/1996' is not written day first"),
        ("18/7/1996;0;0", {"dates": "mdy"}, "'18/7/1996' is not written month first"),
        ("18-07-1996;0;0", {"dates": "ymd"}, "'18-07-1996' is not written year first"),
        (";2.50;0", {"decimal": ","}, "'2.50' is not written with a decimal comma"),
        (";0;1.234,50", {"decimal": "."}, "'1.234,50' is not written with a decimal point"),
    ],
)
def test_a_cell_that_contradicts_the_stated_style_is_named(tmp_path, row, options, message):
    with pytest.raises(CourseError, match=f"row 3, column .*{message}"):
        typed(tmp_path, ";0;0", row, **options)


@pytest.mark.parametrize("day", ["1996-07-18", "Jul 18,1996", "18.juill..1996", "35264 0:00"])
@pytest.mark.parametrize("order", ["dmy", "mdy", "ymd"])
def test_a_date_that_makes_its_order_plain_is_read_under_any(tmp_path, day, order):
    assert typed(tmp_path, f"{day};0;0", dates=order)[0].last_fee == date(1996, 7, 18)


@pytest.mark.parametrize(
    "day",
    [
        *("July 1996", "18 July", "1996", "180796", "12:30", "18 jui 1996"),
        *("7/18/199", "7/18/1", "32-Jul-05", "1996-07-18-19"),
    ],
)
def test_a_missing_or_mistyped_part_of_a_date_is_never_made_good(tmp_path, day):
    with pytest.raises(CourseError, match="is not a date"):
        typed(tmp_path, f"{day};0;0")


@pytest.mark.parametrize(
    "amount", ["1000000000000000", "999999999999999E9", "999999999999999.9999999", "1E400", "NaN"]
)
def test_an_amount_past_the_limit_is_blamed_on_its_own_cell(tmp_path, amount):
    cause = "(is too large: an amount has at most 15 digits|is not an amount)"
    with pytest.raises(CourseError, match=f"row 2, column 'Last gift': '{amount}' {cause}"):
        typed(tmp_path, f";0;{amount}")
    assert typed(tmp_path, ";0;999999999999999.99")[0].last_donation == Decimal(
        "999999999999999.99"
    )


def test_any_other_cell_that_a_member_refuses_is_blamed_too(tmp_path):
    with pytest.raises(CourseError, match=r"column 'No\.'.*not a member's number"):
        typed(tmp_path, f";0;0;{10**15}", header=HEADER + ";No.")
