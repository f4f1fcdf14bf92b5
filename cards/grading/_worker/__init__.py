"""What runs inside the sandbox. It is a program: see __main__.py."""

from cards.grading._worker.protocol import EVIDENCE, IN_KERNEL, LIBRARY, SCRATCH, WRITABLE
