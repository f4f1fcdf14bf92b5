"""The modules and names that a student's code may use without a person having to read it.

The manual calls such code plain. Anything else is graded as usual, but its mark is held: it stays
out of uploads until a person accepts it.
"""

import importlib
import sys
from types import ModuleType

from course_engine.course import LIBRARY, OUR_MODULES
from course_engine.notebook.library_roles import is_within, library_roles

ALL = "*"
# To allow a module, add it here if none of its public names can be used to get at the checks.
_WHOLE = """
    __future__ array bisect calendar cmath collections collections.abc copy cpmpy csv datetime
    fractions graphlib hashlib heapq itertools json math numbers numpy numpy.linalg numpy.random
    operator pprint queue random re reprlib secrets statistics string textwrap time typing
    unicodedata uuid
"""
# Or else add it here, with just the names that are safe.
_MODULES = dict.fromkeys(_WHOLE.split(), ALL) | {
    "abc": "ABC abstractmethod",
    "contextlib": "contextmanager nullcontext redirect_stderr redirect_stdout suppress",
    "dataclasses": "FrozenInstanceError InitVar KW_ONLY MISSING asdict astuple dataclass field "
    "fields is_dataclass replace",
    "decimal": "Decimal InvalidOperation ROUND_CEILING ROUND_DOWN ROUND_FLOOR ROUND_HALF_EVEN "
    "ROUND_HALF_UP ROUND_UP getcontext",
    "enum": "Enum Flag IntEnum IntFlag StrEnum auto unique",
    "functools": "Placeholder cache cached_property cmp_to_key lru_cache partial reduce "
    "partialmethod total_ordering update_wrapper wraps",
    "gc": "collect",
    "glob": "glob",
    "importlib": "reload",
    "io": "BytesIO StringIO",
    "numpy.testing": "assert_allclose assert_almost_equal assert_array_equal assert_equal",
    "os": "chdir cpu_count devnull environ getcwd getenv linesep listdir makedirs mkdir name sep",
    "os.path": "abspath basename dirname exists expanduser isdir isfile join splitext",
    "pathlib": "Path PurePath",
    "sys": "argv exc_info executable exit float_info getrecursionlimit getsizeof intern maxsize "
    "modules path platform setrecursionlimit stderr stdout version version_info",
    "tempfile": "NamedTemporaryFile TemporaryDirectory gettempdir mkdtemp",
    "threading": "stack_size",
    "types": "GeneratorType MappingProxyType NoneType SimpleNamespace",
    "unittest": "TestCase TestLoader TestResult TestSuite TextTestRunner defaultTestLoader main "
    "skip",
}
# These are never allowed. They evaluate text, map memory, or hold the checks themselves.
_EXCEPT = {
    "Formatter",
    "ForwardRef",
    "evaluate_forward_ref",
    "get_type_hints",
    "memmap",
    "exercise",
}

# These only show, measure or save. In grading they do nothing, and so does any package that is
# not listed above, whether it is installed or not: a mark cannot depend on the grader's machine.
_ONLY_SHOWING = {
    "IPython", "asyncio", "cProfile", "dis", "doctest", "google", "inspect", "ipywidgets",
    "logging", "matplotlib", "pdb", "platform", "profile", "pstats", "timeit", "tkinter",
    "traceback", "tracemalloc", "turtle", "warnings",
    "course_engine.demos", "course_engine.practice", "course_engine.widgets",
    *library_roles().showing_modules,
}  # fmt: skip
# An answer cannot depend on what these give back.
_RETURN_NOTHING_USEFUL = ("IPython", *OUR_MODULES, "logging", "tqdm", "warnings")
_MACHINERY = (f"{LIBRARY}.grading", f"{LIBRARY}.plugin")


def only_shows(module: str) -> bool:
    return is_within(module, _ONLY_SHOWING)


def may_be_missed(module: str) -> bool:
    """Whether an answer could be wrong because this module does nothing."""
    return not module.startswith(_RETURN_NOTHING_USEFUL)


def is_provided(module: str) -> bool:
    """Whether the real module is there in every sandbox."""
    top = module.partition(".")[0]
    return top in (LIBRARY, "course_engine", *_MODULES) or top in sys.stdlib_module_names


def is_listed(module: str) -> bool:
    """Whether plain code can get hold of any part of the module."""
    is_library = module.startswith((*OUR_MODULES, "cpmpy.expressions")) and not only_shows(module)
    return is_library or module in ("builtins", *_MODULES)


def everyday_names(name: str) -> list[str]:
    """Return the names that plain code may take from a module."""
    listed = _MODULES.get(name, "")
    if name.startswith("cpmpy.expressions"):
        listed = ALL
    if _is_for_students(name):
        listed = " ".join(vars(importlib.import_module(name)).get("__all__", []))
    names = public_names(importlib.import_module(name)) if listed == ALL else listed.split()
    return [each for each in names if each not in _EXCEPT]


def _is_for_students(module: str) -> bool:
    """Whether it is a public module of the library. The package of checks is for authors."""
    is_private = "._" in module or module.startswith(_MACHINERY) or module == f"{LIBRARY}.checks"
    return module.startswith(f"{LIBRARY}.") and not is_private


def public_names(module: ModuleType) -> list[str]:
    members = vars(module)
    names = members.get("__all__", members)
    return [n for n in names if n[0] != "_" and not isinstance(members.get(n), ModuleType)]
