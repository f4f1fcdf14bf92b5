// Begins to load Python. The first message names the script that is to get all the others.

import { loadPyodide } from "./python.js";

loadPyodide().then(
  () => postMessage({ pythonLoaded: true }),
  (error) => postMessage({ pythonFailed: String(error) }),
);

onmessage = async ({ data: script }) => {
  const waiting = [];
  onmessage = ({ data }) => waiting.push(data);
  await import(script);
  onmessage = null;
  for (const data of waiting) dispatchEvent(new MessageEvent("message", { data }));
};
