"""Runs a plan's jobs through nbval, in a kernel that is confined and watched."""

from .confinement import Confinement, Sandbox
from .webassembly import prepare_webassembly
