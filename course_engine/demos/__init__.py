"""The pages that `cards demo` shows on a projector, driven by a clicker's two keys."""
