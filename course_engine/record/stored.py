"""How class.json holds a file that was handed in, and what can be saved from a damaged one."""

import json
import re
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from course_engine.notebook.reading import Json
from course_engine.platforms.identity import Doubt, Owner, Person
from course_engine.submissions.handin import Handin, Reading, Upload
from course_engine.support.files import decode

MISSHAPEN = (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError)
_FIELDS = {step: [each.name for each in fields(step)] for step in (Upload, Reading, Owner)}
_OWN_FIELDS = ("arrival", "assignment", "fills_gap", "is_late_work")


def stored_handin(handin: Handin) -> Json:
    """The fields of every step, side by side."""
    members = [*map(vars, handin.owner.members)]
    steps = vars(handin.upload) | vars(handin.reading) | vars(handin.owner)
    own = {name: value for name, value in vars(handin).items() if name in _OWN_FIELDS}
    return {**steps, "members": members, **own}


def handin_from(stored: Json) -> Handin:
    stored = {
        **stored,
        "readings": tuple(map(tuple, stored.get("readings", []))),
        "members": tuple(map(Person.stored, stored.get("members", []))),
        "former": tuple(stored.get("former", [])),
        "assignment": tuple(stored.get("assignment", [])),
    }
    if "entry" not in stored and stored["platform"]:  # format 1 recorded neither of these
        sign = re.compile(rf"_{re.escape(stored['id'])}_|_assignsubmission_")
        stored["entry"] = next(filter(sign.search, stored["file"].split("/")), "")
        is_anonymous = stored["student"] == f"anon_{stored['id']}"
        stored["doubt"] = Doubt.ANONYMOUS if is_anonymous else Doubt.NONE
    upload, reading, owner = (
        step(**{name: stored[name] for name in _FIELDS[step] if name in stored})
        for step in list[Any](_FIELDS)
    )
    return Handin(upload, reading, owner, **{n: stored[n] for n in _OWN_FIELDS if n in stored})


def salvaged(record: Path) -> tuple[int | None, list[Handin]]:
    """The seed of the newest result, and each file whose entry in class.json is still whole."""
    seed = None
    handins = []
    path = record / "class.json"
    for result in sorted(record.glob("results/*.json"), key=lambda each: each.stat().st_mtime):
        with suppress(*MISSHAPEN):
            seed = int(json.loads(result.read_bytes())["seed"])
    text = decode(path.read_bytes()) if path.is_file() else ""
    for start in re.finditer(r'\{\s*"source"', text):
        with suppress(*MISSHAPEN):
            handins.append(handin_from(json.JSONDecoder().raw_decode(text, start.start())[0]))
    return seed, handins
