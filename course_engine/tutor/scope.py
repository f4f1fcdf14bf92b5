"""What an edit may be made of at one statement: the names, phrases and functions at hand."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import product
from types import NoneType
from typing import Any, NamedTuple

from course_engine.course import OUR_MODULES
from course_engine.tutor.edit import EditKind, kind_at
from course_engine.tutor.execution_profile import ExecutionProfile, Samples
from course_engine.tutor.trees import LOOPS, ancestors, blocks_of, is_docstring, parents_in
from course_engine.tutor.values import LISTS, SUBJECT, family, fields_of, is_settable

ITERABLE = {list, tuple, range, set, LISTS.pair}
_NONE = {NoneType}
_LITERALS: list[object] = [None, 0, 1, True, False, [], ()]
_SIMPLE_ENDINGS = (" is None", " == 0", *SUBJECT.markers)  # of a condition
_CLOSED = ast.stmt, ast.excepthandler, ast.match_case, ast.JoinedStr, ast.arg
_PHRASES = ast.Attribute, ast.Subscript, ast.Call, ast.BinOp


class Phrase(NamedTuple):
    text: str
    price: float
    samples: Samples


class Unit:
    """One top-level definition. `tools` are the functions and constants that it could use."""

    def __init__(self, tree: ast.stmt, survey: ExecutionProfile, tools: Mapping[str, Any]) -> None:
        self.tree = tree
        self.survey = survey
        self.tools = tools
        self.parents = parents_in(tree)
        self.text = _text
        self.phrases: Callable[[ast.AST], list[tuple[Phrase, set[str]]]] = cache(self._phrases)
        self.alike: Callable[[ast.AST], dict[str, list[ast.expr]]] = cache(self._alike)
        self._tried: dict[object, Samples] = {}

    def samples(self, node: ast.AST) -> Samples:
        if isinstance(node, ast.Constant):
            return {family(node.value): node.value}
        return self.survey.values.get(node, {})

    def result(self, form: str, *values: object) -> Samples:
        """What `form` gives with these for `_0` and `_1`. Nothing, if it does not suit them."""
        key = form, *((family(value), value is LISTS.empty) for value in values)
        if key not in self._tried:
            names = {f"_{n}": value for n, value in enumerate(values)}
            try:
                found = eval(_compiled(form), {**self.tools, **names})
                self._tried[key] = {family(found): found}
            except Exception:
                self._tried[key] = {}
        return self._tried[key]

    @cached_property
    def selectors(self) -> dict[str, int]:
        """The course's pure and quick functions, each with the number of arguments it needs."""
        found = {}
        for name, tool in self.tools.items():
            is_offered = inspect.isfunction(tool) and tool.__module__ in SUBJECT.tool_modules
            if is_offered and name not in SUBJECT.slow_tools:
                found[name] = tool.__code__.co_argcount - len(tool.__defaults__ or ())
        return found

    def _alike(self, function: ast.AST) -> dict[str, list[ast.expr]]:
        """The function's short expressions, by their text."""
        found: dict[str, list[Any]] = defaultdict(list)
        for node in ast.walk(function):
            short = isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Constant)
            if short and not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
                found[self.text(node)].append(node)
        return found

    def _phrases(self, function: ast.AST) -> list[tuple[Phrase, set[str]]]:
        """The student's own short expressions, each with the variables that it needs."""
        found = {}
        for node in ast.walk(function):
            samples = self.samples(node)
            if isinstance(node, _PHRASES) and samples and not any(map(callable, samples.values())):
                inside = list(ast.walk(node))
                if len(inside) <= 16 and (isinstance(node, ast.Attribute) or set(samples) != _NONE):
                    names = {each.id for each in inside if isinstance(each, ast.Name)}
                    term = Phrase(self.text(node), 0.6 + len(inside) / 16, samples)
                    found[term.text] = term, names & variables_in(function)
        return list(found.values())


class Site:
    """A statement that ran."""

    def __init__(self, unit: Unit, statement: ast.stmt) -> None:
        self.unit = unit
        self.statement = statement
        self.visits = unit.survey.visits[statement]
        around = list(ancestors(statement, unit.parents))[1:]
        functions = [each for each in around if isinstance(each, ast.FunctionDef)]
        self.function = functions[0] if functions else statement
        inside = around[: around.index(functions[0])] if functions else []
        self.loops = [each for each in inside if isinstance(each, LOOPS)]
        self._outer = functions[1:]
        lines = {line.number for line in unit.survey.outcome.crashed_at[:1]}
        own = [node for node in own_nodes(statement) if hasattr(node, "lineno")]
        self.crashed = any(node.lineno in lines for node in own)

    @cached_property
    def names(self) -> dict[str, Samples]:
        """The variables that have a value here, those of comprehensions and lambdas too."""
        found: dict[str, Samples] = {}
        for outer in self._outer:
            found |= self.unit.survey.visits[outer.body[-1]].names
        found |= self.visits.names
        variables = variables_in(self.function)
        for node in own_nodes(self.statement):
            match node:
                case ast.Name(id=name) if name in variables and self.unit.samples(node):
                    found.setdefault(name, self.unit.samples(node))
                case ast.arg() if not any(map(self.unit.samples, _uses(node, self.statement))):
                    found.setdefault(node.arg, {})
        return found

    @cached_property
    def terms(self) -> list[Phrase]:
        found = {name: Phrase(name, 0, samples) for name, samples in self.names.items()}
        for term, needs in self.unit.phrases(self.function):
            if needs <= self.names.keys():
                found.setdefault(term.text, term)
        for term in self._made():
            if term.samples:
                found.setdefault(term.text, term)
        return [term for term in found.values() if not any(map(callable, term.samples.values()))]

    def _made(self) -> Iterator[Phrase]:
        values = [(name, v) for name, samples in self.names.items() for v in samples.values()]
        for name, value in values:
            for key, held in list(fields_of(value).items())[:6]:
                yield Phrase(f"{name}.{key}", 0.6 if name == "self" else 1.2, {family(held): held})
            if type(value) in (list, tuple, str):
                yield Phrase(f"len({name})", 1, {int: 1})
                for index in 0, -1:
                    yield Phrase(f"{name}[{index}]", 2, self.unit.result(f"_0[{index}]", value))
            if type(value).__module__.startswith(OUR_MODULES) and not is_settable(value):
                for key, held in list(fields_of(value).items())[:3]:
                    inner = list(fields_of(held).items())[:2]
                    yield from (Phrase(f"{name}.{key}.{k}", 1.8, {family(v): v}) for k, v in inner)
            if inspect.isfunction(value) and value.__code__.co_argcount == 1:
                others = (other for other, each in values if not callable(each))
                yield from (Phrase(f"{name}({other})", 1, {object: None}) for other in others)
        wholes = [(n, v) for n, v in values if type(v).__module__.startswith(OUR_MODULES)]
        keys = [(n, v) for n, v in values if type(v) in (int, str)]
        for function, count in self.unit.selectors.items():
            if 0 < count <= 2 and function not in SUBJECT.rare_tools:
                for given in product(wholes, *[keys] * (count - 1)):
                    texts, arguments = zip(*given, strict=True)
                    form = f"{function}({', '.join(f'_{n}' for n in range(count))})"
                    text = f"{function}({', '.join(texts)})"
                    yield Phrase(text, 1.5, self.unit.result(form, *arguments))

    def constants(self) -> Iterator[Phrase]:
        for value in _LITERALS:
            yield Phrase(repr(value), 0.5, {family(value): value})
        for name, value in self.unit.tools.items():
            if not callable(value):
                yield Phrase(name, 0.5, {family(value): value})

    @cached_property
    def conditions(self) -> list[tuple[float, str]]:
        """What was true here in the failing case, cheapest if it never was in a passing one."""
        found = []
        for fact in self.visits.facts_failing:
            simple = fact.startswith("not ") or fact.endswith(_SIMPLE_ENDINGS)
            usual = fact in self.visits.facts_passing
            found.append(((0 if simple else 1) + 0.3 * fact.count(".") + 2 * usual, fact))
        return sorted(found, key=lambda each: each[0])[:20]

    @cached_property
    def places(self) -> list[Phrase]:
        """What can be assigned to: a variable, a pointer, or a field of the student's object."""

        def is_place(term: Phrase) -> bool:
            owner, _, field = term.text.rpartition(".")
            settable = any(map(is_settable, self.names.get(owner, {}).values()))
            pointer = all(held is None or is_settable(held) for held in term.samples.values())
            return field.isidentifier() and (
                not owner or (settable and (pointer or owner == "self"))
            )

        return list(filter(is_place, self.terms))

    @cached_property
    def expressions(self) -> list[tuple[ast.expr, EditKind]]:
        """Those that could matter: not an annotation, a message or the inside of an f-string."""
        found = []
        for part in ast.iter_child_nodes(self.statement):
            waiting = [] if part is getattr(self.statement, "msg", None) else [part]
            for node in waiting:
                if isinstance(node, ast.expr) and not isinstance(node, ast.Starred | ast.Slice):
                    found.append((node, kind_at(self.statement, part)))
                if not isinstance(node, _CLOSED):
                    waiting += ast.iter_child_nodes(node)
        return found

    def twins_of(self, node: ast.expr) -> list[ast.expr]:
        """The same expression again, if this is the first and the rest come soon after."""
        same = self.unit.alike(self.function).get(self.unit.text(node), [])
        later = [each for each in same if 0 <= each.lineno - node.lineno <= 4 and each is not node]
        return later if node in same and 0 < len(later) <= 3 else []

    @cached_property
    def block(self) -> list[ast.stmt]:
        blocks = blocks_of(self.unit.parents[self.statement])
        return next(block for block in blocks if self.statement in block)

    @cached_property
    def lines(self) -> list[int]:
        """Where each statement of the function begins."""
        statements = (n for n in ast.walk(self.function) if isinstance(n, ast.stmt))
        return sorted({n.lineno for n in statements if not is_docstring(n)})


def misfit(a: Samples, b: Samples) -> float:
    """What it costs to put a value like `b` where one like `a` was."""
    if not a or not b or object in b:
        return 1
    if (a.keys() & b.keys()) - _NONE or a.keys() == b.keys():
        return 0
    if a.keys() == _NONE or b.keys() == _NONE:
        pointer = any(fields_of(value) for value in [*a.values(), *b.values()])
        return 0.4 if pointer or NoneType in a.keys() & b.keys() else 1.5
    return 1.5 if {*a, *b} <= ITERABLE else 3


def _uses(parameter: ast.arg, statement: ast.AST) -> Iterator[ast.AST]:
    return (node for node in own_nodes(statement) if getattr(node, "id", "") == parameter.arg)


def own_nodes(statement: ast.AST) -> Iterator[ast.AST]:
    """A statement and its expressions, but not the statements inside it."""
    yield statement
    for child in ast.iter_child_nodes(statement):
        if not isinstance(child, ast.stmt | ast.excepthandler | ast.match_case):
            yield from own_nodes(child)


@lru_cache(64)
def variables_in(function: ast.AST) -> set[str]:
    nodes = list(ast.walk(function))
    return {node.arg for node in nodes if isinstance(node, ast.arg)} | stored_in(nodes)


def stored_in(nodes: Iterable[ast.AST]) -> set[str]:
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


@lru_cache(4096)
def _text(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ast.unparse(node)


@cache
def _compiled(form: str) -> Any:
    return compile(form, "<form>", "eval")
