"""Says which people on a class list own some work, or why that is in doubt. It never guesses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from course_engine.platforms.identity import Doubt, Owner, Person, Platform
from course_engine.platforms.table import reader_of
from course_engine.support.text import folded

_VERSION_WORDS = re.compile(r"([ _-]+(final|draft|copy|submission|solution|mended|fixed))+$", re.I)
_Index = dict[str, dict[Person, None]]  # each value is a set that keeps its order


@dataclass(frozen=True)
class Match:
    """The people on a list who own some work, or else why that is in doubt."""

    people: tuple[Person, ...] = ()
    doubt: Doubt = Doubt.NONE
    is_team: bool = False
    by_name: bool = False


class Roster:
    """A class list, indexed by id, by name and by team."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = list(people)
        self.platform = self.people[0].platform if self.people else Platform.NONE
        self.groups: dict[str, list[Person]] = defaultdict(list)
        self._has_lasting_ids = reader_of(self.platform).has_lasting_ids
        self._ids: _Index = defaultdict(dict)
        self._exact: _Index = defaultdict(dict)  # by name
        self._alike: _Index = defaultdict(dict)  # by each looser form of the name
        self._teams: _Index = defaultdict(dict)  # by the team's name in a Canvas download
        for person in self.people:
            for id in [person.id, *person.also, *(e.partition("@")[0] for e in person.also)]:
                self._ids[_plain(id)][person] = None
            self._exact[_in_order(person.name)][person] = None
            for form in _all_forms(person):
                self._alike[form][person] = None
            self.groups[_plain(person.group)].append(person)
            self._teams[_as_canvas_writes(person.group)][person] = None
        for index in self._ids, self._exact, self._alike, self._teams, self.groups:
            index.pop("", None)

    def named(self, text: str) -> list[Person]:
        """Return those whom `text` could mean. It is a name, a login or a number, as typed."""
        if both := re.fullmatch(r"(.*?) *[(<](.+)[)>]", text.strip()):
            return self._with_id(both[2]) or self._called(both[1])
        return self._with_id(text) or self._called(text)

    def group_of(self, person: Person) -> list[Person]:
        return self.team(person.group)

    def team(self, name: str) -> list[Person]:
        return self.groups.get(_plain(name), [])

    def find(self, person: Person) -> list[Person]:
        """Return those on this list who could be `person`, who is from another list."""
        if person.platform == self.platform and self._has_lasting_ids:
            return [each for each in self._with_id(person.id) if each.id == person.id]
        for id in sorted({person.id, *person.also}, key=lambda id: ("@" not in id, id)):
            same = [
                p for p in self._with_id(id) if not id.isdecimal() or _shares_a_name(person.name, p)
            ]
            if len(same) == 1:
                return same
        return self.named(person.name)

    def match(self, owners: Sequence[Owner], strict: bool = False) -> dict[Owner, Match]:
        """Match the owners of one exercise's work. `strict` says that this list is for that one.

        A name is used only if the list has none of a platform's ids. Moodle's change each week.
        """
        by_id = {owner: self._by_id(owner) for owner in owners}
        known = {owner.platform for owner, m in by_id.items() if m.people and not m.is_team}
        if self._has_lasting_ids or (strict and self.platform == Platform.MOODLE):
            known.add(self.platform)
        known.discard(Platform.NONE)
        matches = {
            owner: self._by_name(owner)
            if match.doubt == Doubt.NOT_LISTED and owner.platform not in known
            else match
            for owner, match in by_id.items()
        }
        keys: dict[tuple[str, tuple[Person, ...]], set[str]] = defaultdict(set)
        for owner, match in matches.items():
            if owner.platform and len(match.people) == 1 and not match.is_team:
                keys[owner.platform, match.people].add(owner.key)
        return {
            owner: Match(doubt=Doubt.NAMESAKES)
            if match.by_name and len(keys[owner.platform, match.people]) > 1
            else match
            for owner, match in matches.items()
        }

    def _by_id(self, owner: Owner) -> Match:
        if owner.doubt == Doubt.ANONYMOUS or (owner.platform and owner.doubt == Doubt.NO_NAME):
            return Match(doubt=Doubt(owner.doubt))
        if owner.members:
            return self._by_members(owner.members)
        if not owner.platform:
            return Match(doubt=Doubt.NOT_LISTED)
        readings = [(owner.student, owner.id), *owner.readings]
        has_same_ids = (
            owner.platform == self.platform and reader_of(self.platform).sheet_has_download_ids
        )
        numbered = [
            (name, person)
            for name, id in readings
            for person in self._with_id(id)
            if not has_same_ids or _plain(person.id) == _plain(id)
        ]
        if exact := [person for name, person in numbered if _is_called(person, name, owner.id)]:
            return _only_match(exact)
        if team := self._team(owner, readings, numbered):
            return Match(tuple(team), is_team=True)
        means_the_same_anywhere = not reader_of(owner.platform).has_own_numbers
        is_sure = means_the_same_anywhere or (has_same_ids and self._has_lasting_ids)
        likely = [person for name, person in numbered if is_sure or _shares_a_name(name, person)]
        return _only_match(likely, Doubt.TWO_READINGS)

    def _by_members(self, members: Sequence[Person]) -> Match:
        """Match a team that the platform lists. It is enough that one member is on this list."""
        found = [self.find(member) for member in members]
        if not any(len(candidates) == 1 for candidates in found):
            return _only_match(found[0])
        people = [
            candidates[0] if len(candidates) == 1 else member
            for candidates, member in zip(found, members, strict=True)
        ]
        return Match(tuple(people), is_team=len(people) > 1)

    def _team(
        self, owner: Owner, readings: list[tuple[str, str]], numbered: list[tuple[str, Person]]
    ) -> list[Person]:
        """Return the members of the team that `owner` names in full, so Lab is not Lab-B."""
        if owner.platform != Platform.CANVAS:
            return self.team(owner.student)
        members = [p for name, p in numbered if p.group and _as_canvas_writes(p.group) == name]
        members = members or [p for name, _ in readings for p in self._teams.get(name, {})]
        return self.group_of(members[0]) if len({p.group for p in members}) == 1 else []

    def _by_name(self, owner: Owner) -> Match:
        names = dict.fromkeys([owner.student, *(name for name, _ in owner.readings)])
        if owner.platform:
            return _only_match(
                [person for name in names for person in self._called(name)], by_name=True
            )
        parts = [part for name in names for part in name.split("/")]
        numbers = [number for part in parts for number in re.findall(r"\d{5,}", part)]
        people = [person for number in numbers for person in self._with_id(number)]
        people = people or [person for part in parts for person in self.named(part)]
        people = people or [p for part in parts for p in self.named(_VERSION_WORDS.sub("", part))]
        if not people and (team := self.team(owner.student.rpartition("/")[2])):
            return Match(tuple(team), is_team=True)
        return _only_match(people) if people or not owner.doubt else Match(doubt=Doubt(owner.doubt))

    def _with_id(self, id: str) -> list[Person]:
        return list(self._ids.get(_plain(id), {}))

    def _called(self, name: str) -> list[Person]:
        alike = (person for form in sorted(_forms(name)) for person in self._alike.get(form, {}))
        return list(self._exact.get(_in_order(name)) or dict.fromkeys(alike))


def _only_match(
    people: list[Person], several: Doubt = Doubt.NAMESAKES, by_name: bool = False
) -> Match:
    if len(set(people)) == 1:
        return Match((people[0],), by_name=by_name)
    return Match(doubt=several if people else Doubt.NOT_LISTED)


def _plain(text: str) -> str:
    """Normalise an id or a name. Moodle drops underscores, and a spreadsheet leading zeros."""
    text = " ".join(text.replace("_", " ").casefold().split())
    return (text.lstrip("0") or "0") if text.isdecimal() else text


def _as_canvas_writes(name: str) -> str:
    return re.sub(r"\W", "", name.lower())


def _in_order(name: str) -> str:
    """Both "Lee, Ann" and "Ann Lee" give "ann lee"."""
    return _plain(" ".join(name.split(",", 1)[::-1]))


def _forms(name: str) -> set[str]:
    """Return the name run together, from each of its words on, as the surname may come first."""
    words = [folded(word) for word in _in_order(name).split()]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def _all_forms(person: Person) -> set[str]:
    return {form for name in (person.name, *person.other_names) for form in _forms(name)}


def _is_called(person: Person, name: str, id: str) -> bool:
    """Whether a download's `name` is this person's.

    Older Moodle puts the team's name first, and blind marking says "Participant".
    """
    in_a_team = person.platform == Platform.MOODLE and _plain(name).endswith(
        f"-{_plain(person.name)}"
    )
    is_blind = bool(person.also) and folded(person.also[0]) == folded(name + id)
    return folded(name) in _all_forms(person) or in_a_team or is_blind


def _shares_a_name(name: str, person: Person) -> bool:
    """Whether `name` shares a word with the person's.

    A surname may change, but a number that is the same by chance shares no name at all.
    """
    words = [folded(word) for word in re.split(r"[\s,-]+", person.name)]
    theirs = [folded(word) for word in re.split(r"[\s,-]+", name)]
    ends = folded(name)
    return person.name == person.id or any(
        word in theirs or (len(word) > 2 and (ends.startswith(word) or ends.endswith(word)))
        for word in filter(None, words)
    )
