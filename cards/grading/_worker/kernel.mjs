// Runs the kernel in Pyodide. Usage: deno run --allow-read=... kernel.mjs PYODIDE LIBRARY
// Deno is allowed only to read those two, and gives that up before any request is read.

import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

// An endless cell must not outlive a supervisor that was killed, whose pipe then breaks.
const watchdog = `setInterval(() => {
  try { Deno.stderr.writeSync(new Uint8Array([10])); } catch { Deno.kill(Deno.pid, "SIGKILL"); }
}, 1000);`;
new Worker(`data:text/javascript,${encodeURIComponent(watchdog)}`, { type: "module" });

const [runtime, library] = Deno.args;
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const pyodide = await loadPyodide({
  env: { HOME: "/scratch", TMPDIR: "/scratch", USER: "student", PYTHONHASHSEED: "0" },
  stdin: () => null,
  stdout: () => {},
  stderr: () => {},
});
pyodide.FS.mkdir("/zips");
for (const name of ["numpy.zip", "cpmpy.zip", "z3.zip"]) {
  pyodide.FS.writeFile(`/zips/${name}`, Deno.readFileSync(join(runtime, name)), { canOwn: true });
}
pyodide.unpackArchive(Deno.readFileSync(library), "zip", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });
Deno.permissions.revokeSync({ name: "read" });

const [encoder, decoder, buffer] = [new TextEncoder(), new TextDecoder(), new Uint8Array(65536)];

// The supervisor sends one line, in ASCII, and then waits.
function readLine() {
  let line = "";
  while (!line.endsWith("\n")) {
    const count = Deno.stdin.readSync(buffer);
    if (count === null) return "";
    line += decoder.decode(buffer.subarray(0, count));
  }
  return line;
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

pyodide.pyimport("cards.grading._worker.in_deno").main(readLine, writeLine, clock);
Deno.exit(0);
