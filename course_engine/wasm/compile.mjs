// Usage: deno run compile.mjs PYODIDE GROUPS OUT. Zips each folder of GROUPS into the folder OUT.
// Each new kernel would compile every module again, so the zips carry byte code, which only
// Pyodide's own Python can make.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, groups, out] = Deno.args;
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const pyodide = await loadPyodide();

function copyIn(folder, inside) {
  pyodide.FS.mkdir(inside);
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    if (isDirectory) copyIn(join(folder, name), `${inside}/${name}`);
    else pyodide.FS.writeFile(`${inside}/${name}`, Deno.readFileSync(join(folder, name)));
  }
}

copyIn(groups, "/groups");
pyodide.FS.mkdir("/out");
pyodide.runPython(`
import importlib.util, marshal, re, site, warnings, zipfile
from pathlib import Path

UNUSED = re.compile(r"(^|/)tests?/|\\.(pyi|map|h|a|c|pxd)$|\\.data/|^numpy/f2py/|\\.so\\.")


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
    home = "/lib/python314.zip" if group.name == "python_stdlib" else site.getsitepackages()[0]
    write(f"/out/{group.name}.zip", compiled(files, home))
`);
for (const { name } of Deno.readDirSync(groups)) {
  Deno.writeFileSync(join(out, `${name}.zip`), pyodide.FS.readFile(`/out/${name}.zip`));
}
