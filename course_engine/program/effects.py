"""Finds what a statement alters by way of the functions, classes and decorators that it calls."""

import ast
from collections.abc import Collection, Iterator, Sequence

from course_engine.program.statements import Statement


class Effects:
    """Finds the names that each statement alters indirectly.

    A call of one of the `tried` functions is an experiment, whatever memo it may fill.
    """

    def __init__(self, statements: Sequence[Statement], tried: Collection[Statement]) -> None:
        self._tried = set(tried)
        self._definitions = {
            n: each for each in statements if each.is_definition for n in each.binds
        }
        self._imported = {name for each in statements if each.is_import for name in each.binds}

    def of(self, statement: Statement) -> set[str]:
        """Return the names that running `statement` alters by way of other code."""
        altered = set(self._by_decorators(statement))
        for base in (getattr(each, "id", "") for each in getattr(statement.tree, "bases", ())):
            if base in self._definitions and _has_init_subclass(self._definitions[base]):
                altered.add(base)
        for call in statement.calls:
            definition = self._definitions.get(name_called(call))
            if definition and definition not in self._tried:
                altered |= self._by_call(definition, call)
            elif definition and definition.cell == statement.cell and _lists_itself(definition):
                altered |= definition.binds
        return altered

    def _by_decorators(self, statement: Statement) -> Iterator[str]:
        """Yield the names that its decorators alter, as `@rule` or `@table.register` may."""
        for decorator in getattr(statement.tree, "decorator_list", ()):
            call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
            match call.func:
                case ast.Name(id=name) if name in self._definitions:
                    yield from self._by_call(self._definitions[name], call)
                case ast.Attribute(value=ast.Name(id=name)) if name not in self._imported:
                    yield name

    def _by_call(self, function: Statement, call: ast.Call) -> set[str]:
        """Return the arguments and the globals that a call alters, also by way of helpers."""
        parameters = function.tree.args.args if isinstance(function.tree, ast.FunctionDef) else []
        given = zip(parameters, call.args, strict=False)
        passed = {parameter.arg: getattr(value, "id", "") for parameter, value in given}
        altered = {passed.get(name, name) for name in function.changes}
        reached = [function]
        for each in reached:
            helpers = filter(None, map(self._definitions.get, each.reads))
            for helper in set(helpers) - self._tried - set(reached):
                reached.append(helper)
                altered |= helper.changes & (helper.reads | helper.defines)
        return altered


def name_called(call: ast.Call) -> str:
    return getattr(call.func, "id", getattr(call.func, "attr", ""))


def _has_init_subclass(definition: Statement) -> bool:
    members = getattr(definition.tree, "body", ())
    return any(getattr(each, "name", "") == "__init_subclass__" for each in members)


def _lists_itself(definition: Statement) -> bool:
    """Whether it is a class with something like `self.every.append(self)`."""
    calls = (node for node in ast.walk(definition.tree) if isinstance(node, ast.Call))
    return any(
        name_called(call) in ("add", "append") and list(map(ast.unparse, call.args)) == ["self"]
        for call in calls
    )
