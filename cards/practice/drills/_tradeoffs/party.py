"""A few members to ask about, and buttons to lay over their pictures."""

from random import Random

from cards.members import Member
from cards.members.threads import people
from cards.views._members.scenes import TALL, WIDE
from course_engine.widgets.shapes import PALE, box, button

# Each has its own first letter, so that nobody has to think about the alphabet for long.
SURNAMES = [
    "Adams", "Baker", "Chan", "Diaz", "Evans", "Fox", "Gill", "Hall", "Ito", "Jones", "Kim", "Lee",
    "Moss", "Ng", "Ortiz", "Patel", "Roy", "Singh", "Tran", "Vega", "Wong", "Young",
]  # fmt: skip
CITIES = [
    "Banff", "Calgary", "Gaspé", "Halifax", "Iqaluit", "Moncton", "Ottawa", "Regina", "Sudbury",
    "Toronto", "Victoria", "Windsor",
]  # fmt: skip
STRUCTURE_NAMES = {
    "unsorted array": "unsorted array",
    "sorted array": "sorted array",
    "linked list": "sorted linked list",
    "threaded list": "threaded list",
    "dict": "dict",
}


def some_people(rng: Random, count: int, cities: list[str] | None = None) -> list[Member]:
    """Return members in no order. Unless `cities` are given, no two share one."""
    homes = zip(rng.sample(SURNAMES, count), cities or rng.sample(CITIES, count), strict=True)
    return people(", ".join(f"{surname} of {city}" for surname, city in homes))


def cover(action: str, x: float, y: float, width: float = WIDE, held: bool = False) -> str:
    """Return a button that lets the box beneath it show. One that is `held` has an outline."""
    outline = {"stroke": PALE, "stroke_width": 3, "stroke_dasharray": "6 3"} if held else {}
    frame = box(x - 4, y - 4, width + 8, TALL + 8, "none", **outline) if held else ""
    area = box(x, y, width, TALL, "transparent", data_glow="")
    return frame + button(area, action, action, data_id=action)
