"""Python in WebAssembly, for the site and for the sandbox: fetched once, checked, and kept."""

from .fetching import deno
from .runtime import Runtime
