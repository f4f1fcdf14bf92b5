"""What runs inside the sandbox. It is a program: see __main__.py."""

from .protocol import EVIDENCE, LIBRARY, MARKER, SCRATCH, WRITABLE, is_worth_repeating
