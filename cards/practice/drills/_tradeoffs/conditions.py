"""Functions that take or return conditions, in versions to predict."""

from dataclasses import dataclass
from functools import cache
from random import Random
from typing import cast

from cards.members import Member, SortedArray
from cards.practice.drills import Choice, Code, choice
from cards.practice.drills._tradeoffs.party import CITIES, some_people
from cards.views._members.scenes import draw_array
from course_engine.practice.run_code import run

_OWN_CITY = """def lives_in(city):
    return lambda m: m.city == city"""
_SHARED_CITY = """wanted = {}
def lives_in(city):
    wanted["city"] = city
    return lambda m: m.city == wanted["city"]"""
UNCALLED = "A function that is not called counts as true, whoever the member is."


@dataclass(frozen=True)
class _Version:
    """A program. `body` joins two conditions. If it `shares`, they both read one city."""

    body: str
    shares: bool

    def code(self, home: str, away: str) -> str:
        return (
            f"{_SHARED_CITY if self.shares else _OWN_CITY}\n\n"
            f"def joined(p, q):\n    return lambda m: {self.body}\n\n"
            f'party.where(joined(lives_in("{home}"), lives_in("{away}")))'
        )


# The first of each row calls both conditions. The second leaves one uncalled. The rest misread it.
_BODIES = [
    ["p(m) or q(m)", "p(m) or q", "p(m)", "p(m) and q(m)"],
    ["p(m) or (not q(m))", "p(m) or (not q)", "p or (not q(m))", "p(m) or q(m)"],
    ["(not p(m)) and (not q(m))", "(not p(m)) and (not q)", "not p(m)", "(not p(m)) or (not q(m))"],
    ["(not p(m)) or q(m)", "(not p) or q(m)", "(not p(m)) or q", "not (p(m) or q(m))"],
    ["not (p(m) or q(m))", "not (p(m) or q)", "(not p(m)) or q(m)", "not p(m)"],
]


def small_party(rng: Random) -> tuple[list[Member], list[str]]:
    """Return five members in order of surname, and their three cities."""
    cities = rng.sample(CITIES, 3)
    members = some_people(rng, 5, [*cities, *rng.choices(cities, k=2)])
    return SortedArray(members).by_surname(), cities


def predict_list(rng: Random) -> Choice:
    """Return a question about the members that one version of the program lists."""
    members, (home, away, _) = small_party(rng)
    party = SortedArray(members)
    bodies = rng.choice(_BODIES)
    shown = rng.choice(
        [_Version(bodies[0], False), _Version(bodies[0], True), _Version(bodies[1], False)]
    )

    @cache
    def listed(version: _Version) -> list[Member]:
        return cast(list[Member], run(version.code(home, away), {"party": party}))

    def written(version: _Version) -> str:
        return ", ".join(member.surname for member in listed(version)) or "Nobody"

    cities = (
        f"Both conditions read the one `wanted`, which holds {away} by the time they are called."
        if shown.shares
        else f"Each condition keeps its own `city`: `p` tests for {home}, and `q` for {away}."
    )
    uncalled = f" {UNCALLED}" if shown.body.count("(m)") < 2 else ""
    truth = " Like a node, a function counts as true." if uncalled else ""
    supposing = "each kept its own city" if shown.shares else "the second city replaced the first"
    other = _Version(shown.body, not shown.shares)
    wrong = [(written(other), f"That would be the list if {supposing}. {cities}")]
    wrong += [
        (
            written(_Version(body, shown.shares)),
            f"That is the list for `{body}`, but the code has `{shown.body}`.{uncalled}",
        )
        for body in bodies
    ]
    tested = away if shown.shares else home
    played = [
        (f"p(m) holds for those in {tested}.", draw_array(members, _living_in(tested, members))),
        (f"q(m) holds for those in {away}.", draw_array(members, _living_in(away, members))),
        (
            f"{shown.body} holds for: {written(shown)}.",
            draw_array(members, [*map(members.index, listed(shown))]),
        ),
    ]
    return choice(
        rng,
        ask=(
            "`party` holds these five members. `party.where(condition)` lists those for whom "
            f"the condition holds.{truth} Whom does the last line list?"
        ),
        given=[draw_array(members), Code(shown.code(home, away))],
        right=written(shown),
        wrong=wrong,
        why=f"{cities}{uncalled} So `{shown.body}` holds for: {written(shown)}.",
        played=played,
    )


def _living_in(city: str, members: list[Member]) -> list[int]:
    return [index for index, member in enumerate(members) if member.city == city]
