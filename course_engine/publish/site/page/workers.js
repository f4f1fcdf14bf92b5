// The workers in which Python runs. One is kept ready, so that the next notebook need not wait.

const PlainWorker = Worker;
const KERNELS_SCRIPT = /\/(comlink|coincident)\.worker\./; // JupyterLite's, by how it is served
const REST_MS = 4000; // before the next is started, in which a notebook runs its first cells
const HAS_ROOM = !(navigator.deviceMemory < 4); // gigabytes, if the browser says
let runtime, spare, timer;
let reportFailure = () => {};

export let firstPython; // a promise that the first has loaded, or has failed to
export const whenPythonFails = (report) => (reportFailure = report);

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

// Returns a worker that runs `script`, and in which Python has at least begun to load.
export function pythonWorker(script) {
  const worker = spare ?? newWorker();
  spare = null;
  worker.postMessage(String(script));
  firstPython.then(() => {
    clearTimeout(timer);
    if (HAS_ROOM) timer = setTimeout(() => (spare = newWorker()), REST_MS);
  });
  return worker;
}

function newWorker() {
  const script = new URL("worker.js", import.meta.url);
  const worker = new PlainWorker(script, { type: "module", name: runtime });
  worker.addEventListener("message", ({ data }) => {
    if (!data?.pythonFailed) return;
    console.error(data.pythonFailed);
    if (worker !== spare) return reportFailure();
    spare = null; // so whoever wants Python next tries again
    worker.terminate();
  });
  return worker;
}
