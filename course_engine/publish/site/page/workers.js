// The workers in which Python runs. The first is started before any notebook asks for it.

const PlainWorker = Worker;
const KERNELS_SCRIPT = /\/(comlink|coincident)\.worker\./; // JupyterLite's, by how it is served
let runtime, spare;

export function startPythonEarly(folder) {
  runtime = folder;
  spare = newWorker();
  // JupyterLite has no setting for a kernel's worker.
  globalThis.Worker = new Proxy(PlainWorker, {
    construct: (_, [script, options]) =>
      KERNELS_SCRIPT.test(script) ? pythonWorker(script) : new PlainWorker(script, options),
  });
}

// Returns a worker that runs `script`, and in which Python has begun to load.
export function pythonWorker(script) {
  const worker = spare ?? newWorker();
  spare = null;
  worker.postMessage(String(script));
  return worker;
}

const newWorker = () =>
  new PlainWorker(new URL("worker.js", import.meta.url), { type: "module", name: runtime });
