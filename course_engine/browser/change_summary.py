"""Says in plain words what an update has changed in a student's notebook, and where."""

from course_engine.notebook.reading import Json
from course_engine.publish.master import headings_in, source_of
from course_engine.publish.merge_cells import NOTE_LABEL
from course_engine.support.text import counted

_MOST_PLACES = 3


def change_summary(before: Json, after: Json) -> str:
    """Return a sentence or two, or '' if every cell says what it did, in the same order."""
    old = [source_of(cell) for cell in before["cells"]]
    new = [source_of(cell) for cell in after["cells"]]
    if old == new:
        return ""
    old_ids = {cell.get("id") for cell in before["cells"]}
    new_ids = {cell["id"] for cell in after["cells"]}
    counts = {"corrected": 0, "added": 0}
    places = []
    notes = 0
    heading = ""
    for cell, source in zip(after["cells"], new, strict=True):
        heading = [heading, *headings_in(cell)][-1]
        if source in old:
            continue
        if source.startswith(NOTE_LABEL):
            notes += 1
        else:
            counts["corrected" if cell["id"] in old_ids else "added"] += 1
        places.append(heading)
    counts["removed"] = sum(
        cell.get("id") not in new_ids and source not in new
        for cell, source in zip(before["cells"], old, strict=True)
    )
    done = [
        f"{counted(number, 'cell')} {'was' if number == 1 else 'were'} {verb}"
        for verb, number in counts.items()
        if number
    ]
    if notes:
        done.append(f"you have {counted(notes, 'note')} from the update to read")
    *first, last = done or ["some cells were moved"]
    return f"{', '.join(first)}{' and ' * bool(first)}{last}.{_where(places)}"


def _where(places: list[str]) -> str:
    quoted = [f"“{place}”" for place in dict.fromkeys(places) if place]
    if not quoted:
        return ""
    more = ", and further on" if len(quoted) > _MOST_PLACES else ""
    return f" Look under {', '.join(quoted[:_MOST_PLACES])}{more}."
