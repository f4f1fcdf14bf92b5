// Usage: deno run image.mjs PYODIDE LIBRARY OUT MODULE...
// Saves a Python that has imported the modules, and is ready for a notebook, in the folder OUT.
// Restoring it takes a fraction of the time that importing would. page/python.js reads it.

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
    if (FS.isDir(FS.stat(path).mode)) yield* [[path, null], ...walk(path)];
    else yield [path, FS.readFile(path)];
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

// A snapshot holds no files, so they follow it. An index of them is the last line.
const [parts, files] = [[memory], []];
Deno.mkdirSync(join(out, "files"), { recursive: true });
for (const [path, content] of [...walk("/lib"), ...walk("/home/pyodide")]) {
  const file = { path, size: content?.length };
  if (file.size > LARGE && extname(path) !== ".py") {
    const hash = createHash("sha256").update(content).digest("hex").slice(0, 16);
    file.source = `files/${hash}${extname(path)}`;
    Deno.writeFileSync(join(out, file.source), content);
  } else if (content) parts.push(content);
  files.push(file);
}
parts.push(`\n${JSON.stringify({ memory: memory.length, files })}`);
Deno.writeFileSync(join(out, "image"), gzipSync(await new Blob(parts).arrayBuffer()));
