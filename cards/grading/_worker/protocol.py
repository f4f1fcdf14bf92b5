"""What the supervisor and the sandbox must agree on."""

from typing import Any

EVIDENCE = "application/vnd.cards.evidence+json"  # the kind of output that carries a check's result
MARKER = '__import__("importlib").import_module("cards.grading._worker.in_kernel").Marker'
# Paths as they are seen from inside the sandbox.
SCRATCH, LIBRARY = "/scratch", "/cards-library"
WRITABLE = [SCRATCH, "/dev/shm"]


def is_worth_repeating(is_check: bool, data: list[Any], error: str) -> bool:
    """A second chance is for a check that did not pass, and for a cell that needed a name which
    a later cell defines. `data` is what the cell showed, and `error` names what it raised."""
    evidence = data[0].get(EVIDENCE) if data else None
    passed = isinstance(evidence, dict) and evidence.get("status") == "right"
    return (is_check and not passed) or error == NameError.__name__
