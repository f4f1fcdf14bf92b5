"""Converts between the record's JSON and its dataclasses, with cattrs."""

import json
from collections.abc import Callable
from enum import StrEnum
from typing import Any, TypeVar

from cattrs import BaseValidationError, Converter, transform_error
from cattrs.gen import make_dict_unstructure_fn, override

from course_engine.notebook.reading import Json
from course_engine.record.outlines import QuestionOutline
from course_engine.record.results import GradingResult, Retry
from course_engine.submissions.handin import Handin

_T = TypeVar("_T")
_HANDIN_PARTS = ("upload", "reading", "owner")


class Misshapen(Exception):
    """Stored data is not what its format says. A bug of ours never raises this."""


def parse_object(text: str | bytes) -> Json:
    """Return the JSON object in `text`, or raise Misshapen."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise Misshapen("it is not JSON") from None
    if not isinstance(data, dict):
        raise Misshapen("it is not a JSON object")
    return data


def from_stored(data: Json, cls: type[_T]) -> _T:
    """Return the dataclass that `data` stands for, or raise Misshapen."""
    try:
        return _CONVERTER.structure(data, cls)
    except BaseValidationError as error:
        raise Misshapen(transform_error(error)[0]) from None


def to_stored(value: object) -> Json:
    """Return a dataclass as the record stores it."""
    data: Json = _CONVERTER.unstructure(value)
    return data


def handin_from(stored: Json) -> Handin:
    """Return a stored hand-in, which has the fields of its three parts side by side."""
    return from_stored(stored | dict.fromkeys(_HANDIN_PARTS, stored), Handin)


def stored_handin(handin: Handin) -> Json:
    own = to_stored(handin)
    parts = [own.pop(name) for name in _HANDIN_PARTS]
    return {name: value for part in [*parts, own] for name, value in part.items()}


def _only(*classes: type) -> Callable[[object, Any], object]:
    """Return a hook that checks a value's class. cattrs would turn None into "None", 2 into 2.0."""

    def check(value: object, _: Any) -> object:
        if not isinstance(value, classes):
            raise ValueError(value)
        return value

    return check


def _make_converter() -> Converter:
    converter = Converter(unstruct_collection_overrides={tuple: list})
    converter.register_structure_hook(str, _only(str))
    converter.register_structure_hook(StrEnum, lambda value, cls: cls(value))
    for number in bool, int, float:
        converter.register_structure_hook(number, _only(int, float))
    converter.register_structure_hook(Retry, _only(list, bool))
    converter.register_unstructure_hook_factory(
        lambda cls: cls is QuestionOutline,
        lambda cls: make_dict_unstructure_fn(cls, converter, _cattrs_omit_if_default=True),
    )
    converter.register_unstructure_hook_factory(
        lambda cls: cls is GradingResult,
        lambda cls: make_dict_unstructure_fn(cls, converter, pictures=override(omit=True)),
    )
    return converter


_CONVERTER = _make_converter()
