"""Copies of the notebooks for Google Colab, which starts each one with nothing of ours."""

import base64
import mimetypes
import posixpath
import re
from urllib.parse import quote, urlsplit

from course_engine.course import CourseError
from course_engine.notebook.handout_lines import COLAB_NOTE, line_marks, without_links
from course_engine.notebook.reading import Json, parse_notebook, without_pictures
from course_engine.notebook.references import with_pictures_at
from course_engine.notebook.student_copy import stamp_as_untouched
from course_engine.publish.master import Files, dump, load, source_of, sources_of
from course_engine.publish.materials import Materials

# The package's own list would bring in JupyterLab, and upgrade the server that Colab is running.
_NEEDS = 'anywidget babel "beautifulsoup4>=4.13" ftfy'
_SOLVER = ' "cpmpy>=1.1" "ortools>=9.15"'
_FIRST_CELL = """\
{note}
try:
    from google.colab import output
except ImportError:
    pass  # not in Colab
else:
    %pip install --quiet {needs}
    %pip install --quiet --no-deps --force-reinstall "{address}"
    output.enable_custom_widget_manager()"""
_COPY_FILES = """
    from course_engine.course import find_course

    find_course().copy_files_for({notebook!r}, {files!r})"""


def colab_copies(materials: Materials, address: str) -> Files:
    """Return a copy of each notebook. `address` is where pip will find the release."""
    if not re.match(r"(git\+)?(https?|file)://\S", address) or urlsplit(address).password:
        example = "such as https://example.edu/cards.zip, with no password in it"
        raise CourseError(f"--colab: give the address where the release will be, {example}")
    address = quote(address.strip(), safe=":/?&=#%@+,;~")  # IPython and the shell expand $, { and `
    return {f"colab/{name}": _copy(name, materials, address) for name in materials.notebooks}


def _copy(name: str, materials: Materials, address: str) -> bytes:
    def embedded(path: str) -> str | None:
        """Return a picture as a data: address, since Colab's Markdown can show no local file."""
        content = materials.data.get(posixpath.normpath(f"{posixpath.dirname(name)}/{path}"))
        kind = mimetypes.guess_type(path)[0] or "image/png"
        return f"data:{kind};base64,{base64.b64encode(content).decode()}" if content else None

    notebook = load(name, materials.notebooks[name])
    needs = _NEEDS + _SOLVER * any("import cpmpy" in each for each in sources_of(notebook))
    first = _FIRST_CELL.format(note=COLAB_NOTE, needs=needs, address=address)
    if files := sorted(materials.used_by[name]):
        first += _COPY_FILES.format(notebook=name, files=files)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = with_pictures_at(without_links(source_of(cell)), embedded)
    blank: Json = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    notebook["cells"].insert(0, blank | {"id": "colab", "source": first})
    stamp = notebook["metadata"]["cards"]
    if "exercise" in stamp:
        stamp_as_untouched(notebook)
        # The grader compares lines after it has put a short name in the place of each picture.
        cells = parse_notebook(name, dump(notebook)).cells
        marks = line_marks(without_pictures(cell, {}) for cell in cells)
        stamp["lines"] = " ".join(sorted(marks.union(stamp["lines"].split())))
    else:
        stamp["lesson"] = posixpath.basename(name).removesuffix(".ipynb")
    return dump(notebook)
