"""A student's `import`, which gives a view of each module and never the module itself.

A view has the module's everyday names, and assigning to it changes nothing of ours. Asking it for
any other name is reported first, and then answered.
"""

import copy
import importlib
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import BuiltinFunctionType, FunctionType, MappingProxyType, ModuleType
from typing import Any

from course_engine.course import LIBRARY, OUR_MODULES
from course_engine.notebook.library_roles import calls_on_answers
from course_engine.worker.allowed import (
    everyday_names,
    is_listed,
    is_provided,
    only_shows,
    public_names,
)
from course_engine.worker.guards import Guards
from course_engine.worker.stand_ins import IMITATIONS, StandIn
from course_engine.worker.substitutes import substitutes


class Importer:
    """`on_load` is told of each real module before any part of it is handed over."""

    def __init__(self, guards: Guards, on_load: Callable[[], None]) -> None:
        self.is_setup = False  # the instructor's cell is running, and vouches for what it imports
        self._guards = guards
        self._on_load = on_load
        self._substitutes = substitutes(guards)
        self._views: dict[str, Any] = {}
        self._vouched_for: set[str] = set()

    def __call__(
        self,
        name: str,
        globals: object = None,
        locals: object = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """Take the place of `__import__`."""
        name = str.__str__(name)
        wanted = [str.__str__(each) for each in fromlist or ()]
        if type(fromlist) is list and not fromlist and is_provided(name):
            importlib.import_module(name)  # C code asks like this, and then looks in `sys.modules`
        if level:
            raise ImportError("attempted relative import with no known parent package")
        if self.is_setup:
            self._vouch_for(name, wanted)
        inner = {part for part in [*name.split("."), *wanted] if part.startswith("__")}
        for part in inner - {"__future__", "__version__"}:
            self._guards.doubt(f"imports `{part}`")
        view = self._view(name)
        return view if wanted else self._view(name.partition(".")[0])

    def _vouch_for(self, name: str, wanted: Sequence[str]) -> None:
        if not is_listed(name) and not only_shows(name) and name not in (LIBRARY, "course_engine"):
            self._vouched_for.add(name.partition(".")[0])
        self._vouched_for.update(f"{name}.{each}" for each in wanted)

    def _view(self, name: str) -> Any:
        if name not in self._views:
            self._views[name] = self._new_view(name)
        return self._views[name]

    def _new_view(self, name: str) -> Any:
        is_vouched_for = name.partition(".")[0] in self._vouched_for
        if only_shows(name) and name.startswith(OUR_MODULES):
            names = getattr(sys.modules.get(name), "__all__", [])
            return _module(name, names, lambda _: StandIn(name))
        if name == "typing_extensions":
            return self._view("typing")
        if only_shows(name) or not (is_provided(name) or is_vouched_for):
            return self._idle_view(name)
        real = importlib.import_module(name)
        self._on_load()
        names = public_names(real) if is_vouched_for else everyday_names(name)
        names = [each for each in names if each in vars(real)]
        return _module(name, names, lambda member: self._member(name, real, member, names))

    def _idle_view(self, name: str) -> object:
        stand_in = StandIn(name, passes_on=not only_shows(name))
        if name not in IMITATIONS:
            return stand_in

        def member(each: str) -> object:
            inner = f"{name}.{each}"
            return (
                self._view(inner) if inner in IMITATIONS else IMITATIONS[name].get(each, stand_in)
            )

        return _module(name, list(IMITATIONS[name]), member)

    def _member(self, name: str, real: ModuleType, member: str, names: Sequence[str]) -> Any:
        path = f"{name}.{member}"
        if member in names or path in self._vouched_for or member in ("__file__", "__version__"):
            if name.startswith(f"{LIBRARY}.checks.") and member in calls_on_answers():
                return StandIn(name)
            value = self._substitutes[path] if path in self._substitutes else getattr(real, member)
            return _own_copy(self._guards.held(value))
        if hasattr(real, "__path__") or path == "os.path":
            with suppress(ModuleNotFoundError):
                return self._view(path)
        value = getattr(real, member)
        if not isinstance(value, FunctionType | BuiltinFunctionType):
            self._guards.doubt(f"uses `{path}`")
            return value

        def doubted(*arguments: object, **named: object) -> Any:
            """A function that is imported and never called holds nothing."""
            self._guards.doubt(f"uses `{path}`")
            return value(*arguments, **named)

        doubted.__name__ = member
        doubted.__module__ = getattr(value, "__module__", name)
        return doubted


def _module(name: str, names: Sequence[str], member: Callable[[str], object]) -> ModuleType:
    """Return a module that asks `member` for each name, once."""
    view = ModuleType(name)

    def missing(attribute: str) -> object:
        if attribute in ("__path__", "__wrapped__"):  # which Python's own tools ask for
            raise AttributeError(attribute)
        return vars(view).setdefault(attribute, member(attribute))

    vars(view).update(__all__=tuple(names), __getattr__=missing)
    return view


def _own_copy(value: object) -> object:
    """Return a copy of a container, and anything else as it is.

    A table of ours stays as it is, whatever is done to the student's copy.
    """
    if isinstance(value, MappingProxyType):
        return dict(value)
    return copy.deepcopy(value) if type(value) in (list, dict, set) else value
