"""Runs a plan's jobs through nbval, in a kernel that is confined and watched."""

from .bubblewrap import how_to_get_bubblewrap
from .confinement import Confinement, Sandbox
from .webassembly import prepare_webassembly
