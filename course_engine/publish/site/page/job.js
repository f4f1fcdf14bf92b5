// The worker's side of run_python.js.

import { loadPyodide } from "./python.js";

addEventListener("message", async ({ data: request }) => {
  try {
    const pyodide = await loadPyodide();
    const { answer } = pyodide.pyimport("course_engine.browser.page_requests");
    postMessage({ reply: JSON.parse(answer(pyodide.toPy(request))) });
  } catch (error) {
    postMessage({ error: String(error.message).trim().split("\n").pop() });
  }
});
