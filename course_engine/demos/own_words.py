"""Tells what the course wrote from what a student did, in stored feedback, which mixes the two.

It allows only what it can find in the course's source. Anything in doubt is the student's.
"""

import ast
import re
from collections.abc import Collection, Iterator
from html import unescape

from course_engine.course import ENGINE, LIBRARY_FOLDER
from course_engine.widgets.picture import Picture

_GAP = "\0"  # in a sentence of the source, where an f-string puts a value
_WORD = re.compile(r"[^\W\d]+|\d{5,}")  # a long number could be an id
_SYMBOL = re.compile(r"[A-Z]{1,2}")  # such as a rank and a suit
_VARIABLE = re.compile(r"(?<![\w→])[a-z_]\w*")  # no code has an arrow before a name
_QUOTE = re.compile(r"""(?<!\w)['"]""")  # which opens a string, and is no apostrophe


def sentences_of(prose: str) -> list[str]:
    return re.split(r"(?<=[.?!]) +", prose.strip())


class OwnWords:
    """The sentences of the course's library, and every word of that and of the tutor."""

    def __init__(self) -> None:
        folders = LIBRARY_FOLDER, ENGINE / "checking", ENGINE / "tutor"
        sources = {path: path.read_bytes() for each in folders for path in each.rglob("*.py")}
        text = b"\n".join(sources.values()).decode(errors="replace")
        self._words = set(_WORD.findall(text.lower()))
        # The rest of the engine's sentences are about errors and lines of the student's code.
        ours = [path for path in sources if path.is_relative_to(LIBRARY_FOLDER)]
        ours.append(ENGINE / "checking/mistakes.py")
        strings = (string for path in ours for string in _strings_in(ast.parse(sources[path])))
        shapes = {sentence for string in strings for sentence in sentences_of(string)}
        self._shapes = [shape.split(_GAP) for shape in shapes if re.search("[a-z]{3}", shape)]

    def has_words(self, text: str) -> bool:
        """Return whether every word of `text` is somewhere in the course."""
        return all(w.lower() in self._words or _SYMBOL.fullmatch(w) for w in _WORD.findall(text))

    def has_picture(self, picture: Picture) -> bool:
        drawn = unescape(re.sub(r"<[^>]*>", " ", picture.body))
        return self.has_words(f"{picture.text} {drawn}")

    def has_sentence(self, sentence: str, names: Collection[str]) -> bool:
        """Return whether the course has this sentence, with only plain values in its gaps.

        A string is not plain. Nor is code, unless it is one of `names`.
        """
        if not self.has_words(sentence):
            return False
        for pieces in self._shapes:
            if all(piece in sentence for piece in pieces):
                found = re.fullmatch("(.*?)".join(map(re.escape, pieces)), sentence)
                gaps = range(1, len(pieces))
                if found and all(_is_plain(sentence, *found.span(n), names) for n in gaps):
                    return True
        return False


def _is_plain(sentence: str, start: int, end: int, names: Collection[str]) -> bool:
    for name in _VARIABLE.finditer(sentence, start, end):
        is_code = sentence.count("`", 0, name.start()) % 2
        if is_code and name[0] not in names:
            return False
    return not _QUOTE.search(sentence, start, end)


def _strings_in(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.JoinedStr):
        yield "".join(str(v.value) if isinstance(v, ast.Constant) else _GAP for v in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    for child in ast.iter_child_nodes(node):
        yield from _strings_in(child)
