"""Picks out the statements that some names need, and leaves the experiments behind."""

import ast
import builtins
from collections.abc import Collection, Iterable, Sequence

from course_engine.program.effects import Effects, name_called
from course_engine.program.statements import Statement


def needed(
    statements: Sequence[Statement], names: Iterable[str], elsewhere: Collection[str] = ()
) -> list[Statement]:
    """Return the statements that define `names` and all that they use, in an order that runs.

    A name that is defined `elsewhere` is not followed.
    """
    chooser = _Chooser(statements, elsewhere)
    for name in names:
        chooser.take(name)
    chooser.take_preparations()
    return chooser.in_order()


class _Chooser:
    def __init__(self, statements: Sequence[Statement], elsewhere: Collection[str]) -> None:
        self._all = statements
        self._elsewhere = elsewhere
        self._places = {each: place for place, each in enumerate(statements)}
        self._uses: dict[Statement, dict[str, list[Statement]]] = {}  # of each one that is taken
        self._names: set[str] = set()

    def take(self, name: str) -> None:
        self._take(self._defining(name, len(self._all)))

    def take_preparations(self) -> None:
        """Take statements such as `fill(TABLE)`, which are run for what they do to a value."""
        effects = Effects(self._all, tried=list(self._uses))
        altered = {each: effects.of(each) for each in self._all}
        self._take(each for each in self._all if _raises_the_recursion_limit(each))
        while found := [
            statement
            for statement, names in altered.items()
            if statement not in self._uses
            and any(self._is_since_bound(statement, name) for name in names & self._names)
        ]:
            self._take(found)

    def in_order(self) -> list[Statement]:
        """Return those taken as written, but move up any that an earlier one needs."""
        begun = set[Statement]()
        ordered = []

        def place(statement: Statement) -> None:
            if statement not in begun:
                begun.add(statement)
                for each in sorted(self._prerequisites(statement), key=self._places.__getitem__):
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
        """Return what gives `reader` the name: its latest value, except in `n = n + 1`."""
        if name in self._elsewhere:
            return []
        own = reader.binds | (set() if reader.is_definition else reader.changes)
        is_earlier = name in own and name in reader.reads_now
        return self._defining(name, self._places[reader] if is_earlier else len(self._all))

    def _defining(self, name: str, end: int) -> list[Statement]:
        """Return the last statement before `end` that binds the name, and any that change it."""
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

    def _is_since_bound(self, statement: Statement, name: str) -> bool:
        return not any(name in each.binds for each in self._all[self._places[statement] :])

    def _prerequisites(self, statement: Statement) -> set[Statement]:
        """Return what must run before it. If it calls anything, that is all the call could use."""
        uses = self._uses[statement]
        found = {each for name in statement.reads_now for each in uses[name]}
        waiting = list(found) if statement.calls else []
        for each in waiting:
            more = {used for group in self._uses[each].values() for used in group} - found
            found |= more
            waiting += more
        later = (each for each in found if self._places[each] > self._places[statement])
        return found - {each for each in later if not each.binds}


def _raises_the_recursion_limit(statement: Statement) -> bool:
    return any(name_called(call) == "setrecursionlimit" for call in statement.calls)
