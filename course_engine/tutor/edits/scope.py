"""What an edit may be made of at one statement: the names, phrases and functions at hand."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from itertools import product
from types import CodeType, NoneType
from typing import Any, NamedTuple

from course_engine.support.failures import FAILURES
from course_engine.support.syntax_trees import parents_in
from course_engine.tutor.execution_profile import ExecutionProfile, Samples
from course_engine.tutor.trees import LOOPS, ancestors, blocks_of, own_nodes, stored_in
from course_engine.tutor.values import (
    LISTS,
    SUBJECT,
    fields_of,
    is_from_library,
    is_settable,
    type_family,
)

ITERABLE = {list, tuple, range, set, LISTS.pair}
_ONLY_NONE = {NoneType}
_LITERALS: list[object] = [None, 0, 1, True, False, [], ()]
_SIMPLE_ENDINGS = (" is None", " == 0", *SUBJECT.markers)  # of a condition
_NOT_EDITED_INSIDE = ast.stmt, ast.excepthandler, ast.match_case, ast.JoinedStr, ast.arg
_REUSABLE = ast.Attribute, ast.Subscript, ast.Call, ast.BinOp
_MOST_NODES_IN_A_PHRASE = 16


class Phrase(NamedTuple):
    """A short expression that an edit may use, with what it adds to the edit's price."""

    text: str
    price: float
    samples: Samples

    @classmethod
    def with_value(cls, text: str, price: float, value: object) -> "Phrase":
        return cls(text, price, {type_family(value): value})


class Scope:
    """One top-level definition. `tools` are the functions and constants that it could use."""

    def __init__(self, tree: ast.stmt, profile: ExecutionProfile, tools: Mapping[str, Any]) -> None:
        self.tree = tree
        self.profile = profile
        self.tools = tools
        self.parents = parents_in(tree)
        self.written_phrases = cache(self._written_phrases)
        self.expressions_by_text = cache(self._expressions_by_text)
        self._evaluated: dict[object, Samples] = {}

    def samples(self, node: ast.AST) -> Samples:
        """Return the values that an expression was seen to have."""
        if isinstance(node, ast.Constant):
            return {type_family(node.value): node.value}
        return self.profile.values.get(node, {})

    def evaluate(self, template: str, *values: object) -> Samples:
        """Return what a template gives with these for `_0` and `_1`, or nothing if it fails."""
        key = template, *((type_family(value), value is LISTS.empty) for value in values)
        if key not in self._evaluated:
            holes = {f"_{n}": value for n, value in enumerate(values)}
            try:
                result = eval(_compiled(template), {**self.tools, **holes})
                self._evaluated[key] = {type_family(result): result}
            except FAILURES:
                self._evaluated[key] = {}
        return self._evaluated[key]

    @cached_property
    def pure_tools(self) -> dict[str, int]:
        """The course's pure and quick functions, each with the number of arguments it needs."""
        found = {}
        for name, tool in self.tools.items():
            is_offered = inspect.isfunction(tool) and tool.__module__ in SUBJECT.tool_modules
            if is_offered and name not in SUBJECT.slow_tools:
                found[name] = tool.__code__.co_argcount - len(tool.__defaults__ or ())
        return found

    def _expressions_by_text(self, function: ast.AST) -> dict[str, list[ast.expr]]:
        """Return the function's short expressions, by their text."""
        found: dict[str, list[Any]] = defaultdict(list)
        for node in ast.walk(function):
            is_short = isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Constant)
            if is_short and not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
                found[text_of(node)].append(node)
        return found

    def _written_phrases(self, function: ast.AST) -> list[tuple[Phrase, set[str]]]:
        """Return the student's own short expressions, each with the variables that it needs."""
        found = {}
        for node in ast.walk(function):
            samples = self.samples(node)
            if not isinstance(node, _REUSABLE) or not samples or has_callable(samples):
                continue
            if samples.keys() == _ONLY_NONE and not isinstance(node, ast.Attribute):
                continue
            inside = list(ast.walk(node))
            if len(inside) <= _MOST_NODES_IN_A_PHRASE:
                names = {each.id for each in inside if isinstance(each, ast.Name)}
                phrase = Phrase(text_of(node), 0.6 + len(inside) / _MOST_NODES_IN_A_PHRASE, samples)
                found[phrase.text] = phrase, names & _variables_in(function)
        return list(found.values())


class EditSite:
    """A statement that ran, with the `function` and the `loops` that it is in, innermost first."""

    def __init__(self, scope: Scope, statement: ast.stmt) -> None:
        self.scope = scope
        self.statement = statement
        self.visits = scope.profile.visits[statement]
        around = list(ancestors(statement, scope.parents))[1:]
        functions = [each for each in around if isinstance(each, ast.FunctionDef)]
        self.function = functions[0] if functions else statement
        inside = around[: around.index(functions[0])] if functions else []
        self.loops = [each for each in inside if isinstance(each, LOOPS)]
        self._outer_functions = functions[1:]
        crash_lines = {line.number for line in scope.profile.result.crashed_at[:1]}
        self.crashed = any(getattr(n, "lineno", 0) in crash_lines for n in own_nodes(statement))

    @cached_property
    def names(self) -> dict[str, Samples]:
        """The variables that have a value here, those of comprehensions and lambdas too."""
        found: dict[str, Samples] = {}
        for outer in self._outer_functions:
            found |= self.scope.profile.visits[outer.body[-1]].names
        found |= self.visits.names
        variables = _variables_in(self.function)
        for node in own_nodes(self.statement):
            match node:
                case ast.Name(id=name) if name in variables and self.scope.samples(node):
                    found.setdefault(name, self.scope.samples(node))
                case ast.arg() if not any(map(self.scope.samples, _uses(node, self.statement))):
                    found.setdefault(node.arg, {})
        return found

    @cached_property
    def phrases(self) -> list[Phrase]:
        """The variables, the student's own expressions, and others made from the variables."""
        found = {name: Phrase(name, 0, samples) for name, samples in self.names.items()}
        for phrase, needed in self.scope.written_phrases(self.function):
            if needed <= self.names.keys():
                found.setdefault(phrase.text, phrase)
        values = [(name, v) for name, samples in self.names.items() for v in samples.values()]
        for phrase in [*self._parts_of(values), *self._tool_calls(values)]:
            if phrase.samples:
                found.setdefault(phrase.text, phrase)
        return [phrase for phrase in found.values() if not has_callable(phrase.samples)]

    def _parts_of(self, values: list[tuple[str, Any]]) -> Iterator[Phrase]:
        """Yield the variables' fields, lengths and ends, and calls of any that is a function."""
        for name, value in values:
            fields = list(fields_of(value).items())
            for key, held in fields[:6]:
                yield Phrase.with_value(f"{name}.{key}", 0.6 if name == "self" else 1.2, held)
            if type(value) in (list, tuple, str):
                yield Phrase(f"len({name})", 1, {int: 1})
                for index in 0, -1:
                    yield Phrase(f"{name}[{index}]", 2, self.scope.evaluate(f"_0[{index}]", value))
            if is_from_library(value) and not is_settable(value):
                for key, held in fields[:3]:
                    for inner_key, inner in list(fields_of(held).items())[:2]:
                        yield Phrase.with_value(f"{name}.{key}.{inner_key}", 1.8, inner)
            if inspect.isfunction(value) and value.__code__.co_argcount == 1:
                for other, argument in values:
                    if not callable(argument):
                        yield Phrase(f"{name}({other})", 1, {object: None})

    def _tool_calls(self, values: list[tuple[str, Any]]) -> Iterator[Phrase]:
        """Yield calls of the course's functions on one of its values, and perhaps a key."""
        subjects = [(name, value) for name, value in values if is_from_library(value)]
        keys = [(name, value) for name, value in values if type(value) in (int, str)]
        for function, count in self.scope.pure_tools.items():
            if count not in (1, 2) or function in SUBJECT.rare_tools:
                continue
            template = f"{function}(_0)" if count == 1 else f"{function}(_0, _1)"
            for given in product(subjects) if count == 1 else product(subjects, keys):
                names, arguments = zip(*given, strict=True)
                text = f"{function}({', '.join(names)})"
                yield Phrase(text, 1.5, self.scope.evaluate(template, *arguments))

    def constants(self) -> Iterator[Phrase]:
        """Yield the commonest literals, and the course's named constants."""
        for value in _LITERALS:
            yield Phrase.with_value(repr(value), 0.5, value)
        for name, value in self.scope.tools.items():
            if not callable(value):
                yield Phrase.with_value(name, 0.5, value)

    @cached_property
    def conditions(self) -> list[tuple[float, str]]:
        """What was true here in the failing case, cheapest if it never was in a passing one."""
        found = []
        for fact in self.visits.facts_failing:
            is_simple = fact.startswith("not ") or fact.endswith(_SIMPLE_ENDINGS)
            price = (0 if is_simple else 1) + 0.3 * fact.count(".")
            if fact in self.visits.facts_passing:
                price += 2
            found.append((price, fact))
        return sorted(found, key=lambda each: each[0])[:20]

    @cached_property
    def targets(self) -> list[Phrase]:
        """What can be assigned to: a variable, a pointer, or a field of the student's object."""

        def is_target(phrase: Phrase) -> bool:
            owner, _, field = phrase.text.rpartition(".")
            if not field.isidentifier():
                return False
            if not owner:
                return True
            can_change = any(map(is_settable, self.names.get(owner, {}).values()))
            is_pointer = all(held is None or is_settable(held) for held in phrase.samples.values())
            return can_change and (is_pointer or owner == "self")

        return list(filter(is_target, self.phrases))

    @cached_property
    def expressions(self) -> list[ast.expr]:
        """Those that could matter: not an annotation, a message or the inside of an f-string."""
        found = []
        for part in ast.iter_child_nodes(self.statement):
            waiting = [] if part is getattr(self.statement, "msg", None) else [part]
            for node in waiting:
                if isinstance(node, ast.expr) and not isinstance(node, ast.Starred | ast.Slice):
                    found.append(node)
                if not isinstance(node, _NOT_EDITED_INSIDE):
                    waiting += ast.iter_child_nodes(node)
        return found

    def repeats_of(self, node: ast.expr) -> list[ast.expr]:
        """Return the same expression's next few uses, if they come soon after."""
        same = self.scope.expressions_by_text(self.function).get(text_of(node), [])
        later = [each for each in same if 0 <= each.lineno - node.lineno <= 4 and each is not node]
        return later if node in same and len(later) <= 3 else []

    def is_only_use(self, node: ast.expr) -> bool:
        """Whether it is a variable that nothing else in the function reads."""
        is_variable = isinstance(node, ast.Name) and node.id in _variables_in(self.function)
        return (
            is_variable and len(self.scope.expressions_by_text(self.function)[text_of(node)]) == 1
        )

    @cached_property
    def block(self) -> list[ast.stmt]:
        """The statements that this is one of."""
        blocks = blocks_of(self.scope.parents[self.statement])
        return next(block for block in blocks if self.statement in block)


def mismatch(old: Samples, new: Samples) -> float:
    """Return what it costs to put a value like `new` where one like `old` was, from 0 to 3."""
    if not old or not new or object in new:
        return 1
    shared = old.keys() & new.keys()
    if shared - _ONLY_NONE or old.keys() == new.keys():
        return 0
    if old.keys() == _ONLY_NONE or new.keys() == _ONLY_NONE:
        is_pointer = any(fields_of(value) for value in [*old.values(), *new.values()])
        return 0.4 if is_pointer or NoneType in shared else 1.5
    return 1.5 if {*old, *new} <= ITERABLE else 3


def has_callable(samples: Samples) -> bool:
    return any(map(callable, samples.values()))


@lru_cache(4096)
def text_of(node: ast.AST) -> str:
    """Return a node as code."""
    return node.id if isinstance(node, ast.Name) else ast.unparse(node)


def _uses(parameter: ast.arg, statement: ast.AST) -> Iterator[ast.AST]:
    return (node for node in own_nodes(statement) if getattr(node, "id", "") == parameter.arg)


@lru_cache(64)
def _variables_in(function: ast.AST) -> set[str]:
    nodes = list(ast.walk(function))
    return {node.arg for node in nodes if isinstance(node, ast.arg)} | stored_in(nodes)


@cache
def _compiled(template: str) -> CodeType:
    return compile(template, "<template>", "eval")
