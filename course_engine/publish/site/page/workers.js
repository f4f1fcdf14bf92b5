// The workers in which Python runs. The first is started before any notebook asks for it.

const PlainWorker = Worker;
const KERNELS_SCRIPT = /\/(comlink|coincident)\.worker\./; // JupyterLite's, by how it is served
let runtime, spare;
let reportFailure = () => {};
export let firstPython; // a promise that the first has loaded, or has failed to

export function startPythonEarly(folder) {
  runtime = folder;
  spare = newWorker();
  firstPython = new Promise((resolve) => spare.addEventListener("message", resolve));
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

function newWorker() {
  const script = new URL("worker.js", import.meta.url);
  const worker = new PlainWorker(script, { type: "module", name: runtime });
  const failed = (cause) => {
    console.error(cause);
    if (worker !== spare) return reportFailure();
    spare = null; // so whoever wants Python first tries again
    worker.terminate();
  };
  worker.addEventListener("message", ({ data }) => data?.pythonFailed && failed(data.pythonFailed));
  return worker;
}

export const whenPythonFails = (report) => (reportFailure = report);
