"""The page on which people mark written answers, in a browser or in a notebook."""

from .desk import Desk
from .queues import Share
from .server import SCRIPT, STYLE, serve
