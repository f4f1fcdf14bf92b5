"""Copies of the notebooks for Google Colab, which starts each one with nothing of ours."""

import re
from urllib.parse import quote, urlsplit

from course_engine.course import CourseError
from course_engine.notebook.handout_lines import COLAB_NOTE, line_marks, without_links
from course_engine.notebook.reading import Json, fingerprint
from course_engine.publish.master import RECORD, dump, load, source_of, sources_of
from course_engine.publish.withhold import Files

_NOTEBOOK = re.compile(r"(?:masters/)?((?:notebooks|exercises)/.+\.ipynb)")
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


def colab_copies(files: Files, address: str) -> Files:
    """One for each notebook among a release's `files`. `address` is where pip will find those."""
    if not re.match(r"(git\+)?(https?|file)://\S", address) or urlsplit(address).password:
        example = "such as https://example.edu/cards.zip, with no password in it"
        raise CourseError(f"--colab: give the address where the release will be, {example}")
    address = quote(address.strip(), safe=":/?&=#%@+,;~")  # IPython and the shell expand $, { and `
    names = filter(None, map(_NOTEBOOK.fullmatch, files))
    return {f"colab/{name[1]}": _copy(load(name[0], files[name[0]]), address) for name in names}


def _copy(notebook: Json, address: str) -> bytes:
    needs = _NEEDS + _SOLVER * any("import cpmpy" in each for each in sources_of(notebook))
    first = _FIRST_CELL.format(note=COLAB_NOTE, needs=needs, address=address)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = without_links(source_of(cell))
    blank: Json = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    notebook["cells"].insert(0, blank | {"id": "colab", "source": first})
    stamp = notebook["metadata"]["cards"]
    sources = sources_of(notebook)
    if "exercise" in stamp:  # so that none of this is taken for something that the student typed
        stamp |= {
            "fingerprint": fingerprint(sources),
            "lines": " ".join(sorted(line_marks(sources))),
        }
    notebook["metadata"].pop(RECORD, None)
    return dump(notebook)
