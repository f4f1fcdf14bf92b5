"""The type of a release's contents."""

Files = dict[str, bytes]  # by path in the release
