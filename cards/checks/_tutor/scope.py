"""What an edit may be made of at one statement: the names, phrases and functions at hand."""

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import product
from types import NoneType
from typing import Any, NamedTuple

from cards.pairs import NIL, Pair
from .survey import Samples, Survey
from .trees import LOOPS, ancestors, parents_in
from .values import family, fields_of

# These are pure and quick, so the way to learn whether one suits a value is to call it.
SELECTORS = ("cards.pairs", "cards.yukon.boards")
_PHRASES = ast.Attribute, ast.Subscript, ast.Call, ast.BinOp


class Term(NamedTuple):
    text: str
    price: float
    samples: Samples


class Unit:
    """One top-level definition. `tools` are the functions and constants that it could use."""

    def __init__(self, tree: ast.stmt, survey: Survey, tools: Mapping[str, Any]) -> None:
        self.tree, self.survey, self.tools = tree, survey, tools
        self.parents = parents_in(tree)
        self.text: Callable[[ast.AST], str] = cache(ast.unparse)
        self.phrases: Callable[[ast.AST], list[tuple[Term, set[str]]]] = cache(self._phrases)
        self._tried: dict[object, Samples] = {}

    def samples(self, node: ast.AST) -> Samples:
        if isinstance(node, ast.Constant):
            return {family(node.value): node.value}
        return self.survey.values.get(node, {})

    def result(self, form: str, *values: object) -> Samples:
        """What `form` gives with these for `_0` and `_1`. Nothing, if it does not suit them."""
        key = form, *((family(value), value is NIL) for value in values)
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
        """The number of arguments that each takes."""
        found = {n: f for n, f in self.tools.items() if inspect.isfunction(f)}
        own = {n: f for n, f in found.items() if f.__module__ in SELECTORS and n != "opening_board"}
        return {n: f.__code__.co_argcount - len(f.__defaults__ or ()) for n, f in own.items()}

    def _phrases(self, function: ast.AST) -> list[tuple[Term, set[str]]]:
        """The student's own short expressions, each with the variables that it needs."""
        found = {}
        for node in ast.walk(function):
            samples = self.samples(node)
            if isinstance(node, _PHRASES) and samples and not any(map(callable, samples.values())):
                inside = list(ast.walk(node))
                if len(inside) <= 16 and (isinstance(node, ast.Attribute) or set(samples) != _NONE):
                    names = {each.id for each in inside if isinstance(each, ast.Name)}
                    term = Term(self.text(node), 0.6 + len(inside) / 16, samples)
                    found[term.text] = term, names & variables_in(function)
        return list(found.values())


_NONE = {NoneType}


class Site:
    """A statement that ran."""

    def __init__(self, unit: Unit, statement: ast.stmt) -> None:
        self.unit, self.statement = unit, statement
        self.visits = unit.survey.visits[statement]
        around = list(ancestors(statement, unit.parents))[1:]
        functions = [each for each in around if isinstance(each, ast.FunctionDef)]
        self.function = functions[0] if functions else statement
        inside = around[: around.index(functions[0])] if functions else []
        self.loops = [each for each in inside if isinstance(each, LOOPS)]
        self._outer = functions[1:]
        lines = {line.number for line in unit.survey.outcome.crashed_at[:1]}
        own = [node for node in own_nodes(statement) if hasattr(node, "lineno")]
        self.crashed = any(node.lineno in lines for node in own)  # type: ignore[attr-defined]

    @cached_property
    def names(self) -> dict[str, Samples]:
        """The variables that have a value here, those of comprehensions and lambdas too."""
        found = {}
        for outer in self._outer:
            found |= self.unit.survey.visits[outer.body[-1]].names
        found |= self.visits.names
        for node in own_nodes(self.statement):
            local = isinstance(node, ast.Name) and node.id in variables_in(self.function)
            if local and (samples := self.unit.samples(node)):
                found.setdefault(node.id, samples)  # type: ignore[attr-defined]
        return found

    @cached_property
    def terms(self) -> list[Term]:
        found = {name: Term(name, 0, samples) for name, samples in self.names.items()}
        for term, needs in self.unit.phrases(self.function):
            if needs <= self.names.keys():
                found.setdefault(term.text, term)
        for term in self._made():
            if term.samples:
                found.setdefault(term.text, term)
        return [term for term in found.values() if not any(map(callable, term.samples.values()))]

    def _made(self) -> Iterator[Term]:
        values = [(name, v) for name, samples in self.names.items() for v in samples.values()]
        for name, value in values:
            for key, held in list(fields_of(value).items())[:6]:
                yield Term(f"{name}.{key}", 0.6 if name == "self" else 1.2, {family(held): held})
            if type(value) in (list, tuple, str):
                yield Term(f"len({name})", 1, {int: 1})
                for index in 0, -1:
                    yield Term(f"{name}[{index}]", 2, self.unit.result(f"_0[{index}]", value))
        wholes = [(n, v) for n, v in values if type(v).__module__.startswith("cards.")]
        keys = [(n, v) for n, v in values if type(v) in (int, str)]
        for function, count in self.unit.selectors.items():
            if count <= 2 and function not in ("cons", "make_list", "is_pair", "list_from"):
                for given in product(wholes, *[keys] * (count - 1)):
                    texts, arguments = zip(*given, strict=True)
                    form = f"{function}({', '.join(f'_{n}' for n in range(count))})"
                    text = f"{function}({', '.join(texts)})"
                    yield Term(text, 1.5, self.unit.result(form, *arguments))

    def constants(self) -> Iterator[Term]:
        for value in None, 0, 1, True, False, [], ():
            yield Term(repr(value), 0.5, {family(value): value})
        for name, value in self.unit.tools.items():
            if not callable(value):
                yield Term(name, 0.5, {family(value): value})

    def conditions(self) -> Iterator[tuple[str, float]]:
        """What was true here in the failing case, cheapest if it never was in a passing one."""
        for fact in self.visits.facts_failing:
            simple = fact.startswith("not ") or fact.endswith((" is None", " == 0"))
            usual = fact in self.visits.facts_passing
            yield fact, (0 if simple else 1) + 0.3 * fact.count(".") + 2 * usual


def misfit(a: Samples, b: Samples) -> float:
    """What it costs to put a value like `b` where one like `a` was."""
    if not a or not b:
        return 1
    if (a.keys() & b.keys()) - _NONE or a.keys() == b.keys():
        return 0
    if a.keys() == _NONE or b.keys() == _NONE:
        pointer = any(fields_of(value) for value in [*a.values(), *b.values()])
        return 0.4 if pointer or NoneType in a.keys() & b.keys() else 1.5
    return 1.5 if {*a, *b} <= {list, tuple, range, set, Pair} else 3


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


@cache
def _compiled(form: str) -> Any:
    return compile(form, "<form>", "eval")
