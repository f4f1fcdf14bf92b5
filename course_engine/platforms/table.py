"""The table of course platforms.

To add one, write a module beside this that defines a `READER` (reader.py has its fields, and
brightspace.py is a short example), and add it to `PLATFORMS`. See docs/platforms.md.
"""

from course_engine.platforms import blackboard, brightspace, canvas, gradescope, moodle
from course_engine.platforms.reader import PlatformReader

# The order only breaks ties. A sheet that two platforms recognise is the earlier one's, and a
# folder in which two recognise equally many names is the later one's. So add to the end.
PLATFORMS: dict[str, PlatformReader] = {
    reader.name: reader
    for reader in [
        canvas.READER,
        blackboard.READER,
        brightspace.READER,
        moodle.READER,
        gradescope.READER,
    ]
}
_NO_PLATFORM = PlatformReader(name="", find_owners=lambda folder: {}, has_own_numbers=False)


def reader_of(name: str) -> PlatformReader:
    """Return the platform called `name`. For '' or an unknown name, it recognises nothing."""
    return PLATFORMS.get(name, _NO_PLATFORM)
