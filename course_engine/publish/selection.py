"""Decides which notebooks a release holds, from their numbers and from course.toml."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from course_engine.course import LESSON_NUMBER, CourseError, Settings

Number = tuple[int, str]  # 07b is (7, "b"), which comes after 07 and before 08
_NUMBERED = re.compile(r"([0-9]{1,3}[a-z]?)(?:[_ .-]|$)")
_PRIMERS = "primers"


def notebooks_left_out(
    names: Collection[str], settings: Settings, units: Collection[str], through: int | str | None
) -> dict[str, str]:
    """Return those of the notebooks that a release does not hold, each with the reason.

    `names` are paths in a student's folder, such as notebooks/01_lists.ipynb.
    """
    last = None if through is None else _last_number(str(through), names)
    chosen = _numbers_in(units, settings)
    reasons = {}
    for name in names:
        path = PurePosixPath(name)
        number = _released_with(path, settings)
        if re.search(r"-(Copy|fresh)\d+$", path.stem):
            reasons[name] = "it is named as a spare copy"
        elif original := _lesson_with_its_number(path, names, settings):
            reasons[name] = f"{original} has its number; give it a letter, or a released_with"
        elif number is None:
            if path.parts[1] != _PRIMERS:
                what = "it" if len(path.parts) == 2 else "its folder"
                reasons[name] = f"{what} has no number, and no released_with in course.toml"
        elif last is not None and number > last:
            reasons[name] = f"it comes after {_shown(last)}"
        elif units and number not in chosen:
            reasons[name] = "it is not in the units that were chosen"
    return reasons


def _lesson_with_its_number(path: PurePosixPath, names: Collection[str], settings: Settings) -> str:
    """Return the lesson beside which this one seems to be a spare copy or a draft, or ''.

    Of lessons with one number, the real one has an exercise, or its name begins the others'.
    """
    number = _number_of(path.stem)
    is_meant = f"exercises/{path.name}" in names or path.stem in settings.released_with
    if path.parent.name != "notebooks" or number is None or is_meant:
        return ""
    for other in map(PurePosixPath, names):
        is_rival = other != path and other.parent == path.parent
        is_real = f"exercises/{other.name}" in names or path.stem.startswith(other.stem)
        if is_rival and is_real and _number_of(other.stem) == number:
            return other.stem
    return ""


def _released_with(path: PurePosixPath, settings: Settings) -> Number | None:
    """Return the number of a notebook, or of the folder that it is in, unless that is primers/."""
    is_in_folder = len(path.parts) > 2 and path.parts[1] != _PRIMERS
    label = path.parts[1] if is_in_folder else path.stem
    for key in path.stem, label:
        if key in settings.released_with:
            return _number_of(settings.released_with[key])
    own = _number_of(label)
    for key, number in settings.released_with.items():
        if LESSON_NUMBER.fullmatch(key) and _number_of(key) == own:
            return _number_of(number)
    return own


def _last_number(through: str, names: Collection[str]) -> Number:
    numbers = {_number_of(PurePosixPath(name).parts[1]) for name in names}
    known = sorted(number for number in numbers if number is not None)
    last = _number_of(through.lower()) if LESSON_NUMBER.fullmatch(through.lower()) else None
    if last is None or last not in known:
        choices = ", ".join(map(_shown, known))
        raise CourseError(f"--through {through}: there is no such lesson; choose from {choices}")
    return last


def _numbers_in(units: Collection[str], settings: Settings) -> set[Number | None]:
    known = {name.lower(): numbers for name, numbers in settings.units.items()}
    numbers = [*settings.introduction]
    for unit in units:
        if unit.lower() not in known:
            advice = f"choose from {', '.join(settings.units)}" if known else "course.toml has none"
            raise CourseError(f"--unit {unit}: there is no such unit; {advice}")
        numbers += known[unit.lower()]
    return {_number_of(number) for number in numbers}


def _number_of(name: str) -> Number | None:
    start = _NUMBERED.match(name)
    parts = start and LESSON_NUMBER.fullmatch(start[1])
    return (int(parts[1]), parts[2]) if parts else None


def _shown(number: Number) -> str:
    return f"{number[0]:02}{number[1]}"
