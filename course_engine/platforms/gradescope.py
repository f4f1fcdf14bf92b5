"""Gradescope: an export, or one run of an autograder. A file beside the work says whose it is."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from course_engine.platforms.identity import Doubt, Owner, Person, Platform
from course_engine.platforms.reader import Attribution, Folder, PlatformReader

_EXPORT = "submission_metadata.yml"
_RUN = "submission_metadata.json"
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def _find_owners(folder: Folder) -> dict[str, Attribution]:
    texts = {entry.name: entry.text for entry in folder.entries}
    if _EXPORT in texts:
        return _owners_in_export(texts)
    if _RUN in texts:
        return _owners_in_run(texts)
    return {}


def _owners_in_export(texts: dict[str, str]) -> dict[str, Attribution]:
    import yaml

    found = {name: _unknown(name) for name in texts if name.startswith("submission_")}
    listed: dict[str, Any] = {}
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # only strings, so an id keeps its zeros
    with suppress(yaml.YAMLError, *_MALFORMED):
        listed = dict(yaml.load(texts[_EXPORT], loader))
    for name in listed.keys() & texts.keys():
        with suppress(*_MALFORMED):
            users = listed[name][":submitters"]
            members = [_person(u[":name"], ids=[u.get(":sid"), u.get(":email")]) for u in users]
            found[name] = Attribution(_owner(members, listed[name][":created_at"]))
    found[_EXPORT] = Attribution(owner=None)
    return found


def _owners_in_run(texts: dict[str, str]) -> dict[str, Attribution]:
    try:
        owner = _owner_of_run(json.loads(texts[_RUN]))
    except _MALFORMED:
        return dict.fromkeys(["submission", _RUN], _unknown("submission"))
    found = dict.fromkeys(texts, Attribution(owner=None))
    found["submission"] = Attribution(owner)
    found[_RUN] = Attribution(owner, is_work=False)
    return found


def _owner_of_run(run: dict[str, Any]) -> Owner:
    """Read who handed in, and when. A student's own deadline is beside their name."""
    users = run["users"]
    members = [_person(u["name"], ids=[u["id"], u.get("sid"), u.get("email")]) for u in users]
    owner = _owner(members, run["created_at"])
    due_dates = [(each.get("assignment") or {}).get("due_date") for each in [run, *users]]
    deadlines = [_time(text) for text in due_dates if text]
    if not deadlines:
        return owner
    deadline = max(deadlines)
    is_extended = bool(due_dates[0]) and deadline > deadlines[0]
    extension = deadline.isoformat() if is_extended else ""
    return replace(owner, late=_time(owner.at) > deadline, extension=extension)


def _person(name: str, ids: Sequence[object]) -> Person:
    known = tuple(str(each) for each in ids if each and isinstance(each, str | int))
    id = known[0] if known else ""
    key = f"gradescope:{id or name}"
    return Person(key=key, name=name[:200], platform=Platform.GRADESCOPE, id=id, also=known)


def _owner(members: Sequence[Person], created: str) -> Owner:
    time = _time(created)
    return Owner(
        key="+".join(sorted(member.key for member in members)),
        student=" and ".join(member.name for member in members),
        platform=Platform.GRADESCOPE,
        id=members[0].id,
        attempt=int(time.timestamp()),
        at=time.isoformat(),
        members=tuple(members),
    )


def _time(text: str) -> datetime:
    from dateutil.parser import parse

    return parse(text)


def _unknown(name: str) -> Attribution:
    return Attribution(Owner(f"gradescope:{name}", name, Platform.GRADESCOPE, doubt=Doubt.NO_NAME))


READER = PlatformReader(
    name=Platform.GRADESCOPE,
    find_owners=_find_owners,
    metadata_files=r"submission_metadata\.\w+$",
    gives_times=True,
    has_own_numbers=False,
)
