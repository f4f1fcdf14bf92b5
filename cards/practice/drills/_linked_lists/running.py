"""Runs code on real nodes, and keeps a snapshot after each statement."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cards.linked import Node
from cards.views._lists.heap import Snapshot, snapshot


@dataclass(frozen=True)
class Change:
    """One statement that was run."""

    code: str
    before: Snapshot
    after: Snapshot
    pointer: str | Node  # the label that it set, or the node whose arrow it set. "" for a call

    @property
    def target(self) -> str:
        """The name of the card that the pointer now leads to, or "None"."""
        if isinstance(self.pointer, Node):
            return self.after.name_of(self.after.links[self.pointer])
        return self.after.name_of(self.after.names[self.pointer])

    @property
    def moved(self) -> list[str | Node]:
        """The labels that have moved, and the nodes whose arrows have."""
        old, new = self.before, self.after
        labels = [name for name, node in new.names.items() if old.names.get(name, ...) is not node]
        return [*labels, *(n for n, to in new.links.items() if old.links.get(n, ...) is not to)]

    @property
    def effect(self) -> str:
        """What an assignment did, as a clause."""
        target = "None" if self.target == "None" else f"the {self.target}"
        if isinstance(self.pointer, Node):
            return f"the arrow out of the {self.pointer.card} swings to {target}"
        return f"the label `{self.pointer}` slides to {target}"


def changes_in(code: str, variables: Mapping[str, object], **tools: object) -> list[Change]:
    """Run `code`, which starts with `variables`. It can use `tools` too, which are not drawn."""
    scope = dict(variables)
    state = snapshot(scope)
    changes = []
    for statement in _in_order_run(ast.parse(code).body, tools, scope):
        pointer: str | Node = ""
        match statement:
            case ast.Assign(targets=[ast.Attribute(value=owner, attr="next")]):
                pointer = eval(ast.unparse(owner), tools, scope)
            case ast.Assign(targets=[label]):
                pointer = ast.unparse(label)
        line = code.split("\n")[statement.lineno - 1].strip()
        exec(line, tools, scope)
        changes.append(Change(line, state, snapshot(scope, state.links), pointer))
        state = changes[-1].after
    return changes


def _in_order_run(
    body: Sequence[ast.stmt], tools: dict[str, Any], scope: dict[str, object]
) -> Iterator[ast.stmt]:
    """Yield the simple statements. The caller runs each before a loop's test is tried again."""
    for statement in body:
        if isinstance(statement, ast.While):
            while eval(ast.unparse(statement.test), tools, scope):
                yield from _in_order_run(statement.body, tools, scope)
        else:
            yield statement


def states_in(changes: Sequence[Change]) -> list[Snapshot]:
    """Return the nodes at the start, and after each change."""
    return [changes[0].before, *(change.after for change in changes)]
