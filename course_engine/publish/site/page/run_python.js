// Has browser/page_requests.py do one job, in a Python of its own that cannot reach the student's files.

import { pythonWorker } from "./workers.js";

export function runPython(request) {
  const worker = pythonWorker(new URL("job.js", import.meta.url));
  worker.postMessage(request);
  return new Promise((resolve, reject) => {
    worker.onerror = () => reject(Error("Python could not be started. Check your network."));
    worker.onmessage = ({ data }) => {
      if (data.pythonFailed) worker.onerror();
      else if (data.error) reject(Error(data.error));
      else if (data.reply) resolve(data.reply);
    };
  }).finally(() => worker.terminate());
}
