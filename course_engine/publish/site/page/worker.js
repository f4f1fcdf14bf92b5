// Begins to load Python. The first message names the script that is to get all the others.

import { loadPyodide } from "./python.js";

loadPyodide().catch(() => {}); // the script hears of a failure when it asks for Python

onmessage = async ({ data: script }) => {
  const waiting = [];
  onmessage = ({ data }) => waiting.push(data);
  await import(script);
  onmessage = null;
  for (const data of waiting) dispatchEvent(new MessageEvent("message", { data }));
};
