"""What the supervisor and the kernel must agree on.

The supervisor sends one request at a time. Its "do" names a method of `Kernel`, and the rest are
that method's arguments. The kernel answers with messages, each of which has one of these keys:

    line         a statement that begins on this line of the cell is about to run
    fault        the line of the cell's first error, and for a syntax error its explanation
    raised       the name and the text of the cell's first error
    doubt        what keeps the code from being plain, with its place
    unsupported  what would work in a notebook but does nothing here, with its place
    feedback     the outcome of a check
    deferred     the check must wait for a new kernel
    pointed      what the tutor found, by question
    asked        one question about the student's code, for a checkoff
    done         the request is finished
"""

from collections.abc import Callable
from typing import Any

Message = dict[str, Any]
Send = Callable[[Message], None]

TRACING_MODULE = "course_engine.worker.asking"  # which only a checkoff needs to load

# Paths as they are seen from inside bubblewrap.
SCRATCH = "/scratch"
CODE = "/course-code"
WRITABLE = [SCRATCH, "/dev/shm"]
