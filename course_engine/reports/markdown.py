"""Shows Markdown as a notebook does, with formulas and pictures, but as nothing that can run."""

import html
import re
import secrets
from collections.abc import Mapping
from functools import lru_cache
from xml.etree.ElementTree import tostring

import mistune
from latex2mathml.converter import convert_to_element

from course_engine.support.text import printable

_LONGEST = 200_000  # characters. Beyond that, or with very many marks, Markdown is too slow
_MOST_MARKS = 4000
_PICTURE = r"attachment:picture-[0-9a-f]{20}|data:image/[\w.+-]+;base64,[A-Za-z0-9+/=]++"
_CODE_OR_FORMULA = re.compile(
    r"(?P<code>(?P<ticks>`++)[\s\S]{0,20000}?(?P=ticks)|\\\$)"
    r"|\$\$(?P<block>[\s\S]{1,5000}?)\$\$"
    r"|\\\\?\[(?P<bracketed>[\s\S]{1,5000}?)\\\\?\]"
    r"|(?P<whole>\\begin\{(?P<name>[a-z]+\*?)\}[\s\S]{1,5000}?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:[^$\n]|\n(?!\n)){1,1000}?)\$"
    r"|\\\\?\((?P<round>.{1,1000}?)\\\\?\)"
)
_SAFE = {
    "display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "columnalign",
    "linethickness", "movablelimits", "largeop", "notation", "scriptlevel", "width", "minsize",
    "maxsize",
}  # fmt: skip


class _Renderer(mistune.HTMLRenderer):
    def __init__(self, pictures: Mapping[str, str]) -> None:
        super().__init__(escape=True)
        self._pictures = pictures

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Show only pasted pictures. None is fetched, and no file beside the notebook is here."""
        if address := self._pictures.get(url):
            return f'<img src="{html.escape(address)}" alt="A picture that was pasted in">'
        return f"[A picture that is not in the notebook: {html.escape(url[:200])}]"

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return f"{text} ({html.escape(url[:200])})" if re.match("https?:", url) else text

    def inline_html(self, html: str) -> str:
        return "<br>" if re.fullmatch(r"<br ?/?>", html) else super().inline_html(html)


def as_shown(text: str, pictures: Mapping[str, str], typeset: bool = True) -> str:
    """Return Markdown as HTML. `pictures` has addresses by name. Without `typeset`, TeX stays."""
    addresses = dict[str, str]()
    formulas = list[str]()
    word = f"f{secrets.token_hex(6)}"

    def picture(match: re.Match[str]) -> str:
        name = f"{word}p{len(addresses)}"
        found = match[0]
        addresses[name] = pictures.get(found[11:], "") if found[0] == "a" else found
        return name

    def formula(match: re.Match[str]) -> str:
        if match["code"]:
            return match[0]
        inline = match["inline"] or match["round"]
        tex = inline or match["block"] or match["bracketed"] or match["whole"]
        formulas.append((typeset and _mathml(tex, not inline)) or html.escape(match[0]))
        return f"{word}n{len(formulas) - 1}e"

    text = printable(re.sub(_PICTURE, picture, text))
    if len(text) > _LONGEST or len(re.findall(r"[][*_`>]", text)) > _MOST_MARKS:
        return f"<pre>{html.escape(text)}</pre>"
    renderer = _Renderer(addresses)
    plugins = ["table", "strikethrough"]
    markdown = mistune.create_markdown(hard_wrap=True, renderer=renderer, plugins=plugins)
    page = str(markdown(_CODE_OR_FORMULA.sub(formula, text)))
    return re.sub(rf"{word}n(\d+)e", lambda place: formulas[int(place[1])], page)


@lru_cache(maxsize=10_000)  # a class writes the same formulas again and again
def _mathml(tex: str, is_block: bool) -> str:
    """Return a formula as MathML, or '' if it cannot be read."""
    tex = re.sub(r"\{(aligned|align|eqnarray\*?|gathered|gather\*?)\}", "{align*}", tex)
    tex = re.sub(r"\\(begin|end)\{equation\*?\}", "", tex)
    try:
        math = convert_to_element(tex, display="block" if is_block else "inline")
    except Exception:  # the library has a class of its own for each slip
        return ""
    for element in math.iter():
        element.text = element.text and printable(html.unescape(element.text))
        element.attrib = {name: value for name, value in element.items() if name in _SAFE}
    return tostring(math, encoding="unicode", short_empty_elements=False)
