"""Takes pasted pictures out of a cell's text, and leaves a short name in the place of each."""

import hashlib
import re
from urllib.parse import unquote

from course_engine.notebook.reading import Cell

Pictures = dict[str, str]  # from a name to a data: address
_DATA = re.compile(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/=]++")
_ATTACHED = re.compile(r"""attachment:([^)"'>\n]+?)(?=\s*[)"'>\n]|$)""")
_TAG = re.compile(r"""<img\b[^<>]*?\bsrc=["']?(attachment:picture-\w+)[^<>]*>""")
PICTURE = re.compile(r"attachment:(picture-[0-9a-f]{20})")


def without_pictures(cell: Cell, pictures: Pictures) -> str:
    """Return the cell's text with a short name for each picture, and add those to `pictures`.

    Jupyter attaches a picture to its cell, and Colab writes it into the text.
    """
    attached = dict(cell.attachments)

    def named(address: str) -> str:
        name = f"picture-{hashlib.sha256(address.encode()).hexdigest()[:20]}"
        pictures[name] = address
        return f"attachment:{name}"

    def renamed(link: re.Match[str]) -> str:
        address = attached.get(link[1]) or attached.get(unquote(link[1]), "")
        return named(address) if _DATA.fullmatch(address) else link[0]

    text = _ATTACHED.sub(renamed, cell.source) if attached else cell.source
    return _TAG.sub(r"![picture](\1)", _DATA.sub(lambda data: named(data[0]), text))
