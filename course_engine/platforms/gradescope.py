"""Gradescope: an export, or one run of an autograder. A file beside the work says whose it is."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import yaml
from dateutil.parser import parse

from course_engine.platforms.identity import Claim, Doubt, FolderEntry, Owner, Person, Platform

_EXPORT = "submission_metadata.yml"
_RUN = "submission_metadata.json"
_MISSHAPEN = (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


def claims(entries: Sequence[FolderEntry]) -> dict[str, Claim]:
    texts = {entry.name: entry.text for entry in entries}
    if _EXPORT in texts:
        return _export(texts)
    if _RUN in texts:
        with suppress(*_MISSHAPEN):
            owner = _owner_of_run(json.loads(texts[_RUN]))
            ours = dict.fromkeys(texts, Claim(None))
            return ours | {"submission": Claim(owner), _RUN: Claim(owner, is_work=False)}
        return dict.fromkeys(["submission", _RUN], Claim(_unknown("submission")))
    return {}


def _owner_of_run(run: dict[str, Any]) -> Owner:
    """Read who handed in, and when. A student's own deadline is beside their name."""
    users = run["users"]
    names = [(user["name"], user["id"], user.get("sid"), user.get("email")) for user in users]
    owner = _owner(names, run["created_at"])
    written = [(each.get("assignment") or {}).get("due_date") for each in [run, *users]]
    deadlines = [parse(text) for text in written if text]
    if not deadlines:
        return owner
    deadline = max(deadlines)
    is_extended = bool(written[0]) and deadline > deadlines[0]
    extension = deadline.isoformat() if is_extended else ""
    return replace(owner, late=parse(owner.at) > deadline, extension=extension)


def _export(texts: dict[str, str]) -> dict[str, Claim]:
    found = {name: Claim(_unknown(name)) for name in texts if name.startswith("submission_")}
    listed: Any = {}
    with suppress(*_MISSHAPEN):  # this loader makes only strings, so an id keeps its zeros
        listed = dict(yaml.load(texts[_EXPORT], getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    for name in listed.keys() & texts.keys():
        with suppress(*_MISSHAPEN):
            about = listed[name]
            users = [(u[":name"], u.get(":sid"), u.get(":email")) for u in about[":submitters"]]
            found[name] = Claim(_owner(users, about[":created_at"]))
    return found | {_EXPORT: Claim(None)}


def _owner(users: Sequence[tuple[Any, ...]], created: str) -> Owner:
    members = []
    for name, *ids in users:
        also = tuple(str(each) for each in ids if each and isinstance(each, str | int))
        id = also[0] if also else ""
        members.append(
            Person(f"gradescope:{id or name}", name[:200], Platform.GRADESCOPE, id, also)
        )
    time = parse(created)
    key = "+".join(sorted(member.key for member in members))
    name = " and ".join(member.name for member in members)
    id = members[0].id
    owner = Owner(key, name, Platform.GRADESCOPE, id, members=tuple(members))
    return replace(owner, attempt=int(time.timestamp()), at=time.isoformat())


def _unknown(name: str) -> Owner:
    return Owner(f"gradescope:{name}", name, Platform.GRADESCOPE, doubt=Doubt.NO_NAME)
