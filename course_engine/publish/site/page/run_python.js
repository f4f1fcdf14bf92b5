// Has browser/page_requests.py do one job, in a Python of its own that cannot reach the student's files.

const KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel";

export function runPython(config, request) {
  const { pyodideUrl, loadPyodideOptions } = JSON.parse(config.getOption("litePluginSettings"))[
    KERNEL
  ];
  const lockFileURL = new URL(loadPyodideOptions.lockFileURL, config.getBaseUrl()).href;
  const worker = new Worker(import.meta.url, { type: "module" });
  worker.postMessage({ pyodideUrl, lockFileURL, request });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.error ? reject(Error(data.error)) : resolve(data.reply));
    worker.onerror = () => reject(Error("Python could not be started. Check your network."));
  }).finally(() => worker.terminate());
}

if (!globalThis.document) {
  onmessage = async ({ data: { pyodideUrl, lockFileURL, request } }) => {
    try {
      const { loadPyodide } = await import(pyodideUrl);
      const pyodide = await loadPyodide({ lockFileURL, packages: ["ipython", "cards"] });
      pyodide.pyimport("course_engine.browser.kernel").fetch_when_imported();
      const reply = pyodide.pyimport("course_engine.browser.page_requests").answer(pyodide.toPy(request));
      postMessage({ reply: JSON.parse(reply) });
    } catch (error) {
      postMessage({ error: String(error.message).trim().split("\n").pop() });
    }
  };
}
