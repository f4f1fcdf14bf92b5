import csv

from helpers import DATA

from cards.layout import Layout

with (DATA / "trick_intervals.csv").open() as file:
    INTERVALS = list(csv.DictReader(file))


def test_layouts_agree_with_every_known_interval():
    assert len(INTERVALS) == 264
    for row in INTERVALS:
        layout = Layout(int(row["columns"]), int(row["rows"]), int(row["columns_above"]))
        found = layout.rounds, layout.ending[0] + 1, layout.ending[-1] + 1, layout.works
        assert found == (
            *map(int, map(row.get, ["rounds", "first", "last"])),
            row["works"] == "true",
        )
