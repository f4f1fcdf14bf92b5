"""Invented members. The cities are real; no real postal code has a D, F, O or U in it."""

import random
from datetime import date, timedelta
from decimal import Decimal

from cards.members.record import Member

__all__ = ["sample"]

_STARTS = [
    "Aurora", "Beaver", "Bél", "Bel", "Birch", "Canoe", "Caribou", "Cedar", "Chinook", "Cod",
    "Drift", "Éclair", "Elk", "Érable", "Fiddle", "Flurry", "Goose", "Husky", "Icicle", "Jay",
    "Kayak", "Loon", "MacMoose", "Maple", "Mitten", "Narwhal", "O'Otter", "Poutine", "Puck",
    "Quill", "Rink", "Slush", "Toque", "Tundra", "Umber", "Vole", "Walrus", "Yak", "Zamb",
]  # fmt: skip
_ENDS = [
    "anger", "berry", "bottom", "brook", "court", "dale", "ette", "field", "foot", "horn", "ière",
    "kin", "ley", "mont", "nose", "ovich", "sen", "ski", "tail", "ton", "ville", "whistle", "worth",
]  # fmt: skip
_GIVEN = [
    "Ada", "Amélie", "Amir", "Bea", "Benoît", "Chloé", "Cornelius", "Dev", "Élise", "Emeka", "Fern",
    "Gaétan", "Hana", "Ines", "Jin", "Kai", "Léo", "Mei", "Nanuq", "Noël", "Olga", "Priya", "Quinn",
    "Renée", "Sami", "Tariq", "Uma", "Vik", "Wen", "Xavier", "Yara", "Zoë",
]  # fmt: skip
_STREETS = ["Rhinoceros Row", "Horn Lane", "rue du Rhinocéros", "Mudwallow Way", "Stampede Close"]
_CITIES = [
    ("Banff", "AB", "T"), ("Calgary", "AB", "T"), ("Charlottetown", "PE", "C"),
    ("Flin Flon", "MB", "R"), ("Gaspé", "QC", "G"), ("Halifax", "NS", "B"), ("Iqaluit", "NU", "X"),
    ("Moncton", "NB", "E"), ("Montréal", "QC", "H"), ("Moose Jaw", "SK", "S"),
    ("Ottawa", "ON", "K"), ("St. John's", "NL", "A"), ("Toronto", "ON", "M"),
    ("Trois-Rivières", "QC", "G"), ("Vancouver", "BC", "V"), ("Whitehorse", "YT", "Y"),
    ("Windsor", "NS", "B"), ("Windsor", "ON", "N"), ("Yellowknife", "NT", "X"),
]  # fmt: skip


def sample(n: int, seed: int = 0) -> list[Member]:
    """`n` members, up to a million, numbered from 1. Their fees date from 1993 to 1996."""
    if not isinstance(n, int) or not 0 <= n <= 1_000_000:
        raise ValueError(f"a sample has 0 to 1,000,000 members, not {n!r:.40}")
    rng = random.Random(seed)
    return [_invented(number, rng) for number in range(1, n + 1)]


def _invented(number: int, rng: random.Random) -> Member:
    city, province, district = rng.choice(_CITIES)
    gifts = [Decimal(int(10 ** rng.uniform(2, 5))) / 100 for _ in range(rng.randrange(4))]
    paid = date(1996, 7, 1) - timedelta(int(1200 * rng.random() ** 3))
    return Member(
        surname=rng.choice(_STARTS) + rng.choice(_ENDS),
        given_names=rng.choice(_GIVEN),
        street=f"{rng.randint(1, 999)} {rng.choice(_STREETS)}",
        city=city,
        province=province,
        postal_code=f"{district}0{rng.choice('DFOU')} {rng.randrange(10)}F{rng.randrange(10)}",
        last_fee=paid if rng.random() < 0.9 else None,
        total_donations=sum(gifts, Decimal(0)),
        last_donation=gifts[-1] if gifts else Decimal(0),
        number=number,
    )
