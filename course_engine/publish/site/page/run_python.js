// Has browser/page_requests.py do one job, in a Python of its own that cannot reach the student's files.

import { pythonWorker } from "./workers.js";

export function runPython(config, request) {
  const worker = pythonWorker(new URL("job.js", import.meta.url));
  worker.postMessage(request);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.error ? reject(Error(data.error)) : resolve(data.reply));
    worker.onerror = () => reject(Error("Python could not be started. Check your network."));
  }).finally(() => worker.terminate());
}
