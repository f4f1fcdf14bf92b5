// Usage: deno run image.mjs PYODIDE LIBRARY OUT MODULE...
// Saves a Python that has imported the modules, and is ready for a notebook, in the folder OUT.
// Restoring it takes a fraction of the time that importing would. page/python.js reads it.

import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

const LARGE = 20000; // bytes. Such a file, unless it is source code, is fetched when it is first read.

const [runtime, library, out, ...modules] = Deno.args;
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const pyodide = await loadPyodide({ _makeSnapshot: true, _sysExecutable: "python" });
const { FS } = pyodide;

function* walk(folder) {
  for (const name of FS.readdir(folder).filter((name) => name !== "." && name !== "..")) {
    const path = `${folder}/${name}`;
    if (FS.isDir(FS.stat(path).mode)) yield* [{ path }, ...walk(path)];
    else yield { path, size: FS.stat(path).size, content: FS.readFile(path) };
  }
}

// Memory that Python has freed is full of leftovers, which do not compress.
function clearFreeMemory(heap) {
  const [top, blocks] = [heap._sbrk(0), []];
  for (let size = 2 ** 16; size >= 32; size /= 2) {
    do blocks.push(heap._calloc(size, 1));
    while (blocks.at(-1) < top);
    heap._free(blocks.pop());
  }
  for (const block of blocks) heap._free(block);
}

FS.writeFile("/lib/start.zip", Deno.readFileSync(join(runtime, "start.zip")));
const packages = pyodide.runPython("__import__('site').getsitepackages()[0]");
pyodide.unpackArchive(Deno.readFileSync(library), "zip", { extractDir: packages });
pyodide.runPython(`
import sys
sys.path.append("/lib/start.zip")
from course_engine.browser.preload import preload
try:
    preload(${JSON.stringify(modules)})
except BaseException:
    sys.stderr = sys.__stderr__  # or the error would go to a notebook that is not there
    raise
del sys, preload
`);
clearFreeMemory(pyodide._module);
const memory = pyodide.makeMemorySnapshot();

// Each kernel would compile the rest of the library again, whenever it wanted a part.
pyodide.runPython(`
import py_compile, sys
from pathlib import Path
sys.stderr = sys.__stderr__
imported = {getattr(module, "__file__", "") for module in list(sys.modules.values())}
for path in set(map(str, Path("${packages}").rglob("*.py"))) - imported:
    py_compile.compile(path, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
`);

// Saves files as one, to be fetched when any of them is first read.
function putOff(group) {
  const bytes = Buffer.concat(group.map(({ content }) => content));
  const hash = createHash("sha256").update(bytes).digest("hex").slice(0, 16);
  const source = `files/${hash}${extname(group[0].path)}`;
  Deno.writeFileSync(join(out, source), bytes);
  for (const file of group) file.source = source;
}

// A snapshot holds no files, so they follow it. An index of them is the last line.
const files = [...walk("/lib"), ...walk("/home/pyodide")];
Deno.mkdirSync(join(out, "files"), { recursive: true });
putOff(files.filter(({ path }) => extname(path) === ".pyc"));
for (const file of files)
  if (!file.source && file.size > LARGE && extname(file.path) !== ".py") putOff([file]);
const contents = files.filter((file) => file.content && !file.source).map((file) => file.content);
const index = { memory: memory.length, files: files.map(({ content, ...rest }) => rest) };
const image = Buffer.concat([memory, ...contents, Buffer.from(`\n${JSON.stringify(index)}`)]);
Deno.writeFileSync(join(out, "image"), gzipSync(image));
