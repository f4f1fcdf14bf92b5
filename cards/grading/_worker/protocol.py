"""What the supervisor and the sandbox must agree on."""

EVIDENCE = "application/vnd.cards.evidence+json"  # the kind of output that carries a check's result
MARKER = '__import__("importlib").import_module("cards.grading._worker.in_kernel").Marker'
# Paths as they are seen from inside the sandbox.
SCRATCH, LIBRARY = "/scratch", "/cards-library"
WRITABLE = [SCRATCH, "/dev/shm"]
