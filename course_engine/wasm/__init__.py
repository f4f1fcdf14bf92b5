"""Python in WebAssembly, for the site and for the sandbox: fetched once, checked, and kept."""
