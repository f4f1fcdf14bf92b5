// Usage: node compile.mjs PYODIDE GROUPS. Zips each folder of GROUPS into the folder PYODIDE.
// A browser would compile every module again in each new kernel, so the zips carry byte code,
// which only the browser's own Python can make.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [out, groups] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(out, "pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/out", out);
pyodide.mountNodeFS("/groups", groups);
pyodide.runPython(`
import importlib.util, marshal, re, site, warnings, zipfile
from pathlib import Path

UNUSED = re.compile(r"(^|/)tests?/|\\.(pyi|map|h|a|c|pxd)$|\\.data/|^numpy/f2py/")


def byte_code(source, path):
    """Of the kind that is never compared with its source."""
    with warnings.catch_warnings(action="ignore"):
        code = compile(source, path, "exec", dont_inherit=True)
    return importlib.util.MAGIC_NUMBER + bytes([1] + [0] * 11) + marshal.dumps(code)


def write(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def compiled(files, home):
    """A module's byte code takes the place of its source."""
    sources = {name for name in files if name.endswith(".py")}
    rest = {name: files[name] for name in files.keys() - sources}
    return rest | {name + "c": byte_code(files[name], f"{home}/{name}") for name in sources}


for group in Path("/groups").iterdir():
    names = [path.relative_to(group).as_posix() for path in group.rglob("*") if path.is_file()]
    files = {name: (group / name).read_bytes() for name in names if not UNUSED.search(name)}
    write(f"/out/{group.name}.zip", compiled(files, site.getsitepackages()[0]))

with zipfile.ZipFile("/out/python_stdlib.zip") as archive:
    files = {name: archive.read(name) for name in archive.namelist()}
write("/out/python_stdlib.zip", compiled(files, "/lib/python314.zip"))
`);
