"""Change pointers by hand. Each change is shown as the line of Python that makes it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cards.linked import Node
from cards.views._lists.heap import Snapshot, snapshot
from cards.views._lists.pointers import Diagram
from course_engine.checking.feedback import Code
from course_engine.practice.drawing import TextRow, draw_rows
from course_engine.practice.run_code import result_of, run
from course_engine.practice.task import PracticeTask
from course_engine.practice.view import CodeTaskView
from course_engine.widgets.picture import Picture, beside_or_above, caption, compared, stacked
from course_engine.widgets.shapes import DIM, GOLD, INK, MONO, box, button, label
from course_engine.widgets.view import push_button

_MOST_CHANGES = 12
_CHIP = box(18, 4, 54, 24, DIM, data_glow="") + label("None", 45, 21, 13, INK, font_family=MONO)
_NONE = Picture(button(_CHIP, "None", "None"), 90, 38, "")


class RelinkView(CodeTaskView):
    """Nodes whose pointers can be changed by clicking.

    `setup` makes the nodes, and `code` is one way to do the job. The one case draws the goal.
    """

    def __init__(self, task: PracticeTask) -> None:
        self._changes: list[str] = []
        self._held = ""  # the pointer that is about to be changed
        self._goal = result_of(task, task.code, task.cases[0])
        undo = push_button("Undo")
        again = push_button("Start again")
        assert self._goal.picture
        super().__init__(task, [Code("\n".join(task.lines)), self._goal.picture], [undo, again])
        self._finished = self._replayed(task.lines)[-1]
        self._watch(
            lambda: self._set_changes(self._changes if self._held else self._changes[:-1]), undo
        )
        self._watch(lambda: self._set_changes([]), again)
        self._set_changes([])

    def bookmark(self) -> list[str]:
        return self._changes

    def resume(self, bookmark: Sequence[str]) -> None:
        self._set_changes([*bookmark])

    def _on_action(self, action: str) -> None:
        """Hold a pointer, or set the held one. An action is "None", a name, or a [card]."""
        state = self._states[-1]
        nodes = {f"[{state.name_of(node)}]": path for node, path in _paths(state).items()}
        if action.startswith("[") and action not in nodes:
            self._judge(False, f"No pointer leads to the {action[1:-1]}, so no code could name it.")
            return
        pointer = f"{nodes[action]}.next" if action in nodes else action
        if not self._held or pointer == self._held:
            self._held = "" if self._held or action == "None" else pointer
            self._redraw()
        elif len(self._changes) < _MOST_CHANGES:
            self._set_changes([*self._changes, f"{self._held} = {nodes.get(action, action)}"])
        else:
            self._judge(False, f"It takes only {len(self._task.lines)} changes. Start again.")

    def _set_changes(self, changes: list[str]) -> None:
        """Start again from the setup, make these changes, and judge the result."""
        self._changes = changes
        self._held = ""
        self._states = self._replayed(changes)
        state = self._states[-1]
        worked = self._finished
        needed = {worked.name_of(node) for node in _paths(worked)}
        now = result_of(self._task, *changes, self._task.cases[0])
        if now == self._goal:
            self._judge(True)
        elif lost := sorted(needed.intersection(map(state.name_of, state.lost))):
            advice = "Press Undo. Before you overwrite a pointer, give its target another."
            self._judge(False, f"Nothing leads to the {' or the '.join(lost)} any more.", advice)
        elif _arrows(state) == _arrows(worked):
            self._remark("Every arrow is right. One label has still to move.")
        elif len(changes) >= len(self._task.lines) and now.picture and self._goal.picture:
            both = compared(self._goal.picture, now.picture, "The goal", "What you have")
            self._remark(both, "Go on, or press Undo. Moving a label changes no arrow.")
        else:
            self._clear_verdict()
        self._redraw()

    def _replayed(self, changes: list[str]) -> list[Snapshot]:
        """Return the nodes at the start, and after each change."""
        namespace: dict[str, Any] = {}
        run(self._task.setup, namespace)
        states = [snapshot(_variables(namespace))]
        for change in changes:
            run(change, namespace)
            states.append(snapshot(_variables(namespace), states[-1].links))
        return states

    def _redraw(self) -> None:
        state = self._states[-1]
        held = [node for node, path in _paths(state).items() if f"{path}.next" == self._held]
        nodes = Diagram(self._states).draw(state, [self._held, *held], clickable=True)
        words = self._heading("Click a label, or a box for the arrow out of it.")
        if self._held:
            words = replace(caption("Now click where it should point.", GOLD), width=words.width)
        rows = [TextRow(change) for change in self._changes]
        if self._held:
            rows.append(TextRow(f"{self._held} = ", lit=GOLD))
        rows += [TextRow("")] * (len(self._task.lines) - len(rows))
        code = stacked(caption("In Python"), draw_rows(rows, True, 310))
        keys = {"Escape": self._held} if self._held else {}  # which lets go of it
        self._draw(beside_or_above(stacked(words, nodes, _NONE), code, 980), shortcuts=keys)


def _variables(namespace: dict[str, Any]) -> dict[str, object]:
    return {name: value for name, value in namespace.items() if not name.startswith("_")}


def _paths(state: Snapshot) -> dict[Node, str]:
    """The shortest way to name each node that is not lost."""
    paths: dict[Node, str] = {}
    waiting: list[tuple[str, object]] = list(state.names.items())
    for path, node in waiting:
        if isinstance(node, Node) and node not in paths:
            paths[node] = path
            waiting.append((f"{path}.next", state.links[node]))
    return paths


def _arrows(state: Snapshot) -> dict[str, str]:
    return {state.name_of(node): state.name_of(target) for node, target in state.links.items()}
