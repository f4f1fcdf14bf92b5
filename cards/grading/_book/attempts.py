"""Chooses which of a student's files count."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from cards.grading._intake import Handin, carried
from cards.grading._platforms import COPY, Person
from .rows import Row


def by_owner(handins: list[Handin]) -> dict[str, list[Handin]]:
    owners = defaultdict(list)
    for handin in handins:
        owners[handin.owner.key].append(handin)
    return owners


def by_exercise(handins: list[Handin]) -> dict[str, list[Handin]]:
    """The files that matter. One that cannot be read goes with those that it came with."""
    along = carried(handins)
    split = [_good_and_bad(files) for files in by_owner(handins).values()]
    split = [([handin for handin in good if handin not in along], bad) for good, bad in split]
    runs: dict[int, Counter[str]] = defaultdict(Counter)
    for handin in (handin for good, _ in split for handin in good):
        runs[handin.arrival][handin.reading.exercise] += 1
    found = defaultdict(list)
    for good, bad in split:
        for handin in good:
            found[handin.reading.exercise].append(handin)
        for handin in bad:
            usual = runs[handin.arrival]
            own = [each.reading.exercise for each in good if each.arrival == handin.arrival]
            latest = [max(good, key=lambda each: each.arrival).reading.exercise] if good else [""]
            found[max(own or usual or latest, key=usual.__getitem__)].append(handin)
    return found


def _good_and_bad(files: list[Handin]) -> tuple[list[Handin], list[Handin]]:
    good = [handin for handin in files if handin.reading.exercise]
    # The untouched exercises in a copy of the whole course were not handed in.
    worked = {handin.batch for handin in good if not handin.reading.untouched}
    good = [h for h in good if not h.reading.untouched or h.batch not in worked]
    read = {handin.batch for handin in good}
    bad = [h for h in files if h.reading.problem and (h.reading.matters or h.batch not in read)]
    matter = {handin.batch for handin in bad if handin.reading.matters}
    return good, [h for h in bad if h.reading.matters or h.batch not in matter]


def chosen(files: list[Handin], person: Person, meant: str, chosen_in: Mapping[str, int]) -> Row:
    """`chosen_in` has the run after which an instructor gave each key's work to this student."""
    platforms = {handin.owner.platform for handin in files}
    one_order = len(platforms) == 1 and not any(h.owner.key in chosen_in for h in files)

    def order(handin: Handin) -> tuple[float, ...]:
        given = chosen_in.get(handin.owner.key, -1) + 0.5
        copy = COPY.search(handin.upload.file)
        first = 0 if one_order else max(handin.arrival, given)
        return first, *handin.batch, int(copy[1]) if copy else 0, handin.upload.modified

    good = [handin for handin in files if handin.reading.exercise]
    row = Row(last := max(reversed(good or files), key=order), person, meant)
    keys = {key for handin in files for key in (handin.owner.key, *handin.owner.former)}
    row.other_keys = tuple(sorted(keys - {last.owner.key}))
    others = {h.reading.work: h for h in good if h.reading.work != last.reading.work}.values()
    words = f"Of {len(others) + 1} attempts, the latest was graded: {last.upload.file}."
    if others and last.owner.key in chosen_in and not one_order:
        row.remarks.append(f"Of {len(others) + 1} attempts, {last.upload.file} was chosen.")
    elif last.owner.assigned or all(_is_before(other, last) for other in others):
        row.remarks += [words] if others else []
    else:
        names = ", ".join([other.upload.file for other in others][:4])
        row.worries.append(f"{words} That is a guess; the others are {names}.")
    row.worries += _worries(last, files)
    return row


def _is_before(other: Handin, last: Handin) -> bool:
    is_ordered = (
        other.owner.platform == last.owner.platform and other.owner.attempt < last.owner.attempt
    )
    return is_ordered or other.upload.source == last.upload.source


def _worries(last: Handin, files: list[Handin]) -> Iterator[str]:
    if last.reading.untouched:
        yield "Nothing has been typed into this notebook."
    names = {h.owner.student.casefold() for h in files if h.owner.key == last.owner.key}
    if len(names) > 1:
        yield f"These have one id, and so are one student: {', '.join(sorted(names))}."
    bad = [handin for handin in files if handin.reading.problem and not _is_settled(handin, last)]
    for handin in list({handin.upload.content: handin for handin in bad}.values())[-5:]:
        yield f"{handin.upload.file}: {handin.reading.problem}."


def _is_settled(other: Handin, graded: Handin) -> bool:
    """Whether `other` has been replaced, or is a PDF that came with the notebook."""
    if graded.owner.assigned and other.arrival < graded.arrival:
        return True
    if other.owner.at and other.owner.attempt < graded.owner.attempt:
        return True
    stems = {re.sub(r".*(/|_\d+_\d+_)|\.\w+$", "", each.upload.file) for each in (other, graded)}
    together = (other.arrival, other.owner.late) == (graded.arrival, graded.owner.late)
    is_pdf = other.upload.file.lower().endswith(".pdf")
    return is_pdf and bool(graded.reading.exercise) and together and len(stems) == 1
