// Runs the kernel in Pyodide. Usage: deno run --allow-read=... kernel.mjs PYODIDE IMAGE
// Deno is allowed only to read those two, and gives that up before any request is read.

import { join, posix } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { deserialize } from "node:v8";
import { gunzipSync } from "node:zlib";

// An endless cell must not outlive a supervisor that was killed, whose pipe then breaks.
const watchdog = `setInterval(() => {
  try { Deno.stderr.writeSync(new Uint8Array([10])); } catch { Deno.kill(Deno.pid, "SIGKILL"); }
}, 1000);`;
new Worker(`data:text/javascript,${encodeURIComponent(watchdog)}`, { type: "module" });

const [runtime, image] = Deno.args;
const { env, files, memory } = deserialize(gunzipSync(Deno.readFileSync(image)));
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const { default: createModule } = await import(pathToFileURL(join(runtime, "pyodide.asm.mjs")));
const pyodide = await loadPyodide({
  env,
  _loadSnapshot: new Uint8Array(memory), // a copy, since it must be aligned
  async createPyodideModule(settings) {
    const module = await createModule(settings);
    module.growMemory(memory.length); // or a snapshot of over 30 MiB would not fit
    return module;
  },
  stdin: () => null,
  stdout: () => {},
  stderr: () => {},
});
for (const name of ["numpy.zip", "cpmpy.zip", "z3.zip"]) {
  files.push([`/zips/${name}`, Deno.readFileSync(join(runtime, name))]);
}
for (const [path, content] of files) {
  pyodide.FS.mkdirTree(posix.dirname(path));
  pyodide.FS.writeFile(path, content, { canOwn: true });
}
Deno.permissions.revokeSync({ name: "read" });

const [encoder, decoder, buffer] = [new TextEncoder(), new TextDecoder(), new Uint8Array(65536)];

// The supervisor sends one line, in ASCII, and then waits.
function readLine() {
  const pieces = [""];
  while (!pieces.at(-1).endsWith("\n")) {
    const count = Deno.stdin.readSync(buffer);
    if (count === null) return "";
    pieces.push(decoder.decode(buffer.subarray(0, count)));
  }
  return pieces.join("");
}

function writeLine(line) {
  let rest = encoder.encode(`${line}\n`);
  while (rest.length) rest = rest.subarray(Deno.stdout.writeSync(rest));
}

// Processor seconds, at most as many as have passed, since other threads compile in the background.
// (This thread's own time takes ten times as long to ask for.)
let [worked, lastUsage, lastTime] = [0, 0, 0];
function clock() {
  const { user, system } = process.cpuUsage();
  const [usage, time] = [(user + system) / 1e6, performance.now() / 1e3];
  worked += Math.min(usage - lastUsage, time - lastTime);
  [lastUsage, lastTime] = [usage, time];
  return worked;
}

pyodide.pyimport("course_engine.worker.in_deno").main(readLine, writeLine, clock);
Deno.exit(0);
