"""The kernel, in which students' code runs. It is also a program: see __main__.py."""

from .protocol import LIBRARY, SCRATCH, WRITABLE, Message, Send
from .serving import start_kernel
