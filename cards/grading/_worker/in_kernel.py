"""The grader's side inside the kernel: quiet for the student's cells, evidence for the checks."""

import io
import operator
import random
import sys
from typing import Any

from IPython.core.getipython import get_ipython

from cards._support import never_fetch_solver
from cards.checks._kit import (
    SLOW,
    Feedback,
    Snag,
    Status,
    exercise_called,
    finding_for,
    part_as_json,
    silence,
)
from .colab import stand_in_for_colab
from .protocol import EVIDENCE

_IGNORED_MAGICS = ["pip", "conda", "mamba", "micromamba", "uv", "timeit", "debug", "cd", "reset"]
_IGNORED_CELL_MAGICS = ["bash", "sh", "script", "cmd", "timeit"]


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class Marker:
    """The supervisor makes one in the first cell, and has the `current` one mark each question."""

    current: "Marker"

    def __init__(self, name: str, seed: int) -> None:
        shell: Any = get_ipython()
        exercise = exercise_called(name)
        assert exercise
        silence(exercise)
        self._exercise, self._seed, self._namespace = exercise, seed, shell.user_ns
        self._publish = shell.display_pub.publish
        self._before: dict[str, tuple[Feedback, list[object]]] = {}
        random.seed(seed)  # so that a regrade sees the same run
        _quieten(shell)
        stand_in_for_colab(shell)
        never_fetch_solver()
        Marker.current = self

    def mark(self, id: str, nonce: str) -> None:
        """Check a question, and publish the result. A second time, only if it could be better."""
        question = self._exercise.questions[id]
        answers = [self._namespace.get(name) for name in question.names]
        if id in self._before:
            feedback, earlier = self._before[id]
            same = all(a is b for a, b in zip(answers, earlier, strict=True))
            slow = feedback.status == Status.STOPPED or question.seconds > SLOW
            hopeless = same and slow and feedback.snag != Snag.UNDEFINED_NAME
            if feedback.status == Status.RIGHT or hopeless:
                return
        feedback = question.mark(self._namespace, self._seed, quickly=True)
        self._before[id] = feedback, answers
        self._publish({EVIDENCE: {**feedback.as_json(), "nonce": nonce}})

    def explain(self, nonce: str, steps: int) -> None:
        """Once every mark is in, look for the faulty line of each wrong answer."""
        pointed = {}
        for id, (feedback, answers) in self._before.items():
            question = self._exercise.questions[id]
            same = all(map(operator.is_, answers, map(self._namespace.get, question.names)))
            if (
                same
                and self._exercise.pointing
                and (found := finding_for(question, feedback, steps))
            ):
                pointed[id] = {
                    "of": [feedback.points, feedback.headline],
                    "cause": found.cause,
                    "parts": [
                        part_as_json(each) for each in (found.headline, *found.parts) if each
                    ],
                }
        self._publish({EVIDENCE: {"nonce": nonce, "pointed": pointed}})


def _quieten(shell: Any) -> None:
    """No flood of output, no installing, and no leaving."""

    def nothing(*arguments: object, **options: object) -> None:
        pass

    sys.stdout = sys.stderr = _Nowhere()
    shell.ast_node_interactivity = "none"
    shell.display_pub.publish = shell.system = shell.getoutput = shell.ask_exit = nothing
    shell.InteractiveTB.set_mode("Minimal")
    shell.history_manager.enabled = False
    # Line numbers are worked out from the cells as they were typed.
    typed = shell.history_manager.input_hist_raw
    shell.events.register("pre_run_cell", lambda cell: typed.append(cell.raw_cell))
    for name in _IGNORED_MAGICS:
        shell.magics_manager.magics["line"][name] = nothing
    for name in _IGNORED_CELL_MAGICS:
        shell.magics_manager.magics["cell"][name] = nothing
