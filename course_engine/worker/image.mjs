// Usage: deno run image.mjs PYODIDE LIBRARY OUT. Saves a Python that has just loaded the kernel.
// Starting Python takes longer than grading a notebook, so kernel.mjs starts from this image.
// A snapshot of Pyodide's memory holds no files, so the library's are saved beside it.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { serialize } from "node:v8";
import { gzipSync } from "node:zlib";

const [runtime, library, out] = Deno.args;
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const env = { HOME: "/scratch", TMPDIR: "/scratch", USER: "student", PYTHONHASHSEED: "0" };
const pyodide = await loadPyodide({ env, _makeSnapshot: true });
const { FS } = pyodide;

function* filesIn(folder) {
  for (const name of FS.readdir(folder).filter((name) => !name.startsWith("."))) {
    const path = `${folder}/${name}`;
    if (FS.isDir(FS.stat(path).mode)) yield* filesIn(path);
    else yield [path, FS.readFile(path)];
  }
}

const packages = pyodide.runPython("import site; site.getsitepackages()[0]");
pyodide.unpackArchive(Deno.readFileSync(library), "zip", { extractDir: packages });
pyodide.runPython("from course_engine.worker.in_deno import load; load()");
const image = { env, files: [...filesIn(packages)], memory: pyodide.makeMemorySnapshot() };
Deno.writeFileSync(out, gzipSync(serialize(image), { level: 1 }));
