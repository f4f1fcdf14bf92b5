"""Picks out the statements that some names need, and leaves the experiments behind."""

import ast
import builtins
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from .statements import Statement


def needed(
    statements: Sequence[Statement], names: Iterable[str], elsewhere: Collection[str] = ()
) -> list[Statement]:
    """What defines `names` and all that they use, but for what is `elsewhere`. It runs in order."""
    chooser = _Chooser(statements, elsewhere)
    for name in names:
        chooser.take(name)
    chooser.take_preparations()
    return chooser.in_order()


class _Chooser:
    def __init__(self, statements: Sequence[Statement], elsewhere: Collection[str]) -> None:
        self._all, self._elsewhere = statements, elsewhere
        self._places = {each: place for place, each in enumerate(statements)}
        self._uses: dict[Statement, dict[str, list[Statement]]] = {}  # of each one that is taken
        self._names: set[str] = set()
        self._imported = {name for each in statements if each.is_import for name in each.binds}

    def take(self, name: str) -> None:
        self._take(self._making(name, len(self._all)))

    def take_preparations(self) -> None:
        """A statement such as `fill(TABLE)`, which is run only for what it does to a value."""
        functions = {name: each for each in self._all if each.is_definition for name in each.binds}
        for statement in self._all:
            for call in statement.calls:
                name = getattr(call.func, "id", getattr(call.func, "attr", ""))
                function = functions.get(name)
                altered = (
                    _altered(function, call) if function and function not in self._uses else ()
                )
                is_current = any(statement in self._since_bound(each) for each in altered)
                if is_current or name == "setrecursionlimit":
                    self._take([statement])
            for table in self._altered_by_decorators(statement, functions):
                if statement in self._since_bound(table):
                    self._take([statement])

    def _altered_by_decorators(
        self, statement: Statement, functions: Mapping[str, Statement]
    ) -> Iterator[str]:
        """`@rule` may put a function in a table, and `@table.register` does."""
        for decorator in getattr(statement.tree, "decorator_list", ()):
            call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
            match call.func:
                case ast.Name(id=name) if name in functions:
                    yield from _altered(functions[name], call)
                case ast.Attribute(value=ast.Name(id=name)) if name not in self._imported:
                    yield name

    def in_order(self) -> list[Statement]:
        """As written, unless a cell was run again and so comes after one that needs it."""
        begun, ordered = set[Statement](), []

        def place(statement: Statement) -> None:
            if statement not in begun:
                begun.add(statement)
                for each in sorted(self._first(statement), key=self._places.__getitem__):
                    place(each)
                ordered.append(statement)

        for statement in sorted(self._uses, key=self._places.__getitem__):
            place(statement)
        return ordered

    def _take(self, statements: Iterable[Statement]) -> None:
        waiting = list(statements)
        for statement in waiting:
            if statement not in self._uses:
                self._uses[statement] = {n: self._source(statement, n) for n in statement.reads}
                waiting += [each for group in self._uses[statement].values() for each in group]

    def _source(self, reader: Statement, name: str) -> list[Statement]:
        """A name means its latest value, except in `n = n + 1` and the like."""
        if name in self._elsewhere:
            return []
        own = reader.binds | (set() if reader.is_definition else reader.changes)
        is_earlier = name in own and name in reader.reads_now
        return self._making(name, self._places[reader] if is_earlier else len(self._all))

    def _making(self, name: str, end: int) -> list[Statement]:
        """The last statement before `end` that binds the name, and those that then change it."""
        self._names.add(name)
        earlier = self._all[:end]
        binders = [each for each in earlier if name in each.binds]
        after = earlier[self._places[binders[-1]] + 1 :] if binders else earlier
        changers = [each for each in after if not each.is_definition and name in each.changes]
        if binders:  # a loop in another cell that reuses the name is an experiment
            changers = [c for c in changers if name in c.alters or c.cell == binders[-1].cell]
        if binders and isinstance(binders[-1].tree, ast.Import):  # `import a.b` and `import a.c`
            return [*(each for each in binders if isinstance(each.tree, ast.Import)), *changers]
        if binders or changers or hasattr(builtins, name):
            return [*binders[-1:], *changers]
        return [each for each in earlier if "*" in each.binds]

    def _since_bound(self, name: str) -> Sequence[Statement]:
        places = [place for each, place in self._places.items() if name in each.binds]
        return self._all[places[-1] + 1 :] if places and name in self._names else ()

    def _first(self, statement: Statement) -> set[Statement]:
        """What must run before it. If it calls anything, that is all that the call could use."""
        uses = self._uses[statement]
        found = {each for name in statement.reads_now for each in uses[name]}
        waiting = list(found) if statement.calls else []
        for each in waiting:
            more = {used for group in self._uses[each].values() for used in group} - found
            found |= more
            waiting += more
        later = (each for each in found if self._places[each] > self._places[statement])
        return found - {each for each in later if not each.binds}


def _altered(function: Statement, call: ast.Call) -> set[str]:
    """What a call alters: the function's own globals, and arguments whose parameters it alters."""
    parameters = function.tree.args.args if isinstance(function.tree, ast.FunctionDef) else []
    passed = {
        p.arg: getattr(value, "id", "") for p, value in zip(parameters, call.args, strict=False)
    }
    return {passed.get(name, name) for name in function.changes}
